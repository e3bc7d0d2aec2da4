"""Looking at a converted level the way a player would, in Source's own axes and units."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import map_coordinates
from scipy.optimize import linprog
from scipy.spatial import HalfspaceIntersection, KDTree

from levelport.level import IDENTITY, Material


def to_source(level, points):
    return source_directions(points) / level.space.metres_per_unit


def source_directions(vectors):
    return np.asarray(vectors, float)[..., [0, 2, 1]] * (1, -1, 1)


def world_transform(level, item):
    """Of an instance or a light."""
    return (IDENTITY if item.entity is None else level.entities[int(item.entity)].transform) @ item.transform


def light_direction(level, light):
    return source_directions(np.array(world_transform(level, light).basis) @ (0, 0, -1))


def placed_colliders(level):
    return [(instance, level.colliders[number]) for instance in level.instances for number in instance.colliders]


def placed_hulls(level, instance, collider):
    hulls, transform = collider.hulls, world_transform(level, instance)
    return [to_source(level, transform.apply(hulls.corners(hull))) for hull in range(len(hulls or ()))]


def gap(first, second):
    """How far the worst point of either set is from the other set."""
    return max(KDTree(first).query(second)[0].max(), KDTree(second).query(first)[0].max())


def scipy_corners(planes):
    """The corners of the solid behind rows of (normal, distance); None when it is thinner than 0.02."""
    halfspaces = np.asarray(planes, float) * (1, 1, 1, -1)
    ball = linprog((0, 0, 0, -1), np.insert(halfspaces[:, :3], 3, 1, axis=1), -halfspaces[:, 3], bounds=(None, None))
    if not ball.success or ball.x[3] < 0.01:
        return None
    return HalfspaceIntersection(halfspaces, ball.x[:3]).intersections


def sample(image, x, y):
    """Bilinear, with (0, 0) in the middle of the first texel."""
    return np.array([map_coordinates(image[..., c], [[y], [x]], order=1, mode="nearest")[0] for c in range(3)])


def page_light(page, uv):
    texels = np.frombuffer(page.mips[0], "<u4").reshape(page.height, page.width)
    x, y = np.asarray(uv, float) * (page.width, page.height) - 0.5
    left, top = max(int(x), 0), max(int(y), 0)
    near = texels[top : top + 2, left : left + 2, None].astype(np.int64)
    return sample((near >> (0, 9, 18) & 511) * 2.0 ** ((near >> 27) - 24), x - left, y - top)


class Hit(NamedTuple):
    material: Material
    front: np.ndarray
    """From the triangle's winding."""
    normal: np.ndarray
    uv: np.ndarray
    light: np.ndarray | None
    blend: float


class Probe:
    """The triangles of some instances: where they are in the world, or with `placed=False` as they are stored."""

    def __init__(self, level, instances=None, *, placed=True):
        self.level, self._sources, corners = level, [], [np.zeros((0, 3, 3))]
        for instance in level.instances if instances is None else instances:
            if instance.mesh is not None:
                mesh = level.meshes[instance.mesh]
                transform = world_transform(level, instance) if placed else IDENTITY
                corners.append(to_source(level, transform.apply(mesh.positions))[mesh.triangles])
                for surface in mesh.surfaces:
                    rows = mesh.triangles[surface.first_triangle :][: surface.triangle_count]
                    self._sources += [(mesh, surface, transform, row) for row in rows]
        self.corners = np.concatenate(corners)
        self.area_vectors = np.cross(*(self.corners[:, 1:] - self.corners[:, :1]).transpose(1, 0, 2)) / 2
        self._low, self._high = self.corners.min(axis=1).T - 0.1, self.corners.max(axis=1).T + 0.1

    def at(self, point):
        """What is drawn at a point. There can be several things, or none."""
        point, hits = np.asarray(point, float), []
        for index in np.flatnonzero(((self._low <= point[:, None]) & (point[:, None] <= self._high)).all(axis=0)):
            (a, b, c), area = self.corners[index], np.linalg.norm(self.area_vectors[index])
            if area > 1e-3:
                front = self.area_vectors[index] / area
                u, v, height = np.linalg.solve(np.transpose([b - a, c - a, front]), point - a)
                if min(u, v, 1 - u - v) > -1e-4 and abs(height) < 0.1:
                    hits.append(self._hit(*self._sources[index], np.array([1 - u - v, u, v]), front))
        return hits

    def _hit(self, mesh, surface, transform, vertices, weights, front):
        light = None
        if surface.lightmap is not None:
            light = page_light(self.level.lightmaps[surface.lightmap], weights @ mesh.lightmap_uvs[vertices])
        normal = source_directions(np.array(transform.basis) @ (weights @ mesh.normals[vertices]))
        blend = 0 if mesh.colours is None else weights @ mesh.colours[vertices, 3]
        return Hit(self.level.materials[surface.material], front, normal, weights @ mesh.uvs[vertices], light, blend)
