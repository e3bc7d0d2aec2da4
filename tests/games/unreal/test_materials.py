"""From graphs of material objects to the level's materials."""

import numpy as np
import pytest

from levelport.level import Blend
from support.unreal import UT99, Byte, PackageBuilder, Struct, box, color, levels, rotator

GREY = np.full((4, 8, 4), 128)


@pytest.fixture
def b():
    return PackageBuilder()


@pytest.fixture
def show(load, b):
    """The level's material for a material object, and a way to name its textures."""

    def shown(material, **packages):
        b.actor("StaticMeshActor", StaticMesh=b.cube_mesh(None, material=material))
        level = load(b, **packages)
        names = {None: None} | {n: texture.name.rpartition(".")[2] for n, texture in enumerate(level.textures)}
        return level.materials[level.meshes[-1].surfaces[0].material], names

    return shown


@pytest.mark.parametrize(
    ("flags", "blend"), [({}, Blend.OPAQUE), ({"bMasked": True}, Blend.MASK), ({"bAlphaTexture": True}, Blend.ALPHA)]
)
def test_a_texture_blends_by_its_flags(b, show, flags, blend):
    material, names = show(b.texture("A", GREY, bTwoSided=True, **flags))
    assert (material.blend, material.two_sided, material.found, names[material.texture]) == (blend, True, True, "A")


@pytest.mark.parametrize(
    ("class_name", "key", "source", "blends"),
    [
        ("Shader", "OutputBlending", "Diffuse", "opaque mask multiply add alpha add alpha"),
        ("FinalBlend", "FrameBufferBlending", "Material", "opaque multiply alpha alpha add alpha add alpha"),
    ],
)
def test_each_way_to_blend(b, show, class_name, key, source, blends):
    texture = b.texture("A", GREY)
    for number, blend in enumerate(blends.split()):
        material, _ = show(b.add(class_name, TwoSided=True, **{key: Byte(number), source: texture}))
        assert material.blend == blend
    assert material.opacity < 1  # darkening, and invisible


@pytest.mark.parametrize(("masked", "blend"), [(False, Blend.ALPHA), (True, Blend.MASK)])
def test_a_shaders_opacity(b, show, masked, blend):
    material, names = show(b.add("Shader", Diffuse=b.texture("A", GREY), Opacity=b.texture("B", GREY, bMasked=masked)))
    assert (material.blend, names[material.texture], names[material.opacity_texture]) == (blend, "A", "B")


def test_self_illumination_glows_through_a_mask_and_else_replaces_the_colour(b, show):
    parts = {"Diffuse": b.texture("A", GREY), "SelfIllumination": b.texture("B", GREY)}
    material, names = show(b.add("Shader", **parts))
    assert (names[material.texture], material.unlit) == ("B", True)
    material, names = show(b.add("Shader", SelfIlluminationMask=b.texture("C", GREY), **parts))
    assert [names[n] for n in (material.texture, material.glow_texture, material.glow_mask)] == ["A", "B", "C"]
    assert (material.glow, material.unlit) == ((1, 1, 1), False)


def test_an_alpha_test_is_a_mask(b, show):
    material, _ = show(b.add("FinalBlend", Material=b.texture("A", GREY), AlphaTest=True, AlphaRef=Byte(51)))
    assert (material.blend, material.mask_threshold) == (Blend.MASK, 0.2)


@pytest.mark.parametrize(("operation", "shown"), [(0, "A"), (1, "B"), (7, "C")])
def test_a_combiner_chooses(b, show, operation, shown):
    parts = {key: b.texture(name, GREY) for key, name in (("Material1", "A"), ("Material2", "B"), ("Mask", "C"))}
    material, names = show(b.add("Combiner", CombineOperation=Byte(operation), **parts))
    assert names[material.texture] == shown


def test_a_combiner_keeps_the_picture_and_is_tinted_by_the_detail(b, show):
    detail = b.add("TexScaler", Material=b.texture("Detail", GREY), UScale=0.1, VScale=0.1)
    parts = {"Material1": detail, "Material2": b.texture("A", GREY), "CombineOperation": Byte(2)}
    material, names = show(b.add("Combiner", Modulate2X=True, **parts))
    assert names[material.texture] == "A"
    assert material.colour == pytest.approx((1, 1, 1), abs=0.02)  # mid grey, doubled


def test_a_mask_does_not_pass_for_a_picture_that_is_missing(b, show):
    parts = {"Material1": b.texture("DoorMask", GREY), "Material2": b.imported("Texture", "Absent.Door")}
    material, _ = show(b.add("Combiner", CombineOperation=Byte(2), **parts))
    assert (material.found, material.texture) == (False, None)


