"""Where a face's luxels are, and the bytes of the light on them."""

import numpy as np

from levelport.formats.source.lumps import LUXEL, SurfaceFlag
from support.vbsp import polygons
from support.vbsp.shapes import grid_on

_LARGEST = 125  # luxels along a side
_BUMP_BASIS = np.array([
    ((2 / 3) ** 0.5, 0, 3**-0.5),
    (-(6**-0.5), 2**-0.5, 3**-0.5),
    (-(6**-0.5), -(2**-0.5), 3**-0.5),
])  # fmt: skip


def world_axes(normal):
    """The directions of a texture's right and down, as the editor aligns it to the world."""
    dominant = 2 - np.argmax(np.abs(normal[::-1]).round(6))
    return np.array([((0, 1, 0), (0, 0, -1)), ((1, 0, 0), (0, 0, -1)), ((1, 0, 0), (0, -1, 0))][dominant], float)


def encode_luxels(light):
    light = np.maximum(light, 0) * 255
    exponent = np.frexp(light.max(axis=1))[1] - 8
    luxels = np.zeros(len(light), LUXEL)
    luxels["colour"] = np.minimum(np.rint(np.ldexp(light, -exponent[:, None])), 255)
    luxels["exponent"] = exponent
    return luxels.tobytes()


class Lightmap:
    """The luxel grid of one face. `axes` are in luxels per unit, and `size` counts the gaps between luxels."""

    def __init__(self, face):
        self.face = face
        luxel = face.surface.luxel
        while max(self._lay_out(luxel)) > _LARGEST:
            luxel *= 2

    def _lay_out(self, luxel):
        self.axes = world_axes(self.face.normal) / luxel
        coordinates = (self.face.polygon @ self.axes.T).round(6)
        self.mins = np.floor(coordinates.min(axis=0)).astype(int)
        self.size = np.ceil(coordinates.max(axis=0)).astype(int) - self.mins
        if self.face.displacement:
            corners = self.face.displacement.corners
            self.size = np.ceil(np.linalg.norm(corners[[3, 1]] - corners[0], axis=1) / luxel).astype(int)
        return self.size

    def bake(self, function):
        """One style's luxels. A bumped face has three more images after the flat one."""
        positions, normals = self._on_displacement() if self.face.displacement else self._on_plane()
        directions = [normals]
        if self.face.surface.surface_flags & SurfaceFlag.BUMP_LIGHT:
            down = polygons.unit(np.cross(normals, self.axes[0]))
            frame = np.stack([np.cross(down, normals), down, normals], axis=1)
            directions += [basis @ frame for basis in _BUMP_BASIS]
        return b"".join(encode_luxels(self._sample(function, positions, towards)) for towards in directions)

    def _sample(self, function, positions, normals):
        light = np.array(np.broadcast_to(function(positions, normals), positions.shape), float)
        lost = np.isnan(light).any(axis=1)
        if lost.any() and not self.face.displacement:
            light[lost] = function(polygons.pulled_inside(positions[lost], self.face.polygon, 1), normals[lost])
        return np.nan_to_num(light)

    def _on_plane(self):
        face = self.face
        v, u = np.indices(self.size[::-1] + 1).reshape(2, -1) + self.mins[::-1, None]
        targets = np.stack([u, v, np.full(len(u), face.normal @ face.polygon[0])])
        positions = np.linalg.solve(np.vstack([self.axes, face.normal]), targets).T
        normals = polygons.unit(face.surface.normals(positions)) if face.surface.normals else face.normal
        return positions, np.broadcast_to(normals, positions.shape)

    def _on_displacement(self):
        grid = self.face.displacement.positions
        normals = np.cross(np.gradient(grid, axis=1), np.gradient(grid, axis=0))
        rows, columns = (_stretch(len(grid), count) for count in self.size[::-1] + 1)
        positions, normals = (
            np.einsum("ri,cj,ijk->rck", rows, columns, values, optimize=True) for values in (grid, normals)
        )
        if self.face.surface.normals:
            normals = self.face.surface.normals(grid_on(self.face.displacement.corners, len(rows), len(columns)))
        return positions.reshape(-1, 3), polygons.unit(normals).reshape(-1, 3)


def _stretch(old, new):
    """The weights that interpolate `new` evenly spaced values from `old` ones."""
    return np.maximum(0, 1 - np.abs(np.linspace(0, old - 1, new)[:, None] - np.arange(old)))
