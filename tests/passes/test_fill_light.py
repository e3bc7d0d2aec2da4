import numpy as np

from levelport.level import Light, LightKind
from levelport.passes.fill_light import add_fill_light
from support.levels import bare_level, lightmap_page


def test_a_level_with_baked_light_is_left_alone():
    level = bare_level(lightmaps=[lightmap_page()])
    assert add_fill_light(level) is level


def test_an_unlit_level_shows_every_side_of_a_box_and_its_edges():
    original = bare_level(lights=[Light(LightKind.POINT, (1, 1, 1), 900.0)])
    level = add_fill_light(original)
    sides = np.concatenate([np.eye(3), -np.eye(3)])
    light = np.full(6, level.environment.ambient[0])
    for lamp in (lamp for lamp in level.lights if lamp.enabled):
        light += lamp.energy * (sides @ np.array(lamp.transform.basis)[:, 2]).clip(0)
    assert 0.25 < light.min() < light.max() < 1
    assert all(abs(light[a] - light[b]) > 0.02 for a in range(6) for b in range(a) if a - b != 3)
    assert [note.code for note in level.ledger.notes] == ["unlit"]
    assert (original.ledger.notes, original.lights[0].enabled) == ([], True)
