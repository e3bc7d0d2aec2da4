import math
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from levelport.formats.unreal import Kind, Object, Property, Reference
from levelport.formats.unreal.actors import Actor, ActorList, read_actors
from levelport.formats.unreal.schema import builtin_schema
from levelport.formats.unreal.t3d import export_t3d, read_t3d, write_t3d
from levelport.formats.unreal.t3d.numbers import float_text
from support.unreal import UT99, Byte, Name, PackageBuilder, Raw, Struct, box, color, rotator, vector
from support.unreal.reading import opened, real_package

SCHEMA = builtin_schema(2)
KILLING_FLOOR = {"signature": 0x9E2A83C2}


def exported(builder):
    schema = builtin_schema(1 if builder.is_ue1 else 2)
    return export_t3d(opened(builder, schema=schema), "DM-Yard", schema)


def last_actor(builder):
    """The lines between the last Begin Actor and its End Actor."""
    text = exported(builder).text.decode("latin-1")
    return text.rpartition("Begin Actor")[2].partition("\r\nEnd Actor")[0].split("\r\n")[1:]


def lines_of(class_name, settings=None, /, **properties):
    b = PackageBuilder(**settings or {})
    b.actor(class_name, **properties)
    return [line.strip() for line in last_actor(b)]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.0078125, "0.007813"),  # a tie, as UE2's editors print it
        (-0.0078125, "-0.007813"),
        (0.0078124995, "0.007812"),
        (-1e-9, "-0.000000"),
        (1660735488.0, "1660735488.000000"),
        (-math.nan, "-1.#IND00"),
        (math.inf, "1.#INF00"),
    ],
)
def test_floats(value, text):
    assert float_text(value) == text


def test_a_whole_map_has_the_editors_layout():
    b = PackageBuilder()
    face = box((-0.0, -1e-9, 0), (8, 128, 0.5), b.add("Texture", "Walls.Grey"), item="Top", flags=8, link=0)[5]
    b.brush(
        [replace(face, texture_u=(1, 0, 0), texture_v=(0, 1, 0))], name="Step", PrePivot=vector(z=2), CsgOper=Byte(1)
    )
    b.actor("Camera")
    assert exported(b).text.decode().split("\r\n") == [
        "Begin Map",
        "Begin Actor Class=LevelInfo Name=LevelInfo0",
        "End Actor",
        "Begin Actor Class=Brush Name=Brush0",
        "    Begin Brush Name=Brush",
        "       Begin PolyList",
        "       End PolyList",
        "    End Brush",
        "    Brush=Model'DM-Yard.Brush'",
        "",
        "End Actor",
        "Begin Actor Class=Brush Name=Step",
        "    CsgOper=CSG_Add",
        "    Begin Brush Name=Model0",
        "       Begin PolyList",
        "          Begin Polygon Item=Top Texture=DM-Yard.Walls.Grey Flags=8 Link=0",
        "             Origin   +00000.000000,-00000.000000,+00000.500000",
        "             Normal   +00000.000000,+00000.000000,+00001.000000",
        "             TextureU +00001.000000,+00000.000000,+00000.000000",
        "             TextureV +00000.000000,+00001.000000,+00000.000000",
        "             Vertex   +00000.000000,-00000.000000,+00000.500000",
        "             Vertex   +00008.000000,-00000.000000,+00000.500000",
        "             Vertex   +00008.000000,+00128.000000,+00000.500000",
        "             Vertex   +00000.000000,+00128.000000,+00000.500000",
        "          End Polygon",
        "       End PolyList",
        "    End Brush",
        "    Brush=Model'DM-Yard.Model0'",
        "",
        "    PrePivot=(Z=2.000000)",
        "End Actor",
        "Begin Surface",
        "End Surface",
        "End Map",
        "",
    ]


def test_defaults_are_left_out_down_to_members_and_the_order_is_that_of_the_class():
    found = lines_of(
        "ZoneInfo",
        DrawScale3D=vector(1, 2, 0),
        Rotation=rotator(yaw=-4),
        DrawScale=1.0,
        Tag=Name("Hall"),
        DistanceFogColor=color(128, 0, 7, 0),
    )
    assert found == [
        "DistanceFogColor=(B=7,G=0)",
        'Tag="Hall"',
        "Rotation=(Yaw=-4)",
        "DrawScale3D=(Y=2.000000,Z=0.000000)",
    ]


def test_a_stored_value_is_kept_where_the_defaults_are_another_games_or_another_classes():
    stored = {"LightRadius": 64.0, "Location": vector(x=1), "DrawScale3D": vector(1, 1, 1)}
    expected = ["LightRadius=64.000000", "Location=(X=1.000000)", "DrawScale3D=(X=1.000000,Y=1.000000,Z=1.000000)"]
    assert lines_of("Light", **stored) == ["Location=(X=1.000000)"]
    assert lines_of("Light", KILLING_FLOOR, **stored) == expected
    assert lines_of("Mod.Lamp", **stored) == expected


def test_arrays_and_enums():
    b = PackageBuilder()
    b.actor("Mod.Sign", Skins=[None, b.imported("Shader", "Signs.Lit.Exit")], Style=Byte(200), Slots={0: 1, 2: 0})
    assert [line.strip() for line in last_actor(b)] == [
        "Skins(1)=Shader'Signs.Lit.Exit'",
        "Style=200",
        "Slots(0)=1",
        "Slots(2)=0",
    ]
    assert lines_of("TerrainInfo", QuadVisibilityBitmap=[0, -1]) == ["QuadVisibilityBitmap(1)=-1"]


