"""A brush's polygons, from `Begin Polygon` blocks."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from levelport.core.arrays import Floats
from levelport.formats.unreal.polys import POLYGON, Polys
from levelport.formats.unreal.t3d.blocks import Block, error_at, quote
from levelport.formats.unreal.t3d.polygon_text import DEFAULT_LIGHT_MAP_SCALE
from levelport.formats.unreal.values import Reference

_AXES = {"origin": "origin", "normal": "normal", "textureu": "texture_u", "texturev": "texture_v"}
_ZERO = (0.0, 0.0, 0.0)
_PAN = re.compile(r"\b([UV])=([-+]?\d{1,10})", re.IGNORECASE)
_NOT_FINITE = re.compile(r"([-+]?)0*(?:1\.#)?(inf|ind|nan|qnan|snan)", re.IGNORECASE)


def read_polygons(file: str, blocks: Sequence[Block], material: Callable[[str], Reference], engine: int) -> Polys:
    """What a polygon leaves out is zero, but for its normal, which follows from its corners."""
    rows, materials, items = [], [], []
    vertices: list[Sequence[float]] = []
    starts = [0]
    scale = DEFAULT_LIGHT_MAP_SCALE if engine > 1 else 0.0
    with np.errstate(all="ignore"):
        for block in blocks:
            axes: dict[str, Sequence[float]] = {}
            pan = {"u": 0, "v": 0}
            for number, line in block.lines:
                word, *rest = line.split(None, 1) or [""]
                word = word.lower()
                if word == "vertex":
                    vertices.append(_vector(file, number, line, rest))
                elif word in _AXES:
                    axes[_AXES[word]] = _vector(file, number, line, rest)
                elif word == "pan":
                    pan |= {axis.lower(): _wrap(int(value), 16) for axis, value in _PAN.findall(line)}
            if "normal" not in axes:
                axes["normal"] = _normal(np.array(vertices[starts[-1] :]).reshape(-1, 3))
            starts.append(len(vertices))
            named = block.attributes()
            try:
                flags, link = int(named.get("flags", 0)) & 0xFFFFFFFF, _wrap(int(named.get("link", -1)), 32)
                own_scale = float(named.get("lightmapscale", scale))
            except ValueError:
                raise error_at(file, block.number, f"{quote(block.head.strip())} holds a malformed number") from None
            vectors = (axes.get(axis, _ZERO) for axis in _AXES.values())
            rows.append((*vectors, flags, link, -1, (pan["u"], pan["v"]), own_scale))
            texture, item = named.get("texture", ""), named.get("item", "")
            materials.append(None if texture.lower() in ("", "none") else material(texture))
            items.append("" if item.lower() == "none" else item)
        polygons, corners = np.array(rows, POLYGON), np.array(vertices, "<f4").reshape(-1, 3)
    return Polys(polygons, corners, np.array(starts), tuple(materials), tuple(items), (None,) * len(rows))


def _vector(file: str, number: int, line: str, rest: list[str]) -> Sequence[float]:
    words = "".join(rest).replace(",", " ").split()
    try:
        x, y, z = map(float, words)
    except ValueError:
        try:
            x, y, z = map(_odd_float, words)
        except ValueError:
            raise error_at(file, number, f"{quote(line)} does not hold three numbers") from None
    return x, y, z


def _odd_float(word: str) -> float:
    if match := _NOT_FINITE.match(word):
        return float(match[1] + ("inf" if match[2].lower() == "inf" else "nan"))
    return float(word)


def _wrap(value: int, bits: int) -> int:
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


def _normal(corners: Floats) -> Sequence[float]:
    normal = np.cross(corners[1:-1] - corners[:1], corners[2:] - corners[:1]).sum(axis=0)
    length = np.linalg.norm(normal)
    return tuple(normal / length + 0.0) if length > 0 else _ZERO
