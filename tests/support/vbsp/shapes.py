"""What a map is made of before it is compiled. Positions are in the world, in Source units, with Z up."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from levelport.formats.source.lumps import Contents, SurfaceFlag

_UNSEEN = SurfaceFlag.NO_DRAW | SurfaceFlag.NO_LIGHT
_INVISIBLE = Contents.GRATE | Contents.TRANSLUCENT

# Surface flags and brush contents, as they are in real maps.
TOOL_MATERIALS = {
    "tools/toolsareaportal": (SurfaceFlag.NO_LIGHT, Contents.AREA_PORTAL),
    "tools/toolsblack": (SurfaceFlag.NO_LIGHT, Contents.SOLID),
    "tools/toolsblockbullets": (_UNSEEN | SurfaceFlag.TRANSLUCENT, Contents.WINDOW | Contents.TRANSLUCENT),
    "tools/toolsclip": (_UNSEEN, Contents.PLAYER_CLIP | Contents.MONSTER_CLIP),
    "tools/toolshint": (_UNSEEN | SurfaceFlag.HINT, 0),
    "tools/toolsinvisible": (_UNSEEN | SurfaceFlag.TRANSLUCENT, _INVISIBLE),
    "tools/toolsinvisibleladder": (_UNSEEN, _INVISIBLE | Contents.LADDER),
    "tools/toolsnodraw": (_UNSEEN, Contents.SOLID),
    "tools/toolsnpcclip": (_UNSEEN, Contents.MONSTER_CLIP),
    "tools/toolsplayerclip": (_UNSEEN, Contents.PLAYER_CLIP),
    "tools/toolsskip": (_UNSEEN | SurfaceFlag.SKIP, 0),
    "tools/toolsskybox": (SurfaceFlag.SKY | SurfaceFlag.NO_LIGHT, Contents.SOLID),
    "tools/toolsskybox2d": (SurfaceFlag.SKY | SurfaceFlag.SKY_2D | SurfaceFlag.NO_LIGHT, Contents.SOLID),
    "tools/toolstrigger": (SurfaceFlag.TRIGGER | SurfaceFlag.NO_LIGHT, Contents.SOLID),
}

DIRECTIONS = {
    "west": (-1, 0, 0),
    "east": (1, 0, 0),
    "south": (0, -1, 0),
    "north": (0, 1, 0),
    "bottom": (0, 0, -1),
    "top": (0, 0, 1),
}


def tool_properties(material):
    return TOOL_MATERIALS.get(material.lower(), (0, Contents.SOLID))


@dataclass
class Surface:
    """How a side, face or displacement looks. These are the `**surface` keywords of `MapBuilder`."""

    material: str = "test/wall"
    flags: int | None = None
    """None takes a tool material's own. With BUMP_LIGHT the face gets four lightmaps per style."""
    texture_scale: float = 0.25
    """Units per texel, along the world's axes."""
    texture_axes: object = None
    """Two rows of texels per unit and an offset, in place of `texture_scale`."""
    luxel: float = 16
    """Units per luxel. It is doubled until the lightmap is of a size that the games accept."""
    styles: tuple | None = None
    """The light styles of this face; None is all that the map has."""
    primitive: str | None = None
    """`list` or `strip`: the face carries its own triangles, as those with T-junctions do."""
    normals: Callable | None = None
    """Smooth shading: directions for an array of positions."""
    drawn: bool | None = None
    """Whether a brush side gets a face. None does as the compiler does, and leaves out NO_DRAW sides."""

    @property
    def surface_flags(self):
        return int(tool_properties(self.material)[0] if self.flags is None else self.flags)


@dataclass
class Side:
    normal: np.ndarray
    distance: float
    polygon: np.ndarray
    surface: Surface
    bevel: bool = False
    thin: bool = False
    has_texinfo: bool = True
    """False stores -1."""


@dataclass(eq=False)
class Brush:
    sides: list[Side]
    contents: int
    model: int

    @property
    def planes(self):
        return [(side.normal, side.distance) for side in self.sides if not side.bevel]

    @property
    def points(self):
        return np.concatenate([side.polygon for side in self.sides])

    def side(self, direction):
        """The side that faces most nearly in a direction: a vector, or a name such as `top` or `east` (+X)."""
        direction = DIRECTIONS[direction] if isinstance(direction, str) else direction
        return max((side for side in self.sides if not side.bevel), key=lambda side: side.normal @ direction)


@dataclass
class Displacement:
    corners: np.ndarray
    """Clockwise from the start corner. Rows run from corner 0 to 1, columns from 0 to 3."""
    power: int
    offsets: np.ndarray
    """Of shape (rows, columns, 3)."""
    alphas: np.ndarray
    contents: int
    flags: int

    @property
    def positions(self):
        """The displaced grid, of shape (rows, columns, 3)."""
        return grid_on(self.corners, *self.alphas.shape) + self.offsets


@dataclass
class Face:
    polygon: np.ndarray
    normal: np.ndarray
    surface: Surface
    model: int
    displacement: Displacement | None = None


def grid_on(corners, rows, columns):
    return np.linspace(
        np.linspace(corners[0], corners[1], rows), np.linspace(corners[3], corners[2], rows), columns, axis=1
    )
