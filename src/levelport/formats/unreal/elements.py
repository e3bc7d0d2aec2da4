"""The type of a dynamic array's elements, which a package does not store."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from msgspec import Struct

from levelport.formats.unreal.values import Kind


class ElementType(Struct, frozen=True):
    kind: Kind
    """`BYTE` for an enum, `OBJECT` for a class."""
    struct: str = ""
    """The struct's name, when the kind is `STRUCT`."""


class ElementTypes(Protocol):
    """What a package needs of a class schema."""

    def element_type(self, owner: str, name: str) -> ElementType | None:
        """The declared type of the elements of the array `name`, or None when it is not known.

        `owner` is the object's own class, which may have inherited the array, or the struct that holds the array
        (empty when that is not known). Both names are spelled as in the file, so their case means nothing.
        """


_OBJECT, _NAME, _INT, _FLOAT = (ElementType(kind) for kind in (Kind.OBJECT, Kind.NAME, Kind.INT, Kind.FLOAT))
_OBJECT_ARRAYS = "actions attached emitters materials pathlist skins subactions terrains touching"
_NAME_ENDINGS = ("anims", "event", "events", "name", "names", "tag", "tags")
_STRUCT_ARRAYS = {
    "beamendpoints": "ParticleBeamEndPoint",
    "colorscale": "ParticleColorScale",
    "decolayers": "DecorationLayer",
    "revolutionscale": "ParticleRevolutionScale",
    "sequenceitems": "MaterialSequenceItem",
    "sizescale": "ParticleTimeScale",
    "staticmesh.materials": "StaticMeshMaterial",
    "velocityscale": "ParticleVelocityScale",
}
_STOCK = {
    **dict.fromkeys(_OBJECT_ARRAYS.split(), _OBJECT),
    **{name: ElementType(Kind.STRUCT, struct) for name, struct in _STRUCT_ARRAYS.items()},
    "edgeturnbitmap": _INT,
    "quadvisibilitybitmap": _INT,
    "subdivisionscale": _FLOAT,
}


def stock_type(owner: str, name: str) -> ElementType | None:
    """The type that an array of this name has in the engine's own classes."""
    return _STOCK.get(f"{owner}.{name}".lower()) or _STOCK.get(name.lower())


def guesses(name: str, elements: bytes, count: int) -> Iterator[ElementType]:
    """The types that these bytes could be, the likeliest first."""
    if len(elements) <= 3 * count:
        # A name's number is usually an object's number too, so only the array's own name can tell them apart.
        yield from (_NAME, _OBJECT) if name.lower().endswith(_NAME_ENDINGS) else (_OBJECT, _NAME)
        yield ElementType(Kind.BYTE)
    if any(elements):  # zeros would pass for empty lists of tags, or for empty strings
        yield from (ElementType(Kind.STRUCT), ElementType(Kind.STRING))
    if len(elements) == 4 * count:
        yield _FLOAT if _look_like_floats(elements) else _INT
    if len(elements) == 12 * count:
        yield ElementType(Kind.STRUCT, "Vector" if _look_like_floats(elements) else "Rotator")


def _look_like_floats(data: bytes) -> bool:
    """Read as floats, everyday ints are denormal or NaN; everyday floats lie within 2 ** -40 to 2 ** 40."""
    magnitudes = np.frombuffer(data, "<u4") & 0x7FFFFFFF
    exponents = magnitudes[magnitudes != 0] >> 23
    return bool(len(exponents) and exponents.min() >= 127 - 40 and exponents.max() <= 127 + 40)
