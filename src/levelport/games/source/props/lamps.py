"""The direct light of a map's lamps and sun at points."""

import numpy as np

from levelport.core.arrays import Floats, Ints, Records, dot
from levelport.formats.source.ambient import IN_AMBIENT_CUBES, LampKind, read_lamps
from levelport.formats.source.bsp import Bsp
from levelport.games.source.props.shadows import Shadows

MOST_LAMPS = 4
"""For one point, the sun among them: as many as the game gives a model."""

_FAINTEST = 0.015  # of full white
_BRIGHTEST = 16.0  # a point can lie in a lamp
_TO_THE_SKY = 65_536.0  # units
_SHORT_OF_THE_LAMP = 2.0  # units; many a lamp touches a wall
_BATCH = 250_000  # pairs of a point and a lamp


def direct_light(bsp: Bsp, points: Floats, dark_styles: set[int], *, hdr: bool) -> tuple[Floats, Floats]:
    """Directions towards the strongest lamps, and their light, each of shape (points, `MOST_LAMPS`, 3)."""
    lamps = read_lamps(bsp, hdr=hdr)
    is_on = np.array([style not in dark_styles for style in lamps["style"].tolist()], bool)
    lamps = lamps[is_on & (lamps["kind"] <= LampKind.SUN) & (lamps["flags"] & IN_AMBIENT_CUBES == 0)]
    directions, colours = np.zeros((2, len(points), MOST_LAMPS, 3), np.float32)
    if not (len(lamps) and len(points)):
        return directions, colours
    points, step = points.astype(np.float32), max(1, _BATCH // len(lamps))
    parts = [_strongest(lamps, points[first : first + step]) for first in range(0, len(points), step)]
    chosen, shares = map(np.concatenate, zip(*parts, strict=True))
    rows, slots = np.nonzero(shares)
    own = lamps.take(chosen[rows, slots])
    is_sun = own["kind"] == LampKind.SUN
    ways = np.where(is_sun[:, None], own["direction"] * -_TO_THE_SKY, own["origin"] - points[rows])
    lengths = np.sqrt(dot(ways, ways)).clip(_SHORT_OF_THE_LAMP)[:, None]
    is_lit = Shadows(bsp).are_lit(points[rows], ways * (1 - _SHORT_OF_THE_LAMP / lengths), is_sun)
    directions[rows, slots] = np.nan_to_num(ways / lengths).clip(-1, 1)
    colours[rows, slots] = np.nan_to_num(own["intensity"] * (shares[rows, slots] * is_lit)[:, None]).clip(0, _BRIGHTEST)
    return directions, colours


def _strongest(lamps: Records, points: Floats) -> tuple[Ints, Floats]:
    """For each point its best lamps, and how much of their intensity would come there if nothing were in the way."""
    kinds, origins, aims = lamps["kind"], lamps["origin"], lamps["direction"]
    x, y, z = (points[:, axis, None] - origins[:, axis].copy() for axis in range(3))
    squares = np.maximum(x * x + y * y + z * z, 1)
    distances = np.sqrt(squares)
    constant, linear, quadratic = np.where(kinds == LampKind.SURFACE, [[0], [0], [1]], lamps["attenuation"].T).astype(
        "f"
    )
    shares = (distances <= np.where(lamps["radius"] > 0, lamps["radius"], np.inf)) / (
        constant + linear * distances + quadratic * squares
    )
    aimed = np.flatnonzero((kinds == LampKind.SURFACE) | (kinds == LampKind.SPOT))
    cosines = x[:, aimed] * aims[aimed, 0] + y[:, aimed] * aims[aimed, 1] + z[:, aimed] * aims[aimed, 2]
    shares[:, aimed] *= _cone(lamps[aimed], cosines / distances[:, aimed])
    shares[:, kinds == LampKind.SUN] = 1
    strengths = shares * lamps["intensity"].max(axis=1)
    strengths[~(strengths > _FAINTEST)] = 0

    rows, chosen, kept = np.arange(len(points)), [], []
    for _ in range(MOST_LAMPS):
        chosen.append(best := strengths.argmax(axis=1))
        kept.append(np.where(strengths[rows, best] > 0, shares[rows, best], 0))
        strengths[rows, best] = 0
    return np.column_stack(chosen), np.column_stack(kept)


def _cone(lamps: Records, cosines: Floats) -> Floats:
    """A spot fades from its inner cone to its outer one, and a glowing surface towards its own plane."""
    inner, outer = lamps["inner_cosine"], lamps["outer_cosine"]
    edge = ((cosines - outer) / np.maximum(inner - outer, 1e-6)).clip(0, 1) ** np.maximum(lamps["exponent"], 1)
    return np.maximum(cosines, 0) * np.where(lamps["kind"] == LampKind.SPOT, edge, 1)
