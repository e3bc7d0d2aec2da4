"""Real maps against the editor's files that they were compiled from, read by srctools and shaped by SciPy."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from srctools import Keyvalues
from srctools.vmf import VMF

import levelport
from support.vbsp.probing import Probe, gap, scipy_corners, to_source

TOLERANCE = 0.1
# Map, brushes, displacements.
SAME_REVISION = [
    ("mp_lobby.bsp", 6, 0),
    ("test_physcollide.bsp", 9, 0),
    ("test_displacement_decompile.bsp", 6, 3),
    ("surf_tutorial_b2.bsp", 449, 0),
    ("mp_coop_p32lobby.zip", 195, 0),
    ("testmap.bsp", 72, 4),  # three more solids are hidden in the editor, so they were not compiled
]


def read(corpus, name):
    text = (corpus / "source" / "vmf" / name).with_suffix(".vmf").read_text("latin-1")
    vmf = VMF.parse(Keyvalues.parse(text, allow_escapes=False))
    owners = [vmf.spawn, *(entity for entity in vmf.entities if not entity.hidden)]
    solids = [solid for owner in owners for solid in owner.solids if not solid.hidden]
    return levelport.load(corpus / "source" / "maps" / name), solids


def plane(side):
    a, b, c = np.array([tuple(point) for point in side.planes])
    normal = np.cross(a - b, c - b)
    return np.append(normal, normal @ a) / np.linalg.norm(normal)


def corners(solid):
    return scipy_corners([plane(side) for side in solid.sides])


def is_terrain(solid):
    return any(side.is_disp for side in solid.sides)


def our_brushes(level):
    for index, entity in enumerate(level.brushes.entities):
        points = level.brushes.hulls.corners(index)
        yield to_source(level, points if entity < 0 else points + level.entities[entity].transform.origin)


def grid(solid, side):
    """The vertices of a displacement, row by row."""
    normal, distance = np.split(plane(side), [3])
    points = corners(solid)
    points = points[np.abs(points @ normal - distance) < 0.01]
    quad = points[np.unique(points.round(2), axis=0, return_index=True)[1]]
    spokes = quad - quad.mean(axis=0)
    start = spokes[np.linalg.norm(quad - tuple(side.disp_pos), axis=1).argmin()]
    clockwise = np.arctan2(np.cross(spokes, start) @ normal, spokes @ start)
    a, b, c, d = quad[np.argsort((clockwise + 1e-6) % (2 * np.pi))]
    size = side.disp_size
    flat = np.linspace(np.linspace(a, b, size), np.linspace(d, c, size), size, axis=1).reshape(-1, 3)
    vertices = [side[x, y] for y in range(size) for x in range(size)]
    offsets = [tuple(vertex.normal * vertex.distance + vertex.offset) for vertex in vertices]
    return flat + offsets + normal * side.disp_elevation


@pytest.mark.parametrize(("name", "count"), [(name, count) for name, count, _ in SAME_REVISION])
def test_brush_corners(corpus, name, count):
    """Each brush is paired with a solid of its own, and each corner of either has to be near one of the other."""
    level, solids = read(corpus, name)
    ours, theirs = list(our_brushes(level)), [corners(solid) for solid in solids if not is_terrain(solid)]
    assert len(ours) == len(theirs) == count
    boxes = [[np.append(points.min(axis=0), points.max(axis=0)) for points in each] for each in (ours, theirs)]
    costs = cdist(*boxes) + 1000
    for row, column in zip(*np.nonzero(costs < 1001), strict=True):
        costs[row, column] = gap(ours[row], theirs[column])
    rows, columns = linear_sum_assignment(costs)
    assert costs[rows, columns].max() < TOLERANCE


@pytest.mark.parametrize(("name", "count"), [(name, count) for name, _, count in SAME_REVISION if count])
def test_displacement_vertices(corpus, name, count):
    level, solids = read(corpus, name)
    sides = [(solid, side) for solid in solids for side in solid.sides if side.is_disp]
    assert len(sides) == level.ledger["displacements"].converted == count
    terrain = np.concatenate([collider.triangles for collider in level.colliders if collider.triangles is not None])
    assert gap(to_source(level, terrain).reshape(-1, 3), np.concatenate([grid(*side) for side in sides])) < TOLERANCE

    probe = Probe(level)
    for solid, side in sides:
        if not side.mat.lower().startswith("tools/"):
            alphas = [side[x, y].alpha for y in range(side.disp_size) for x in range(side.disp_size)]
            for point, alpha in zip(grid(solid, side), alphas, strict=True):
                assert any(abs(hit.blend - alpha) < 1 for hit in probe.at(point)), point
