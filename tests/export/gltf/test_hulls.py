import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from levelport.export.gltf.hulls import find_boxes, triangulate
from support.levels import box_corners, hulls_of, wedge_corners

BOX = box_corners((1, 2, 3), (2, 4, 7))


def triangles_of(*shapes):
    triangles, starts = triangulate(hulls_of(*shapes))
    return np.split(triangles, starts[1:-1])


def prism(sides):
    angles = np.arange(sides) * 2 * np.pi / sides
    return np.array([(np.cos(angle), y, np.sin(angle)) for angle in angles for y in (0, 3)])


def test_hulls_are_closed_and_have_the_volume_that_qhull_finds():
    random = np.random.default_rng(1)
    lattice = np.indices((3, 3, 3)).reshape(3, -1).T
    shapes = [BOX, wedge_corners(), prism(5), prism(64), lattice, np.tile(BOX, (2, 1)), BOX * (100, 0.01, 100)]
    shapes += [random.normal(size=(count, 3)) for count in range(4, 40)]
    shapes += [Rotation.random(random_state=seed).apply(shape) + 300 for seed in range(5) for shape in shapes]
    shapes = [random.permutation(shape).astype(np.float32) for shape in shapes]
    for corners, triangles in zip(shapes, triangles_of(*shapes), strict=True):
        corners = corners.astype(float) - corners.mean(axis=0)
        assert np.linalg.det(corners[triangles]).sum() / 6 == pytest.approx(ConvexHull(corners).volume, rel=5e-3)
        edges = [(a, b) for x, y, z in triangles.tolist() for a, b in ((x, y), (y, z), (z, x))]
        assert sorted(set(edges)) == sorted((b, a) for a, b in edges)


def test_a_flat_hull_is_covered_once_and_a_line_gets_nothing():
    flat = np.array([(0, 1, 0), (1, 1, 1), (2, 1, 2), (2, 1, 0), (0, 1, 2), (1, 1, 0)], np.float32)
    line, square, point, box = triangles_of(flat[:3], flat, flat[:1], BOX)
    a, b, c = flat[square.T]
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 == 4
    assert (len(line), len(point), len(box)) == (0, 0, 12)


def test_only_whole_boxes_along_the_axes_are_boxes():
    dented, doubled = BOX.copy(), BOX.copy()
    dented[7, 0] -= 0.01
    doubled[7] = doubled[0]
    turned = Rotation.from_euler("y", 0.1).apply(BOX)
    hulls = hulls_of(BOX[::-1], wedge_corners(), dented, doubled, turned, BOX * (1, 0, 1), BOX + 300)
    assert find_boxes(hulls).tolist() == [True, False, False, False, False, False, True]
