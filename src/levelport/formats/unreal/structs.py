"""The structs that are stored as their members' bytes, without tags."""

import struct
from collections.abc import Mapping
from typing import TypeAlias

from levelport.formats.unreal.values import Kind

_CODES = {Kind.BYTE: "B", Kind.INT: "i", Kind.FLOAT: "f"}


class BinaryStruct:
    """Members in file order. Each has a kind, or is a struct itself."""

    __slots__ = ("kinds", "members", "name", "names", "numbers")

    def __init__(self, name: str, /, **members: "Kind | BinaryStruct") -> None:
        self.name = name
        self.members = members
        self.names = tuple(members)
        self.kinds = tuple(kind if isinstance(kind, Kind) else Kind.STRUCT for kind in members.values())
        codes = [_CODES.get(kind, "") for kind in self.kinds]
        self.numbers = struct.Struct("<" + "".join(codes)) if all(codes) else None
        """Reads all members at once, where they are plain numbers."""


BinaryStructs: TypeAlias = Mapping[str, BinaryStruct]
"""By name in lower case."""


def _by_name(*structs: BinaryStruct) -> BinaryStructs:
    return {layout.name.lower(): layout for layout in structs}


_BYTE, _INT, _FLOAT = Kind.BYTE, Kind.INT, Kind.FLOAT
_VECTOR = BinaryStruct("Vector", X=_FLOAT, Y=_FLOAT, Z=_FLOAT)
_ROTATOR = BinaryStruct("Rotator", Pitch=_INT, Yaw=_INT, Roll=_INT)

UE2_STRUCTS = _by_name(_VECTOR, _ROTATOR, BinaryStruct("Color", B=_BYTE, G=_BYTE, R=_BYTE, A=_BYTE))

UE1_STRUCTS = _by_name(
    _VECTOR,
    _ROTATOR,
    BinaryStruct("Color", R=_BYTE, G=_BYTE, B=_BYTE, A=_BYTE),
    BinaryStruct("Scale", Scale=_VECTOR, SheerRate=_FLOAT, SheerAxis=_BYTE),
    BinaryStruct("PointRegion", Zone=Kind.OBJECT, iLeaf=_INT, ZoneNumber=_BYTE),
    BinaryStruct("Coords", Origin=_VECTOR, XAxis=_VECTOR, YAxis=_VECTOR, ZAxis=_VECTOR),
    BinaryStruct("Guid", A=_INT, B=_INT, C=_INT, D=_INT),
)
"""UE1 stores every struct so. Those that are not listed stay bytes."""
