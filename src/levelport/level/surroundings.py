"""The air of a level, and what is seen beyond it."""

from msgspec import Struct

from levelport.core.arrays import Floats, Ints
from levelport.level.space import IDENTITY, Colour, Transform, Vector3


class Fog(Struct, frozen=True):
    """Grows evenly with the distance from the camera."""

    colour: Colour
    start: float
    """Metres."""
    end: float
    """Metres; here it is thickest."""
    density: float = 1.0
    """How much it hides at its thickest."""


class SkyGradient(Struct, frozen=True):
    """A sky without pictures. The level's suns show in it."""

    zenith: Colour
    horizon: Colour
    ground: Colour


class Environment(Struct, frozen=True):
    """Where a level has zones, this is that of its first player start."""

    background: Colour = (0.0, 0.0, 0.0)
    """Seen wherever nothing is drawn."""
    ambient: Colour = (0.0, 0.0, 0.0)
    """Lights whatever has no baked light."""
    sky_name: str = ""
    fog: Fog | None = None
    sky_box: tuple[int, ...] = ()
    """Six indices into `Level.textures`, or none: the sky towards +X, -X, +Y, -Y, +Z and -Z, as seen from inside.

    The sides are upright. The top has +Z, and the bottom -Z, at its upper edge; +X is to the right on both.
    """
    sky_gradient: SkyGradient | None = None
    """In place of `sky_box`."""
    is_open: bool = False
    """The sky can be seen from somewhere in the level."""
    exposure: float = 1.0
    """Multiplies all light before it is displayed."""
    tone_mapped: bool = False
    """Light above 1 is meant to be rolled off, and not cut."""
    wind: Vector3 = (0.0, 0.0, 0.0)
    """Metres per second."""


class Sky(Struct, frozen=True):
    """Scenery that is built aside, and seen as the background. It is made of the instances that are `in_sky`."""

    viewpoint: Transform = IDENTITY
    """Where a camera at the level's origin sees it from."""
    parallax: float = 0.0
    """How far that viewpoint moves when the camera moves one metre. At 0 the scenery is infinitely far."""
    fog: Fog | None = None
    """Its distances are those within the scenery, as it is built."""


class Probe(Struct, frozen=True):
    """A place from which shiny things nearby take their reflections."""

    position: Vector3
    range: float
    """Metres."""


class AmbientField(Struct, frozen=True, eq=False):
    """The baked light in the air, at scattered points."""

    positions: Floats
    """(points, 3)"""
    cubes: Floats
    """(points, 6, 3): the linear light on a surface that faces +X, -X, +Y, -Y, +Z and -Z."""


class Zone(Struct, frozen=True):
    entity: str | None
    """The entity that holds its settings."""
    ambient: Colour = (0.0, 0.0, 0.0)
    fog: Fog | None = None


class Zones(Struct, frozen=True, eq=False):
    """Parts of a level with air of their own, and a tree of planes that finds the part around a point."""

    zones: tuple[Zone, ...]
    planes: Floats
    """(nodes, 4): a normal, and the distance from the origin along it. Node 0 is the root."""
    children: Ints
    """(nodes, 2): behind and in front of the plane. A later node, or the zone `-1 - child`."""

    def at(self, point: tuple[float, float, float]) -> int:
        """The index of the zone around a point."""
        node = 0
        while node >= 0:
            plane = self.planes[node]
            node = int(self.children[node, int(plane[:3] @ point >= plane[3])])
        return -1 - node
