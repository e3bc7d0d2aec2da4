import re

import pytest

from levelport.formats.unreal import ElementType, Kind
from levelport.formats.unreal.schema import Schema, builtin_schema
from levelport.formats.unreal.schema.building import ClassSource, build_table
from levelport.formats.unreal.schema.table import CLASS_TABLE, encode_table
from levelport.formats.unreal.script import parse_script
from levelport.formats.unreal.text_values import parse_property


def mod(*texts):
    sources = [ClassSource("Mod.uc", "Mod", parse_script(text, "Mod.uc")) for text in texts]
    table, problems = build_table(sources, 2, builtin_schema(2))
    assert not problems
    assert CLASS_TABLE.decode(encode_table(table), "mod.json") == table
    return Schema.from_document(encode_table(table), "mod.json").over(builtin_schema(2))


def test_stock_classes():
    schema = builtin_schema(2)
    assert schema.ancestors("SPOTLIGHT") == ("spotlight", "light", "actor", "object")
    assert schema.is_a("MiniHealthPack", "pickup")
    assert not schema.is_a("Mover", "Brush")
    assert builtin_schema(1).is_a("Mover", "Brush")
    assert [field.name for field in schema.fields("plane")] == ["W", "X", "Y", "Z"]
    assert schema.enum_labels(schema.field("Volume", "csgoper").type_name)[2] == "CSG_Subtract"
    assert schema.field("TerrainInfo", "Layers").count == 32
    assert schema.element_type("SpriteEmitter", "SizeScale") == ElementType(Kind.STRUCT, "ParticleTimeScale")
    assert schema.element_type("Light", "Location") is None


def test_an_unknown_class_is_taken_for_an_actor():
    schema = builtin_schema(2)
    assert (schema.knows("Gizmo"), schema.ancestors("Gizmo"), schema.enum_labels("Gizmo")) == (False, ("gizmo",), ())
    assert schema.field("Gizmo", "DrawScale").kind is Kind.FLOAT
    assert schema.defaults("Gizmo").properties == schema.defaults("Actor").properties
    assert schema.field("Shader", "DrawScale") is None
    assert mod("class Orphan extends Missing; var int A;").defaults("Orphan").number("DrawScale") == 1


def test_defaults_are_inherited_member_by_member():
    schema = mod(
        """class A extends Light; var array<Range> Spans; var int Cells[3], Count;
        defaultproperties {
            DrawScale3D=(Y=2)
            Spans(1)=(Min=1,Max=2)
            Cells(2)=5
            Cells(3)=6
            Count=7.0
            bHidden=0
            Nonsense=1
        }""",
        "class B extends A;\ndefaultproperties {\nDrawScale3D=(Z=0)\nSpans(1)=(Max=3)\n}",
        "class C extends A;\ndefaultproperties {\nSpans=((Max=4))\n}",
    )
    b, c = schema.defaults("B"), schema.defaults("C")
    assert (b.vector("DrawScale3D", (9, 9, 9)), b.number("LightRadius"), b.get("bHidden")) == ((1, 2, 0), 64, False)
    assert (b.elements("Cells"), b.integer("Count"), "Nonsense" in b) == ({2: 5}, 7, False)
    spans = [[(span.get("Min"), span.get("Max")) for span in item.get("Spans").items] for item in (b, c)]
    assert spans == [[(0, 0), (1, 3)], [(0, 4)]]


def test_array_lengths():
    schema = mod(
        "class A extends Actor; const Most = 0x10;",
        "class B extends A; enum E {X, Y}; var int P[MOST], Q[E.EnumCount], R[ArrayCount(P)], S[ENetRole.EnumCount];",
    )
    assert [field.count for field in schema.fields("B")[:4]] == [16, 2, 16, 5]


def test_namesake_types_stay_apart():
    schema = mod(
        "class A extends Actor; var enum EDrawType {Mine} Own; var struct Light {var int Watts;} Bulb;",
        "class B extends A; var EDrawType Inherited;",
    )
    labels = [schema.enum_labels(schema.field("B", name).type_name)[0] for name in ("Own", "Inherited", "DrawType")]
    assert labels == ["Mine", "Mine", "DT_None"]
    assert [field.name for field in schema.fields(schema.field("B", "Bulb").type_name)] == ["Watts"]


def test_a_class_without_defaults_keeps_those_beneath():
    schema = mod("class Light extends Actor; var int Extra;")
    assert schema.field("SpotLight", "Extra")
    assert schema.defaults("Light").number("LightRadius") == 64


def test_cycles_end():
    schema = mod("class A extends B; struct S {var S Inner;}; var S V;\ndefaultproperties\nV=()", "class B extends A;")
    assert schema.ancestors("A") == ("a", "b")
    assert "Inner" in schema.defaults("A").struct("V")


@pytest.mark.parametrize("engine", [1, 2])
def test_a_built_in_table_is_whole_and_holds_no_prose(engine):
    schema = builtin_schema(engine)
    names = schema.layers[0].classes.names
    assert len(names) > 900
    for name in names:
        assert schema.ancestors(name)[-1] == "object"
        for line in schema.class_entry(name).defaults:
            item = parse_property(line, name, schema)
            field = schema.field(name, item.name)
            assert field is None or item.kind in (field.kind, Kind.ARRAY), (name, line)
            assert not re.search(r"\w \w+ \w", line)
