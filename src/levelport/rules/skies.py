"""The weather or hour that a sky's name tells of."""

from functools import cache
from pathlib import Path

from levelport.rules import sheets
from levelport.rules.patterns import Patterns
from levelport.rules.textures import BUILT_IN

KINDS = ("day", "overcast", "dusk", "night", "space")
"""Of the kinds that a sky's several names tell of, the last wins."""


def read_sky_rules(path: Path) -> Patterns[str]:
    def make(pattern: str, sky: str) -> tuple[str, str]:
        return pattern, sheets.one_of(sky, KINDS, "sky")

    return Patterns(sheets.read_sheet(path, ("pattern", "sky"), 2, make))


@cache
def sky_rules() -> Patterns[str]:
    return read_sky_rules(BUILT_IN / "skies.tsv")
