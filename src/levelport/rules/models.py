"""The categories of models, and to which of them a model of a given name belongs."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from msgspec import Struct, structs

from levelport.rules import sheets
from levelport.rules.patterns import Patterns
from levelport.rules.textures import BUILT_IN, Generic, TextureRule, generics

ORIGINS = {
    "floor": (0.5, 0.0, 0.5),
    "centre": (0.5, 0.5, 0.5),
    "ceiling": (0.5, 1.0, 0.5),
    "wall": (0.5, 0.5, 0.0),
    "wall-floor": (0.5, 0.0, 0.0),
    "hinge": (0.0, 0.5, 0.5),
    "end": (0.0, 0.0, 0.5),
}
"""Where a model's origin lies, in parts of its width, its height, and its depth from the back."""

LEFT_OUT = "none"
"""The shape of what gets no stand-in on purpose."""

_TURNS = ("0", "90", "180", "270")
_MEASURES = ("", "width", "height", "depth", "all")


class Category(Struct, frozen=True):
    id: str
    shape: str
    size: tuple[float, float, float]
    """Width, height and depth in metres."""
    origin: str
    look: TextureRule
    """Of its main parts."""
    measure: str
    """Which side a number in a model's name gives, as in `fence_128`; or none."""
    turn: int = 0
    """Degrees to the left from +X, which most models face."""


def read_categories(path: Path, materials: Mapping[str, Generic]) -> dict[str, Category]:
    def make(name: str, shape: str, *cells: str) -> Category:
        width, height, depth, origin, material, tint, measure = cells
        generic = materials[sheets.one_of(material, materials, "generic material")]
        return Category(
            name,
            shape,
            (sheets.metres(width), sheets.metres(height), sheets.metres(depth)),
            sheets.one_of(origin, ORIGINS, "origin"),
            TextureRule(generic, sheets.tint(tint) if tint else None),
            sheets.one_of(measure, _MEASURES, "measure"),
        )

    columns = ("category", "shape", "width", "height", "depth", "origin", "material", "tint", "measure")
    return {row.id: row for row in sheets.read_sheet(path, columns, 7, make)}


def read_model_rules(path: Path, known: Mapping[str, Category]) -> Patterns[Category]:
    def make(pattern: str, name: str, origin: str, turn: str) -> tuple[str, Category]:
        category = known[sheets.one_of(name, known, "category")]
        if origin:
            category = structs.replace(category, origin=sheets.one_of(origin, ORIGINS, "origin"))
        if turn:
            category = structs.replace(category, turn=int(sheets.one_of(turn, _TURNS, "quarter turn")))
        return pattern, category

    return Patterns(sheets.read_sheet(path, ("pattern", "category", "origin", "turn"), 2, make))


@cache
def categories() -> dict[str, Category]:
    return read_categories(BUILT_IN / "model_categories.tsv", generics())


@cache
def model_rules() -> Patterns[Category]:
    return read_model_rules(BUILT_IN / "models.tsv", categories())
