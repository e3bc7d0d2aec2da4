"""Polygons as the editor prints them."""

from collections.abc import Callable, Sequence

import numpy as np

from levelport.formats.unreal.polys import POLYGON, Polys
from levelport.formats.unreal.t3d.numbers import coordinate_texts
from levelport.formats.unreal.values import Reference

DEFAULT_LIGHT_MAP_SCALE = 32.0
"""What a polygon of UE2 gets on import."""

_AXES = ("origin", "normal", "texture_u", "texture_v")
_INDENT = " " * 13
_PLANE_LINES = f"{_INDENT}Origin   %s,%s,%s\n{_INDENT}Normal   %s,%s,%s\n"
_TEXTURE_LINES = f"{_INDENT}TextureU %s,%s,%s\n{_INDENT}TextureV %s,%s,%s\n"
_VERTEX_LINE = f"{_INDENT}Vertex   %s,%s,%s\n"


def polygon_texts(
    brushes: Sequence[Polys], labels: Callable[[str, Reference | None], str], *, signed_zero: bool
) -> list[str]:
    """The polygons of each brush. `labels` gives the attributes for an item's name and a material.

    The numbers of all brushes are printed together, since most brushes are small.
    """
    if not brushes:
        return []
    records = np.concatenate([brush.polygons for brush in brushes], dtype=POLYGON)
    axes = coordinate_texts(np.hstack([records[axis] for axis in _AXES]), signed_zero=signed_zero)
    corners = coordinate_texts(np.concatenate([brush.vertices for brush in brushes]), signed_zero=signed_zero)
    flags, links = records["flags"].view("<i4").tolist(), records["link"].tolist()
    pan = records["pan"].tolist()
    texts, row, first = [], 0, 0
    for brush in brushes:
        parts = []
        starts = brush.starts.tolist()
        for item, material, start, end in zip(brush.items, brush.materials, starts, starts[1:], strict=False):
            parts.append(f"          Begin Polygon{labels(item, material)}")
            if flags[row]:
                parts.append(f" Flags={flags[row]}")
            parts.append("\n" if links[row] == -1 else f" Link={links[row]}\n")
            parts.append(_PLANE_LINES % tuple(axes[12 * row : 12 * row + 6]))
            if any(pan[row]):
                parts.append(f"{_INDENT}Pan      U={pan[row][0]} V={pan[row][1]}\n")
            parts.append(_TEXTURE_LINES % tuple(axes[12 * row + 6 : 12 * row + 12]))
            parts.append(_VERTEX_LINE * (end - start) % tuple(corners[first + 3 * start : first + 3 * end]))
            parts.append("          End Polygon\n")
            row += 1
        first += brush.vertices.size
        texts.append("".join(parts))
    return texts
