"""What the parameters and proxies of materials become."""

import numpy as np
import pytest

from levelport.core.images import Image
from levelport.core.ledger import Origin
from levelport.formats.source.lumps import SurfaceFlag
from levelport.formats.source.vtf import write_vtf
from levelport.level import Blend
from support.vbsp import MapBuilder
from support.vbsp.probing import Probe

QUAD = [(0, 0, 0), (0, 128, 0), (64, 128, 0), (64, 0, 0)]
FRAMES = [Image.from_rgba(np.full((4, 4, 4), (value, 0, 0, 255), np.uint8)) for value in (10, 20, 30)]
SCROLL = "TextureScroll { textureScrollVar $BaseTextureTransform textureScrollRate $rate textureScrollAngle 90 }"
RAMP = """LinearRamp { rate .5 resultVar "$at[0]" }
          TextureTransform { translateVar $at scaleVar $size resultVar $basetexturetransform }"""


@pytest.fixture
def shade(load):
    def shaded(parameters, shader="LightmappedGeneric", **surface):
        b = MapBuilder()
        b.face(QUAD, "wall", **surface)
        b.pack("materials/wall.vmt", f"{shader} {{ {parameters} $basetexture art }}")
        for name in ("art", "other"):
            b.pack(f"materials/{name}.vtf", write_vtf(FRAMES))
        level = load(b)
        return level, level.materials[0]

    return shaded


@pytest.mark.parametrize(
    ("parameters", "fields"),
    [
        ("$bumpmap other", {"normal_texture": 1}),
        ("$bumpmap other $ssbump 1", {"normal_texture": None}),
        ("$bumpmap absent", {"normal_texture": None, "found": True}),
        ("$selfillum 1 $selfillumtint [1 0 0]", {"glow": (1, 0, 0), "glow_texture": 0, "glow_mask": 0}),
        ("$selfillum 1 $alphatest 1", {"blend": Blend.OPAQUE}),
        ("$color {255 255 0} $color2 [0 1 1]", {"colour": (0, 1, 0)}),
        ("$basetexture2 other $layertint2 [1 0 0]", {"second_texture": 0, "texture": 1, "second_colour": (1, 0, 0)}),
        ("$envmap env_cubemap $envmaptint [.5 .5 .5]", {"shine": 0.5}),
        ("$envmap env_cubemap $basealphaenvmapmask 1", {"shine": 0.25}),
        ("$decal 1", {"decal_order": 0, "shine": 0}),
        ("$no_draw 1", {"opacity": 0}),
        (f"$rate 2 Proxies {{ {SCROLL} }}", {"uv_speed": (0, 2)}),
        (f"$size [2 1] Proxies {{ {RAMP} }}", {"uv_speed": (0.5, 0), "uv_transform": ((2, 0, -0.5), (0, 1, 0))}),
        ("$basetexture absent $additive 1", {"found": False, "blend": Blend.ADD}),
    ],
)
def test_parameters(shade, parameters, fields):
    _, material = shade(parameters)
    assert {name: getattr(material, name) for name in fields} == fields


def test_a_transform_scales_and_turns_about_its_centre_and_then_shifts(shade):
    _, material = shade('$basetexturetransform "Center .5 .5 scale 2 4 rotate 90 translate .25 0"')
    assert np.array(material.uv_transform) @ (1.5, 0.5, 1) == pytest.approx([0.75, 2.5])


@pytest.mark.parametrize(
    ("parameters", "reds", "rate"),
    [
        ("Proxies { AnimatedTexture { animatedTextureVar $basetexture animatedTextureFrameRate 5 } }", [10, 20, 30], 5),
        ("Proxies { AnimatedTexture { animatedTextureVar $bumpmap } } $frame 1", [20], 0),
    ],
)
def test_frames(shade, parameters, reds, rate):
    level, material = shade(parameters)
    assert [level.textures[index].image.rgba()[0, 0, 0] for index in material.frames or [material.texture]] == reds
    assert (material.frame_rate, level.ledger["textures"].read) == (rate, 1)


def test_a_mask_of_self_illumination_becomes_alpha(shade):
    level, material = shade("$selfillum 1 $selfillummask other $translucent 1")
    assert (level.textures[material.glow_mask].image.rgba()[0, 0, 3], material.blend) == (10, Blend.ALPHA)


def test_refraction_is_nearly_clear(shade):
    _, material = shade("$refracttint [0 1 0]", "Refract")
    assert (material.colour, material.blend, material.texture, material.found) == ((0, 1, 0), Blend.ALPHA, None, True)


def test_the_report_says_what_answered(shade):
    assets = shade("$bumpmap absent")[0].ledger.assets
    origins = [
        assets["materials"]["wall"].origin,
        assets["textures"]["art"].origin,
        assets["textures"]["absent"].origin,
    ]
    assert origins == [Origin.PACKED, Origin.PACKED, Origin.MISSING]


def test_water_is_one_surface_with_two_sides(load):
    b = MapBuilder()
    b.face(QUAD, "water", flags=SurfaceFlag.WARP)
    for half in ([0, 2, 1], [0, 3, 2]):
        b.face(np.array(QUAD)[half], "beneath", flags=SurfaceFlag.WARP)
    b.face(np.add(QUAD, 99)[::-1], "lone", flags=SurfaceFlag.WARP)
    level = load(b)
    (hit,) = Probe(level).at((20, 70, 0))
    assert (hit.material.name, hit.material.is_water, hit.material.two_sided) == ("water", True, True)
    assert level.ledger["faces"].omitted == {"the underside of water": 2}
