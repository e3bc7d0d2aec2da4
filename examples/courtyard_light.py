"""Light for the courtyard's lightmaps, traced against its brushes. Light is linear, and 1 shows a texture as it is."""

from dataclasses import dataclass

import numpy as np

_LIFT = 0.25  # rays start this far off their surface
_SKY_RAYS = 48
_SUN_RAYS = 6
_SUN_SPREAD = 4.5  # units around a luxel over which its sunlight is averaged
_FAR = 4096
_BATCH = 4096  # rays


@dataclass
class Lamp:
    origin: tuple
    colour: np.ndarray
    """The light at 100 units."""
    direction: tuple | None = None
    cone: tuple = (30, 50)
    """Degrees from `direction` at which a spot begins to fade, and ends."""


class Baker:
    """Call it with positions and normals. It gives NaN for a position inside a brush."""

    def __init__(self, brushes, towards_sun, sun, sky, bounce, lamps):
        self.towards_sun, self.sun, self.sky, self.bounce, self.lamps = towards_sun, sun, sky, bounce, lamps
        most = max(len(brush.planes) for brush in brushes)
        rows = [[(*normal, distance) for normal, distance in brush.planes] for brush in brushes]
        self.planes = np.array([planes + planes[:1] * (most - len(planes)) for planes in rows])
        self.boxes = np.array([(brush.points.min(axis=0), brush.points.max(axis=0)) for brush in brushes], np.float32)
        self.is_box = np.abs(self.planes[..., :3]).max(axis=2).min(axis=1) == 1

    def __call__(self, positions, normals):
        starts = positions + _LIFT * normals
        light = np.full(starts.shape, np.nan)
        free = ~self._buried(starts)
        if free.any():
            starts, normals = starts[free], normals[free]
            frames = _frames(normals)
            light[free] = self._sunlight(starts, frames) + self._skylight(starts, frames)
            light[free] += sum(self._lamplight(lamp, starts, normals) for lamp in self.lamps)
        return light

    def _sunlight(self, starts, frames):
        facing = np.maximum(frames[:, 2] @ self.towards_sun, 0)
        if not facing.any():
            return 0
        spots = (starts[:, None] + _SUN_SPREAD * _disc(_SUN_RAYS) @ frames[:, :2]).reshape(-1, 3)
        usable = ~self._buried(spots).reshape(len(starts), -1)
        lit = ~self._blocked(spots, _FAR * self.towards_sun).reshape(usable.shape)
        return self.sun * (facing * lit.sum(axis=1) / np.maximum(usable.sum(axis=1), 1))[:, None]

    def _skylight(self, starts, frames):
        """A ray brings the sky's light if it escapes. If not it brings a flat bounce, less from close by."""
        disc = _disc(_SKY_RAYS)
        rays = np.column_stack([disc, np.sqrt(1 - (disc**2).sum(axis=1))]) @ frames
        reach = self._reach(np.repeat(starts, _SKY_RAYS, axis=0), _FAR * rays.reshape(-1, 3)).reshape(len(starts), -1)
        bounced = np.where(reach < 1, 0.35 + 0.65 * np.minimum(reach * _FAR / 64, 1), 0)
        return self.sky * (reach >= 1).mean(axis=1)[:, None] + self.bounce * bounced.mean(axis=1)[:, None]

    def _lamplight(self, lamp, starts, normals):
        rays = lamp.origin - starts
        distance = np.linalg.norm(rays, axis=1)
        strength = np.maximum((rays * normals).sum(axis=1) / distance, 0) * (100 / np.maximum(distance, 48)) ** 2
        if lamp.direction:
            inner, outer = np.cos(np.radians(lamp.cone))
            strength *= np.clip((-rays @ lamp.direction / distance - outer) / (inner - outer), 0, 1)
        return lamp.colour * (strength * ~self._blocked(starts, rays))[:, None]

    def _buried(self, points):
        near = ((self.boxes[:, 0] < points.max(axis=0) + 1) & (self.boxes[:, 1] > points.min(axis=0) - 1)).all(axis=1)
        planes = self.planes[near]
        return (planes[..., :3] @ points.T - planes[..., 3:] < 0.01).all(axis=1).any(axis=0)

    def _blocked(self, starts, rays):
        return self._reach(starts, np.broadcast_to(rays, starts.shape)) < 1

    def _reach(self, starts, rays):
        """The share of each ray that lies before the first brush; 1 if it meets none."""
        edges = range(_BATCH, len(starts), _BATCH)
        return np.concatenate(list(map(self._trace, np.split(starts, edges), np.split(rays, edges))))

    def _trace(self, starts, rays):
        ends = np.concatenate([starts, starts + rays])
        near = np.flatnonzero(
            ((self.boxes[:, 0] < ends.max(axis=0)) & (self.boxes[:, 1] > ends.min(axis=0))).all(axis=1)
        )
        enter = np.zeros((len(near), len(starts)), np.float32)
        leave = np.ones_like(enter)
        for axis in range(3):
            pace = (1 / _nonzero(rays[:, axis])).astype(np.float32)
            low, high = (self.boxes[near, :, axis].T[..., None] - starts[:, axis].astype(np.float32)) * pace
            np.maximum(enter, np.minimum(low, high), out=enter)
            np.minimum(leave, np.maximum(low, high), out=leave)
        # Within its bounding box, a ray can still miss a brush that has slanted sides.
        brush, ray = np.nonzero((enter < leave) & ~self.is_box[near, None])
        planes = self.planes[near[brush]]
        approach = _nonzero(np.einsum("ijk,ik->ij", planes[..., :3], rays[ray]))
        crossing = (planes[..., 3] - np.einsum("ijk,ik->ij", planes[..., :3], starts[ray])) / approach
        enter[brush, ray] = np.where(approach < 0, crossing, 0).max(axis=1, initial=0)
        leave[brush, ray] = np.where(approach > 0, crossing, 1).min(axis=1, initial=1)
        return np.where(enter < leave, enter, 1).min(axis=0, initial=1)


def _nonzero(values):
    return np.where(np.abs(values) < 1e-9, 1e-9, values)


def _disc(count):
    """Points spread evenly over the unit disc, like a sunflower's seeds."""
    step = np.arange(count) + 0.5
    angle = step * np.pi * (3 - 5**0.5)
    return np.sqrt(step / count)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])


def _frames(normals):
    """For each normal: two directions along the surface, then the normal."""
    along = np.cross(normals, (0.83, 0.41, 0.37))
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    return np.stack([along, np.cross(normals, along), normals], axis=1)
