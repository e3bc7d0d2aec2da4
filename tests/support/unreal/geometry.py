"""Polygons, and the bytes of the `Polys` and the `Model` that hold them."""

import struct
from dataclasses import dataclass, replace

import numpy as np

from support.unreal.container import POSTAL_2, Lazy
from support.unreal.values import compact, counted, floats, ints, rows


@dataclass
class Polygon:
    """`cross(v1 - v0, v2 - v0)` points to its front. By default a texel is a unit, along its first edge."""

    vertices: list
    material: int = 0
    flags: int = 0
    item: str = "None"
    link: int = -1
    origin: tuple | None = None
    texture_u: tuple | None = None
    texture_v: tuple | None = None
    pan: tuple = (0, 0)
    light_map_scale: float = 32.0
    actor: int = 0

    def axes(self):
        """Origin, normal, texture U and texture V."""
        a, b, c = np.array(self.vertices[:3], float)
        normal, u = (v / np.linalg.norm(v) for v in (np.cross(b - a, c - a), b - a))
        return self.origin or a, normal, self.texture_u or u, self.texture_v or np.cross(normal, u)

    def plane(self):
        normal = self.axes()[1]
        return floats(*normal, normal @ self.vertices[0])

    def flipped(self):
        origin, _, u, v = map(tuple, self.axes())
        return replace(self, vertices=self.vertices[::-1], origin=origin, texture_u=u, texture_v=v)


def box(low, high, material=0, **settings):
    """Six polygons that face out: -X, +X, -Y, +Y, -Z, +Z."""
    faces = (0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)
    corners = [tuple((low, high)[n >> axis & 1][axis] for axis in range(3)) for n in range(8)]
    return [Polygon([corners[n] for n in face], material, **settings) for face in faces]


def bounds(points):
    """A box and a sphere."""
    points = np.array(points, float).reshape(-1, 3) if len(points) else np.zeros((1, 3))
    low, high = points.min(axis=0), points.max(axis=0)
    return floats(*low, *high) + b"\1" + floats(*(low + high) / 2, np.linalg.norm(high - low) / 2)


def polys_data(package, polygons):
    data = ints(len(polygons), len(polygons))
    for number, polygon in enumerate(polygons):
        data += compact(len(polygon.vertices)) + np.array([*polygon.axes(), *polygon.vertices], "<f4").tobytes()
        data += struct.pack("<I", polygon.flags) + compact(polygon.actor, polygon.material)
        data += package.name(polygon.item) + compact(polygon.link, number)
        data += struct.pack("<2h", *polygon.pan) if package.is_ue1 else floats(polygon.light_map_scale)
    return data


def model_data(package, polygons, polys, zones=(), light_map=None, spheres=None):
    """A node and a surf for each polygon, each node in front of the last: the true tree of a convex room.

    `zones` are actors, or 0; every polygon faces the last. `light_map` is `(format, side, texels)`, and the whole
    of it is stretched over each polygon.
    """
    is_postal = (package.version, package.licensee) == POSTAL_2
    mask = ints(32) + bytes(32) if is_postal else bytes(8)
    if spheres is None:
        spheres = 0 if package.is_ue1 else 1 if package.version >= 126 and package.licensee == 29 else 2
    points = [vertex for polygon in polygons for vertex in polygon.vertices]
    nodes, surfs, first = [], [], 0
    for n, polygon in enumerate(polygons):
        front = n + 1 if n + 1 < len(polygons) else -1
        node = polygon.plane() + mask + b"\0" + compact(first, n, -1, front, -1, -1, -1) + bytes(16 * spheres)
        node += bytes([0, max(0, len(zones) - 1), len(polygon.vertices)]) + ints(-1, -1)
        nodes.append(node if package.is_ue1 else node + ints(n, 0, n if light_map else -1))
        surfs.append(_surf(package, polygon, n, len(points) + n))
        first += len(polygon.vertices)
    data = bounds(points) + counted(floats(*axis) for polygon in polygons for axis in polygon.axes()[1:])
    data += counted(floats(*point) for point in points + [polygon.axes()[0] for polygon in polygons])
    data += counted(nodes) + counted(surfs) + counted(compact(n, -1) for n in range(len(points))) + ints(0, len(zones))
    data += b"".join(compact(zone) + 2 * mask + (b"" if package.is_ue1 else floats(0)) for zone in zones)
    data += compact(polys) + (compact(0, 0) if package.is_ue1 else b"") + compact(0, 0, 0, 0) + ints(0, 0)
    return [data] if package.is_ue1 else [data, *_rendering(polygons, light_map)]


def _surf(package, polygon, number, base):
    surf = compact(polygon.material) + struct.pack("<I", polygon.flags)
    surf += compact(base, 3 * number, 3 * number + 1, 3 * number + 2)
    if package.is_ue1:
        return surf + compact(-1, number) + struct.pack("<2h", *polygon.pan) + compact(polygon.actor)
    return surf + compact(number, polygon.actor) + polygon.plane() + floats(polygon.light_map_scale)


def _rendering(polygons, light_map):
    sections = []
    for polygon in polygons:
        origin, normal, *axes = polygon.axes()
        uvs = (np.array(polygon.vertices) - origin) @ np.transpose(axes)
        spread = (uvs - uvs.min(axis=0)) / np.maximum(np.ptp(uvs, axis=0), 1e-9)
        vertices = np.hstack([polygon.vertices, uvs / 128, spread, np.tile(normal, (len(uvs), 1))]).astype("<f4")
        sections.append(
            rows(vertices)
            + ints(0)
            + compact(polygon.material)
            + struct.pack("<iIi", 1, polygon.flags, 0 if light_map else -1)
        )
    if not light_map:
        return [counted(sections), compact(0, 0)]
    pixel_format, side, texels = light_map
    shadow = counted([compact(0) + counted([b"\xff"]) + bytes(28)])
    maps = [
        compact(0, n, 0, 0, 0, side, side) + bytes(100) + shadow + compact(0) + ints(0) for n in range(len(polygons))
    ]
    head = compact(1, 0) + counted(map(ints, range(len(polygons)))) + bytes(12)
    mips = Lazy(compact(len(texels)) + texels), Lazy(compact(0))
    return [counted(sections), counted(maps), head, *mips, bytes([pixel_format]) + ints(side, side, 0)]
