"""The generators of the stand-in textures. They are imported only when the cache lacks a picture."""

from collections.abc import Callable

from levelport.passes.stand_ins.art import fittings, ground, masonry, metalwork, woodwork
from levelport.passes.stand_ins.art.canvas import Canvas, Painting

PAINTERS: dict[str, Callable[[Canvas], Painting]] = {
    painter.__name__: painter
    for family in (fittings, ground, masonry, metalwork, woodwork)
    for painter in family.PAINTERS
}