def test_scale_and_pan_are_applied_from_the_outside_in(b, show):
    scaled = b.add("TexScaler", Material=b.texture("A", GREY), UScale=2.0, VScale=0.5, UOffset=2.0)
    material, _ = show(b.add("TexPanner", Material=scaled, PanRate=0.5, PanDirection=rotator(yaw=16384)))
    assert material.uv_transform == ((0.5, 0, 0.25), (0, 2, 0))
    assert material.uv_speed == (0, 1)


def test_a_fixed_rotation_turns_about_its_offset(b, show):
    turned = b.add("TexRotator", Material=b.texture("A", GREY), Rotation=rotator(yaw=32768), UOffset=4.0, VOffset=2.0)
    assert np.allclose(show(turned)[0].uv_transform, [(-1, 0, 1), (0, -1, 1)])


@pytest.mark.parametrize("class_name", ["TexOscillator", "TexCoordSource", "MaterialSwitch", "MyMod.Wobbler"])
def test_other_modifiers_show_what_they_modify(b, show, class_name):
    material, names = show(b.add(class_name, Material=b.texture("A", GREY)))
    assert (names[material.texture], material.found) == ("A", True)


def test_switches_sequences_and_scripted_textures_show_one_picture(b, show):
    first, second = b.texture("A", GREY), b.texture("B", GREY)
    for source in (
        b.add("MaterialSwitch", Materials=[first, second], Current=1),
        b.add("MaterialSequence", SequenceItems=[Struct("MaterialSequenceItem", Material=m) for m in (second, first)]),
        b.add("ScriptedTexture", USize=8, FallbackMaterial=second),
    ):
        material, names = show(source)
        assert names[material.texture] == "B"


def test_colours(b, show):
    red = color(255, 0, 0, 51)
    assert show(b.add("ConstantColor", Color=red))[0].colour == (1, 0, 0)
    assert show(b.add("FadeColor", Color1=red))[0].colour == (1, 0, 0)
    assert show(b.add("VertexColor"))[0].found
    tinted, _ = show(b.add("ColorModifier", Material=b.texture("A", GREY), Color=red))
    assert (tinted.colour, tinted.opacity, tinted.blend, tinted.two_sided) == ((1, 0, 0), 0.2, Blend.ALPHA, True)
    faded, _ = show(b.add("OpacityModifier", Material=b.texture("B", GREY), Opacity=b.add("ConstantColor", Color=red)))
    assert (faded.colour, faded.opacity, faded.blend) == ((1, 1, 1), 0.2, Blend.ALPHA)


def test_a_reflection_is_its_average_colour(b, show):
    cube = b.raw_texture("Cube", 5, 8, 4, [], "Cubemap", Faces={0: b.texture("A", GREY)})
    material, _ = show(b.add("TexEnvMap", Material=cube))
    assert material.texture is None
    assert material.colour == pytest.approx((0.216,) * 3, abs=0.001)


def test_cycles_and_endless_chains_get_a_stand_in(b, show):
    loop = b.add("TexPanner")
    b.set(loop, Material=b.add("Shader", Diffuse=loop))
    assert not show(loop)[0].found
    chain = b.texture("A", GREY)
    for link in range(600):
        chain = b.add("TexPanner", f"Link{link}", Material=chain)
    assert not show(chain)[0].found


def test_a_graph_crosses_packages_and_a_missing_window_stays_see_through(b, show):
    shaders, pictures = PackageBuilder(), PackageBuilder()
    pictures.texture("Walls.A", GREY)
    shaders.add("FinalBlend", "Glass", Material=shaders.imported("Texture", "Art.Walls.A"), FrameBufferBlending=Byte(2))
    glass = b.imported("FinalBlend", "Fx.Glass")
    material, _ = show(glass, Fx_utx=shaders)
    assert (material.found, material.blend) == (False, Blend.ALPHA)
    assert material.opacity < 0.5
    material, names = show(glass, Art_utx=pictures)
    assert (material.name, material.found, names[material.texture]) == ("Fx.Glass", True, "A")


def test_a_damaged_texture_costs_only_itself(b, load):
    sections = [(b.raw_texture("Bad", 3, 8, 8, [b"short"]), [(0, 1, 2)]), (b.texture("A", GREY), [(0, 1, 2)])]
    b.actor("StaticMeshActor", StaticMesh=b.static_mesh("M", np.eye(3), sections))
    level = load(b)
    assert [material.found for material in level.materials] == [False, True]
    assert [note.subject for note in levels.notes(level, "bad-texture")] == ["map.Bad"]


@pytest.mark.parametrize(("flags", "blend"), [(0, "opaque"), (2, "mask"), (4, "add"), (0x40, "multiply")])
def test_in_ue1_the_surface_says_how_it_blends(load, flags, blend):
    b = PackageBuilder(*UT99)
    b.world(box((0, 0, 0), (64, 64, 64), b.texture("A", GREY), flags=flags | 0x400300))
    (material,) = load(b).materials
    assert (material.blend, material.two_sided, material.unlit) == (blend, True, True)
    assert material.uv_speed[0] > material.uv_speed[1] == 0
