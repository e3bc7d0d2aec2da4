"""What a script declares. Everything is in the order and spelling of the source, but modifiers are in lower case."""

from msgspec import Struct


class TypeName(Struct, frozen=True):
    name: str
    """`int`, `Vector`, `Actor.ENetRole`, `class`, `array`. For a type that is declared in place, its name."""
    argument: "TypeName | None" = None
    """The `T` of `array<T>` and `class<T>`."""
    is_bitfield: bool = False
    """Thief's `bitfield E`: the labels of the enumeration `E` name bits."""


class Variable(Struct, frozen=True):
    name: str
    type: TypeName
    dimension: str = ""
    """Of a static array: a number, a constant's name, `Enum.EnumCount` or `ArrayCount(Other)`."""
    category: str = ""
    """Where the editor shows it. `var()` means the class's name; a plain `var` has none."""
    modifiers: tuple[str, ...] = ()
    number: int | None = None
    """Thief's property number: the 43 of `inherited(43)` or `runtimeinstantiated(43)`."""
    description: str = ""
    """The quoted text after the name."""
    comment: str = ""
    """The `//` comment on the line where the declaration ends."""


class Enumeration(Struct, frozen=True):
    name: str
    labels: tuple[str, ...]
    numbers: tuple[int, ...]
    """One for each label. They count from 0, except where Thief writes `Label = 4`."""
    is_bitfield: bool = False


class Structure(Struct, frozen=True):
    name: str
    parent: str
    variables: tuple[Variable, ...]


class Script(Struct, frozen=True):
    """One class."""

    name: str
    parent: str
    """Without its package. Empty for `Object`."""
    modifiers: tuple[str, ...]
    """`abstract`, `placeable`, `config`; their arguments are left out."""
    variables: tuple[Variable, ...]
    structures: tuple[Structure, ...]
    """With those that are declared inside a variable or another struct; so too `enumerations`."""
    enumerations: tuple[Enumeration, ...]
    constants: dict[str, str]
    defaults: tuple[str, ...] | None
    """The lines of `defaultproperties`, without comments and sub-objects. None when there is no such block."""
    problems: tuple[str, ...]
    """A message for each declaration that was not understood and is left out."""
