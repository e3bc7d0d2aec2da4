"""What the game's scripts declare, as plain records that can be stored."""

from enum import StrEnum

from msgspec import Struct

from levelport.core.documents import DocumentFormat

RUNTIME = 0x4000
"""In a block's type bits: the property is declared `runtimeinstantiated`."""


class BlockKind(StrEnum):
    """How a gamesys value is stored. The order is that of the type bits, from bit 0."""

    CLASS = "class"
    OBJECT = "object"
    STRING = "string"
    STRUCT = "struct"
    FLOAT = "float"
    INT = "int"
    BYTE = "byte"
    BOOL = "bool"
    NAME = "name"
    ENUM = "enum"
    ARRAY = "array"
    BITFIELD = "bitfield"


TYPE_BITS = {kind: 1 << place for place, kind in enumerate(BlockKind)}


class Declaration(Struct, frozen=True, gc=False, omit_defaults=True):
    """A gamesys property, a member of a struct, or a class's plain variable."""

    name: str
    kind: BlockKind
    type: str
    """As written: `float`, `class<Actor>`, `array<Name>`, `Actor.EPhysics`. For a bitfield, its enum."""
    number: int | None = None
    """Of a gamesys property."""
    element: BlockKind | None = None
    """Of a dynamic array's items."""
    type_key: str = ""
    """The enum or the struct of the value or of its items, as a key of `Declarations.enums` or `structs`."""
    dimension: int = 1
    """The length of a fixed array; 0 when the scripts do not tell it."""
    category: str = ""
    description: str = ""
    owner: str = ""
    """The class whose script holds it."""
    runtime: bool = False

    @property
    def block_id(self) -> int:
        """What a block of this gamesys property begins with."""
        return (TYPE_BITS[self.kind] | (RUNTIME if self.runtime else 0)) << 16 | (self.number or 0)


class EnumType(Struct, frozen=True):
    """The labels of an enum's values, or of a bitfield's bits."""

    labels: tuple[str, ...]
    numbers: tuple[int, ...]

    def label(self, number: int) -> str | None:
        return next((label for label, own in zip(self.labels, self.numbers, strict=False) if own == number), None)

    def bits(self, mask: int) -> list[str]:
        """The names of the bits that are set; `bit7` for one that has none."""
        return [self.labels[bit] if bit < len(self.labels) else f"bit{bit}" for bit in range(32) if mask >> bit & 1]


class RecordType(Struct, frozen=True, omit_defaults=True):
    """A struct or a class."""

    parent: str = ""
    members: tuple[Declaration, ...] = ()
    """Its own, in the order of their declaration. Of a class, those that are stored as tags."""


class Declarations(Struct, frozen=True):
    """The properties and types of Thief: Deadly Shadows."""

    properties: tuple[Declaration, ...]
    """The gamesys properties, by rising number."""
    enums: dict[str, EnumType]
    """By name. Where several classes declare one name, the later ones are `Class.Name`; so too `structs`."""
    structs: dict[str, RecordType]
    classes: dict[str, RecordType]
    problems: tuple[str, ...] = ()
    """A message for each script or declaration that could not be read."""


DECLARATIONS = DocumentFormat("levelport-thief-properties", 1, Declarations)