@pytest.mark.parametrize("class_name", ["Mover", "Mod.Portcullis"])
def test_movers_get_what_loading_gives_them(class_name):
    assert lines_of(class_name, KeyPos={0: vector(z=8)}, BaseRot=rotator(yaw=1), Tag=Name("Lift")) == [
        "KeyPos(0)=(Z=8.000000)",
        "SavedPos=(X=-12345.000000,Y=-12345.000000,Z=-12345.000000)",
        "BaseRot=(Yaw=1)",
        "SavedRot=(Pitch=123,Yaw=456,Roll=789)",
        'Tag="Lift"',
    ]


def test_an_inlined_object_precedes_its_first_reference():
    b = PackageBuilder()
    emitter = b.actor("Emitter", "Fire")
    size = Struct("ParticleTimeScale", RelativeTime=0.0, RelativeSize=2.0)
    sprite = b.add("SpriteEmitter", "Flame", outer=emitter, SizeScale=[size])
    b.set(emitter, Emitters=[sprite, sprite])
    assert last_actor(b) == [
        "    Begin Object Class=SpriteEmitter Name=Flame",
        "        SizeScale(0)=(RelativeSize=2.000000)",
        "    End Object",
        "    Emitters(0)=SpriteEmitter'DM-Yard.Fire.Flame'",
        "",
        "    Emitters(1)=SpriteEmitter'DM-Yard.Fire.Flame'",
    ]


def test_what_cannot_be_written_gets_a_note():
    b = PackageBuilder()
    b.set(b.level_info, Title='A "B"\r\nEnd Actor', Hook=Raw(7, b"\0\0"))
    export = exported(b)
    assert b"    Title=\"A 'B'  End Actor\"\r\nEnd Actor\r\n" in export.text
    assert [(note.code, note.subject) for note in export.ledger.notes] == [
        ("t3d-altered-text", 'A "B"\r\nEnd Actor'),
        ("t3d-unknown-value", "LevelInfo.Hook"),
    ]


def test_text_beyond_latin_1_makes_the_file_utf_16():
    b = PackageBuilder()
    b.set(b.level_info, Title="Двор")
    text = exported(b).text
    assert text.startswith(b"\xff\xfeB\0")
    assert read_t3d("a.t3d", text, SCHEMA).actors[0].object.text("Title") == "Двор"


AWKWARD = st.lists(st.sampled_from([*"\r\n\0\x85\u2028\"'|=\\ ,.()a", "//", "End Actor", "Begin Actor", "Name="]))


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(AWKWARD.map("".join), st.sampled_from([(), UT99]))
def test_no_text_of_a_map_leaves_its_line(text, version):
    def built(text):
        b = PackageBuilder(*version)
        name = "x" + text.replace(".", "").replace("\0", "")
        wall = b.add("Texture", name)
        properties = {"Tag": Name(name), "Words": "x" + text, "Skin": wall, name: 1}
        b.brush(box((0, 0, 0), (1, 1, 1), wall, item=name), f"Mod.{name}", name, **properties)
        data = exported(b).text
        return data, data.decode("utf-16" if data[0] == 0xFF else "latin-1").splitlines()

    data, lines = built(text)
    assert len(lines) == len(built("")[1])
    assert not any(re.search(r"\||//|\0", re.sub(r'"[^"]*"', "", line)) for line in lines)
    assert all(line.count('"') % 2 == 0 for line in lines)
    found = read_t3d("a.t3d", data, SCHEMA)
    assert ([len(actor.polys or ()) for actor in found.actors], found.notes) == ([0, 0, 6], ())


def test_a_brush_made_by_hand_names_its_model():
    b = PackageBuilder()
    b.brush(box((0, 0, 0), (1, 1, 1)))
    polys = read_actors(opened(b), SCHEMA).actors[2].polys
    room = Actor(Object(Reference("Brush", "", "Room"), (Property("CsgOper", Kind.ENUM, "CSG_Subtract"),)), polys)
    text = write_t3d(ActorList(2, (room,)), SCHEMA).decode()
    assert "    CsgOper=CSG_Subtract\r\n    Begin Brush Name=RoomModel\r\n" in text
    assert "    End Brush\r\n    Brush=Model'myLevel.RoomModel'\r\n" in text


def test_a_binary_map_gives_the_editors_own_export(corpus):
    """The export was made later: the map had gained a brush, been rebuilt, and been open for longer."""

    def lines(text):
        return [line for line in text.splitlines() if not re.match(r" *(Region|TimeSeconds|AIProfile)\b", line)]

    theirs = (corpus / "unreal/t3d/test_map.t3d").read_text("latin-1")
    theirs = theirs[: theirs.index("Begin Actor Class=Brush Name=Brush24")] + "End Map"
    package = real_package(corpus / "unreal/maps/test_map.unr")
    assert lines(export_t3d(package, "test_map", builtin_schema(1)).text.decode("latin-1")) == lines(theirs)
    assert theirs.count("Begin Polygon") == 254
