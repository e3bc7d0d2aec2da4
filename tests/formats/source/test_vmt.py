import pytest
from srctools import Keyvalues

from levelport.core.errors import FormatError
from levelport.core.text import decode_document
from levelport.formats.source.vmt import Vmt, read_material
from support.judges import corpus_files
from support.vbsp import packed_files


def read(text, **others):
    files = {f"materials/{name}.vmt": body.encode() for name, body in {"brick/wall": text, **others}.items()}
    return read_material("BRICK\\Wall", files.get)


def test_a_plain_material():
    material = read('"LightmappedGeneric" { $BaseTexture a %CompileWater 1 $basetexture b Proxies { Sine { x 1 } } }')
    assert material == Vmt(
        "lightmappedgeneric", {"$basetexture": "a", "%compilewater": "1"}, None, (("sine", {"x": "1"}),)
    )


def test_a_missing_material():
    assert read_material("brick/wall", {}.get) is None


def test_a_name_may_carry_its_extension():
    assert read_material("water/deep.VMT", {"materials/water/deep.vmt": b"Water {}"}.get).shader == "water"


def test_patches_of_patches():
    material = read(
        r'patch { include "Materials\Middle.vmt" replace { $a outer $b outer $absent outer } }',
        middle='Patch { include "materials/base.vmt" insert { $b middle $c middle $d middle $D again } }',
        base="Water { $a base $c base $e base }",
    )
    assert material == Vmt("water", {"$a": "outer", "$b": "outer", "$c": "middle", "$d": "middle", "$e": "base"})


def test_a_patch_reaches_into_fallback_blocks():
    material = read(
        "patch { include materials/base.vmt replace { Water_DX9 { $envmap baked } } }",
        base="Water { water_dx9 { $envmap env_cubemap $fog 1 } }",
    )
    assert material.parameters == {"$envmap": "baked", "$fog": "1"}


def test_a_patch_without_its_base_keeps_what_it_sets():
    material = read("patch { include materials/Gone.vmt insert { $a 1 } replace { $b 2 } }")
    assert material == Vmt("", {"$a": "1", "$b": "2"}, "materials/gone.vmt")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a material"),
        ("patch { }", "does not name"),
        ("patch { include materials/brick/wall.vmt }", "circle"),
        ("patch { include materials/loop.vmt }", "circle"),
        ("patch { include materials/0.vmt }", "patches of patches"),
    ],
)
def test_refusals(text, cause):
    chain = {str(at): f"patch {{ include materials/{at + 1}.vmt }}" for at in range(20)}
    with pytest.raises(FormatError, match=f"materials/brick/wall.vmt: .*{cause}"):
        read(text, loop="patch { include materials/brick/wall.vmt }", **chain)


@pytest.mark.parametrize(
    ("condition", "applies"),
    [(name, True) for name in (">=DX90", ">=dx90_20b", "hdr", "srgb", "GPU>=2", "!360", "!lowfill")]
    + [(name, False) for name in ("<dx90", "<dx90_20b", "ldr", "gpu<1", "360", "!srgb", "proxies")],
)
def test_conditions_are_those_of_a_modern_pc(condition, applies):
    material = read(f'Water {{ $a plain $b plain "{condition}?$a" special "{condition}" {{ $b special }} }}')
    assert material.parameters == dict.fromkeys(["$a", "$b"], "special" if applies else "plain")


def test_the_best_shader_block_wins():
    material = read("Sky { $a 0 Sky_DX8 { $a 8 $b 8 } Sky_DX9 { $a 9 $b 9 } Sky_HDR_DX9 { $a hdr } }")
    assert material.parameters == {"$a": "hdr", "$b": "9"}


@pytest.mark.parametrize(
    ("value", "flag", "number", "colour"),
    [
        ("1", True, 1, (1, 1, 1)),
        (".5", False, 0.5, (0.5, 0.5, 0.5)),
        ("[2 .5 0]", True, 2, (2, 0.5, 0)),
        ("{ 0 51 255 9 }", False, 0, (0, 0.2, 1)),
        ("[1 1]", True, 1, (1, 1, 0)),
        ("nan", False, 7, None),
    ],
)
def test_typed_values(value, flag, number, colour):
    material = Vmt("water", {"$a": value})
    assert (material.flag("$A"), material.number("$A", 7), material.colour("$A")) == (flag, number, colour)


@pytest.mark.parametrize("value", ["Brick/Wall", "\\brick\\wall.VTF", "/materials/brick//wall.tga", " brick/wall "])
def test_texture_paths(value):
    assert Vmt("water", {"$a": value}).texture("$a") == "materials/brick/wall.vtf"


@pytest.mark.parametrize("parameters", [{}, {"$a": ""}, {"$a": "env_cubemap"}, {"$a": "_rt_WaterReflection"}])
def test_values_that_name_no_file(parameters):
    assert Vmt("water", parameters).texture("$a") is None


@pytest.mark.parametrize("path", corpus_files("source/maps/de_office_h2*") + corpus_files("source/maps/rock*"))
def test_packed_materials_agree_with_srctools(path):
    files = packed_files(path)
    names = [name for name in files if name.startswith("materials/") and name.endswith(".vmt")]
    assert names
    for name in names:
        material = read_material(name.removeprefix("materials/"), files.get)
        (root,) = Keyvalues.parse(decode_document(files[name]), allow_escapes=False)
        if root.name != "patch":
            assert material.shader == root.name
            assert material.parameters["$basetexture"] == root["$basetexture"]
        elif material.missing_include:
            assert material.missing_include not in files
            assert all(material.parameters[pair.name] == pair.value for pair in root.find_children("insert"))
