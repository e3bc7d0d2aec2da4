"""The generic materials, and which of them stands in for a texture of a given name."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from msgspec import Struct

from levelport.rules import sheets
from levelport.rules.patterns import Patterns
from levelport.rules.sheets import Tint

BUILT_IN = Path(__file__).with_name("tables")

_USES = ("tiled", "fitted", "cut-out", "soft", "plain")


class Generic(Struct, frozen=True):
    """What a surface is, whichever game it is from."""

    id: str
    picture: str
    """Which of the generated textures it shows. Several can share one."""
    colour: Tint
    """Its average, where nothing tells a better one."""
    metres: float
    """The side of one repeat."""
    use: str
    """`tiled`; `fitted`, as the map lays it on a door or a crate; `cut-out`, with holes; `soft`, a fitted patch that
    fades at its edge; or `plain`, without a texture."""


class TextureRule(Struct, frozen=True):
    material: Generic
    tint: Tint | None = None


def read_generics(path: Path) -> dict[str, Generic]:
    def make(name: str, picture: str, colour: str, metres: str, use: str) -> Generic:
        use = sheets.one_of(use or "tiled", _USES, "use")
        return Generic(name, picture, sheets.tint(colour), sheets.metres(metres), use)

    return {row.id: row for row in sheets.read_sheet(path, ("material", "picture", "colour", "metres", "use"), 4, make)}


def read_texture_rules(path: Path, generics: Mapping[str, Generic]) -> Patterns[TextureRule]:
    untinted = {name: TextureRule(generic) for name, generic in generics.items()}

    def make(pattern: str, material: str, tint: str) -> tuple[str, TextureRule]:
        rule = untinted.get(material) or untinted[sheets.one_of(material, untinted, "generic material")]
        return pattern, TextureRule(rule.material, sheets.tint(tint)) if tint else rule

    return Patterns(sheets.read_sheet(path, ("pattern", "material", "tint"), 2, make))


@cache
def generics() -> dict[str, Generic]:
    return read_generics(BUILT_IN / "generic_materials.tsv")


@cache
def texture_rules() -> Patterns[TextureRule]:
    return read_texture_rules(BUILT_IN / "textures.tsv", generics())
