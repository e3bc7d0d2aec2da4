"""What the map itself knows of each surface's material: its name, size, average colour and flags."""

import re

import numpy as np

from levelport.core.arrays import Flags, Floats, Ints
from levelport.core.text import fold_path
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.lumps import Lump, SurfaceFlag

_SKY = SurfaceFlag.SKY | SurfaceFlag.SKY_2D
_UNDRAWN = _SKY | SurfaceFlag.NO_DRAW | SurfaceFlag.HINT | SurfaceFlag.SKIP | SurfaceFlag.TRIGGER
# Not every tool carries a flag, and some of tools/ is drawn: toolsblack, toolswhite.
_TOOL = re.compile(
    r"tools/.*(trigger|clip|invisible|nodraw|hint|skip|areaportal|occluder|block|fog|origin|ladder|sky|dotted)"
)
_TRIGGER = re.compile(r"tools/.*trigger")
_PATCH = re.compile(r"maps/[^/]+/(.+)(?:_-?\d++_-?\d++_-?\d++|_wvt_patch|_depth_-?\d++)")
_EARLIER_PATCH = re.compile(r"(_wvt_patch|_depth_-?\d++)$")
_CUBE_MAP = re.compile(r"(maps/.+)_-?\d++_-?\d++_-?\d++")
_UNKNOWN_SIZE = 128


def base_name(name: str) -> str:
    """The material that the compiler patched to make this one: `maps/MAP/brick/wall_0_64_8` is `brick/wall`."""
    name = fold_path(name).removesuffix(".vmt")
    while patch := _PATCH.fullmatch(name):
        name = patch[1] if patch[1].startswith("maps/") else _EARLIER_PATCH.sub("", patch[1])
    return name


def without_cube_map(name: str) -> str:
    """The same for all the copies of a material that differ only in the cube map that they mirror."""
    copy = _CUBE_MAP.fullmatch(name)
    return f"{copy[1]}_0_0_0" if copy else name


class Texinfos:
    """The texinfo lump joined with texdata. Each array ends with a blank row, which the index -1 finds."""

    def __init__(self, bsp: Bsp) -> None:
        texinfo, texdata = bsp.table(Lump.TEXINFO), bsp.table(Lump.TEXDATA)
        strings = bsp.texture_names
        self.names = [strings[row] if 0 <= row < len(strings) else "" for row in texdata["name"].tolist()]
        """For each texdata."""
        self.base_names = [base_name(name) for name in self.names]
        self.average_colours: Floats = np.nan_to_num(texdata["reflectivity"]).clip(0, 1)

        rows = np.concatenate([texinfo, np.zeros(1, texinfo.dtype)])
        self.count = len(texinfo)
        self.texdata: Ints = np.where((rows["texdata"] >= 0) & (rows["texdata"] < len(texdata)), rows["texdata"], -1)
        self.texdata[-1] = -1
        self.flags: Ints = rows["flags"]
        sizes = np.concatenate([texdata["size"], [[0, 0]]])[self.texdata]
        self.texture_axes: Floats = _finite(rows["texture_axes"]) / np.where(sizes > 0, sizes, _UNKNOWN_SIZE)[..., None]
        """In repeats of the texture."""
        self.light_axes: Floats = _finite(rows["light_axes"])
        self.is_sky: Flags = self.flags & _SKY != 0
        self.is_tool: Flags = (self.flags & _UNDRAWN != 0) | self.named(_TOOL)
        self.is_trigger: Flags = (self.flags & SurfaceFlag.TRIGGER != 0) | self.named(_TRIGGER)

    def named(self, pattern: re.Pattern[str]) -> Flags:
        """Which texinfos have a material whose base name begins with a match."""
        matches: Flags = np.array([*(bool(pattern.match(name)) for name in self.base_names), False])[self.texdata]
        return matches

    def rows(self, indices: Ints) -> Ints:
        """Indices from the file, with -1 for those that point nowhere."""
        return np.where((indices >= 0) & (indices < self.count), indices, -1)


def project(axes: Floats, points: Floats) -> Floats:
    """Each point's place along its own two axes, of shape (points, 2, 4)."""
    places: Floats = np.einsum("pij,pj->pi", axes[:, :, :3], points) + axes[:, :, 3]
    return places


def _finite(axes: Floats) -> Floats:
    return np.where(np.abs(axes) < 1e12, axes, 0).astype(np.float64)
