"""What a game learns of the light and the wind in a level's air."""

import numpy as np
import pytest

from levelport.level import AmbientField, Environment
from support.levels import bare_level

ASKING = """
    level.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(5, 6, 7))
    var light := func(row: Array) -> Color:
        var point := level.to_global(Vector3(row[0], row[1], row[2]))
        var facing := level.basis * Vector3(row[3], row[4], row[5])
        return level.get_node("AmbientLight").light_at(point, facing).srgb_to_linear()
"""


def test_the_light_is_a_blend_of_the_nearest_points(ask):
    random = np.random.default_rng(5)
    positions = random.normal(size=(3001, 3)) * random.choice([1, 40], (3001, 1))
    cubes, points = (
        random.uniform(0, 2, (3001, 6, 3)),
        random.normal(size=(60, 3)) * random.choice([1, 30, 99], (60, 1)),
    )
    points[0] = positions[17]
    distances = np.linalg.norm(points[:, None] - positions, axis=2) + 1e-9
    weights = np.maximum(1 / distances - 1 / np.sort(distances)[:, 4:5], 0) ** 2
    expected = weights @ cubes[:, 2] / weights.sum(axis=1, keepdims=True)
    rows = [[*point, 0, 1, 0] for point in points.tolist()]
    found = ask(bare_level(ambient_field=AmbientField(positions, cubes)), f"{ASKING}    return {rows}.map(light)")
    np.testing.assert_allclose(np.array(found)[:, :3], expected, atol=0.01)


def test_a_facing_mixes_the_sides_and_a_point_that_is_nowhere_is_left_out(ask):
    cubes = np.arange(1.0, 7.0)[None, :, None] * np.ones((2, 6, 3))
    field = AmbientField(np.array([(np.nan, 0, 0), (1, 2, 3)]), cubes * [[[9]], [[1]]])
    rows = [[0, 0, 0, *facing] for facing in ((1, 0, 0), (-2, 0, 0), (0, -1, 0), (0, 0, 1), (0, 1, -1), (0, 0, 0))]
    level = bare_level(ambient_field=field, environment=Environment(wind=(1.0, 0.0, -2.0)))
    found, wind = ask(level, f'{ASKING}    return [{rows}.map(light), level.get_meta("levelport").wind]')
    assert [colour[0] for colour in found] == pytest.approx([1, 2, 4, 5, 4.5, 3.5], abs=0.001)
    assert wind == [1, 0, -2]
