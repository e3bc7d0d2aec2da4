"""Gamesys blocks: an id, a count of elements, and each element after its size. An id of 0 ends the list."""

import struct
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from msgspec import Struct

from levelport.core.errors import FormatError
from levelport.formats.thief.package.declarations import TYPE_BITS, BlockKind, Declaration
from levelport.formats.thief.package.table import VALUE_KINDS, PropertyTable, struct_name
from levelport.formats.unreal.compact import MALFORMED, read_index, read_string
from levelport.formats.unreal.tags import TagError, TagReader
from levelport.formats.unreal.values import Array, Kind, Property, Reference, StructValue, Unknown, Value

_KINDS = {bits: kind for kind, bits in TYPE_BITS.items()}
_NUMBERS = {
    BlockKind.FLOAT: struct.Struct("<f"),
    BlockKind.INT: struct.Struct("<i"),
    BlockKind.BITFIELD: struct.Struct("<I"),
    BlockKind.BYTE: struct.Struct("B"),
    BlockKind.ENUM: struct.Struct("B"),
    BlockKind.BOOL: struct.Struct("?"),
}
_uint32 = struct.Struct("<I").unpack_from


class Block(Struct, frozen=True, gc=False):
    """One gamesys property. Equal blocks of one package share one record."""

    id: int
    """The type bits, and below them the property's number."""
    properties: tuple[Property, ...]
    """One for each element. An enum is a `BYTE`, and a bitfield an `INT` without a sign."""
    stored: bytes = b""
    """All of the block's bytes. Empty for a built-in default."""

    @property
    def number(self) -> int:
        return self.id & 0xFFFF

    @property
    def kind(self) -> BlockKind | None:
        return _kind_of(self.id)


class Values(StructValue, frozen=True, tag="gamesys"):
    """Gamesys values, with a struct's look-ups by name. An undeclared property is `prop<number>`."""

    blocks: tuple[Block, ...] = ()

    @classmethod
    def of(cls, blocks: Iterable[Block]) -> "Values":
        blocks = tuple(blocks)
        return cls("", tuple(chain.from_iterable([block.properties for block in blocks])), blocks)


NO_VALUES = Values.of(())


class BlockReader:
    """Reads the blocks of one package."""

    def __init__(
        self, names: Sequence[str], reference: Callable[[int], Reference | None], tags: TagReader, table: PropertyTable
    ) -> None:
        self._names = names
        self._reference = reference
        self._tags = tags
        self._table = table
        self._shared: dict[bytes, Block] = {}

    def read(self, data: bytes, offset: int) -> tuple[Values, int]:
        """One list of blocks, and the offset after it. A list without an end is a `TagError`."""
        blocks: list[Block] = []
        start = offset
        try:
            while _uint32(data, start)[0]:
                offset = start + 8
                for _ in range(_uint32(data, start + 4)[0]):  # each turn takes four bytes, so no count can hang it
                    offset += 4 + _uint32(data, offset)[0]
                _uint32(data, offset)
                stored = data[start:offset]
                blocks.append(self._shared.get(stored) or self._block(stored))
                start = offset
        except struct.error:
            raise TagError(start, "the gamesys blocks have no end") from None
        return Values.of(blocks) if blocks else NO_VALUES, start + 4

    def _block(self, stored: bytes) -> Block:
        (block_id,) = _uint32(stored)
        kind, declared = _kind_of(block_id), self._table.numbered(block_id & 0xFFFF)
        name = declared.name if declared else f"prop{block_id & 0xFFFF}"
        properties = tuple(
            Property(name, *self._element(stored[start:end], kind, declared), index)
            for index, (start, end) in enumerate(element_places(stored))
        )
        block = self._shared[stored] = Block(block_id, properties, stored)
        return block

    def _element(self, data: bytes, kind: BlockKind | None, declared: Declaration | None) -> tuple[Kind, Value]:
        """The block's own type counts, since the scripts can be those of another release."""
        if kind is not None:
            try:
                value, end = self._value(data, 0, kind, declared)
                if end == len(data):
                    return VALUE_KINDS[kind], value
            except (*MALFORMED, FormatError):
                pass
        return Kind.UNKNOWN, Unknown(str(kind or "block"), data)

    def _value(self, data: bytes, offset: int, kind: BlockKind, declared: Declaration | None) -> tuple[Value, int]:
        if number := _NUMBERS.get(kind):
            return number.unpack_from(data, offset)[0], offset + number.size
        if kind is BlockKind.STRING:
            return read_string(data, offset)
        if kind is BlockKind.STRUCT:
            name = struct_name(declared)
            members, offset = self._tags.read(data, offset, name)
            return StructValue(name, members), offset
        index, offset = read_index(data, offset)
        if kind is BlockKind.ARRAY:
            return self._array(data, offset, index, declared)
        if kind is not BlockKind.NAME:
            return self._reference(index), offset
        if index < 0:
            raise ValueError("there is no such name")
        return self._names[index], offset

    def _array(self, data: bytes, offset: int, count: int, declared: Declaration | None) -> tuple[Array, int]:
        """Only the declaration tells the items' type: the same bytes are often valid as several."""
        element = declared.element if declared else None
        if not count:
            return Array(VALUE_KINDS[element] if element else Kind.UNKNOWN, ()), offset
        if element is None or element is BlockKind.ARRAY or not 0 < count <= len(data):
            raise ValueError("the items cannot be read")
        items = []
        for _ in range(count):
            item, offset = self._value(data, offset, element, declared)
            items.append(item)
        return Array(VALUE_KINDS[element], tuple(items)), offset


def element_places(stored: bytes) -> list[tuple[int, int]]:
    """Where each element's value starts and ends in a block's bytes."""
    places, offset = [], 8
    while offset < len(stored):
        start = offset + 4
        offset = start + _uint32(stored, offset)[0]
        places.append((start, offset))
    return places


def _kind_of(block_id: int) -> BlockKind | None:
    return _KINDS.get(block_id >> 16 & 0x0FFF)
