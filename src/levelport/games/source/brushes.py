"""The brush lump as convex solids."""

from typing import NamedTuple

import numpy as np

from levelport.core import limits
from levelport.core.arrays import Flags, Ints, dot, ranges, spread, starts_of, within
from levelport.core.hulls import MOST_SIDES, hull_corners
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.lumps import Lump
from levelport.formats.source.tree import brush_models
from levelport.games.source.brush_entities import ModelUse
from levelport.games.source.space import FARTHEST
from levelport.games.source.texinfo import Texinfos
from levelport.level import Brushes, Hulls, Space

_TOLERANCE = 0.02  # units; planes are 32-bit, and the compiler itself snaps to 0.01


class Solids(NamedTuple):
    brushes: Brushes
    models: Ints
    """For each brush; -1 when no model's tree holds it."""
    contents: Ints
    is_damaged: Flags
    side_texinfos: Ints
    """For each of `brushes`' sides."""

    def sides_with(self, marked_texinfos: Flags) -> Ints:
        """How many sides of each brush have one of these texinfos."""
        return np.diff(starts_of(marked_texinfos[self.side_texinfos].astype(np.int64))[self.brushes.side_starts])


def read_solids(bsp: Bsp, texinfos: Texinfos, uses: list[ModelUse], space: Space) -> Solids:
    records, side_table, plane_table = (bsp.table(lump) for lump in (Lump.BRUSHES, Lump.BRUSH_SIDES, Lump.PLANES))
    is_damaged = ~within(records["first_side"], records["side_count"], len(side_table))
    counts = np.where(is_damaged, 0, records["side_count"])
    bsp.check_demand("brush sides", counts, len(side_table))
    sides, owners = side_table.take(ranges(records["first_side"], counts)), spread(counts)[0]

    all_planes = np.vstack([np.column_stack([plane_table["normal"], plane_table["distance"]]), np.full(4, np.nan)])
    planes = all_planes.take(sides["plane"], axis=0, mode="clip")
    is_sane = (np.abs(np.sqrt(dot(planes[:, :3], planes[:, :3])) - 1) < 0.01) & (np.abs(planes[:, 3]) < FARTHEST)
    is_damaged[owners[~is_sane]] = True
    is_damaged |= np.bincount(owners[sides["bevel"] == 0], minlength=len(records)) > MOST_SIDES
    is_real = (sides["bevel"] == 0) & ~is_damaged[owners]
    planes, rows = planes.compress(is_real, axis=0), texinfos.rows(sides["texinfo"][is_real])
    side_counts = np.bincount(owners[is_real], minlength=len(records))
    limits.check(bsp.file, "the work of shaping its brushes", int((side_counts**3.0).sum()), limits.HULL_WORK)
    side_starts = starts_of(side_counts)
    corners, corner_starts = hull_corners(planes, side_starts, _TOLERANCE)

    models = brush_models(bsp)
    entity_of_model = np.full(len(bsp.table(Lump.MODELS)) + 1, -1)
    for use in reversed(uses):
        entity_of_model[use.model] = use.entity
    axes = texinfos.texture_axes.copy()
    axes[..., :3] = space.directions(axes[..., :3]) / space.metres_per_unit
    brushes = Brushes(
        hulls=Hulls(space.points(corners), corner_starts),
        subtracts=np.zeros(len(records), np.uint8),
        entities=entity_of_model[models],
        side_starts=side_starts,
        side_planes=np.column_stack([space.directions(planes[:, :3]), planes[:, 3] * space.metres_per_unit]),
        side_materials=texinfos.texdata[rows],
        side_texture_axes=axes.take(rows, axis=0),
        material_names=tuple(texinfos.base_names),
    )
    return Solids(brushes, models, records["contents"], is_damaged, rows)
