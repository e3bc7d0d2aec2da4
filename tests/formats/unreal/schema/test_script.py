import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from levelport import FormatError
from levelport.formats.unreal.script import TypeName, Variable, parse_script


def parse(body):
    return parse_script(f"class Lamp extends Engine.Light placeable config(User) within Actor;\n{body}", "Lamp.uc")


def test_the_header():
    script = parse("")
    assert (script.name, script.parent, script.modifiers) == ("Lamp", "Light", ("placeable", "config"))
    assert script.defaults is None
    assert parse_script("#exec a {\nCLASS Old EXPANDS Actor;", "Old.uc").parent == "Actor"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("var int A;", Variable("A", TypeName("int"))),
        (
            "var() Const EditConst byte A[0x10];",
            Variable("A", TypeName("byte"), "0x10", "Lamp", ("const", "editconst")),
        ),
        ("var(Sound) Actor.ERole A; // why", Variable("A", TypeName("Actor.ERole"), "", "Sound", comment="why")),
        ("var string String[2];", Variable("String", TypeName("string"), "2")),
        ("var localized string[32] A;", Variable("A", TypeName("string"), modifiers=("localized",))),
        ("var array<class<Pawn>> A;", Variable("A", TypeName("array", TypeName("class", TypeName("Pawn"))))),
        ("var array<localized string> A;", Variable("A", TypeName("array", TypeName("string")))),
        ("var native map<int,name> A;", Variable("A", TypeName("map"), modifiers=("native",))),
        ("var EKind Enum;", Variable("Enum", TypeName("EKind"))),
        (
            'var(AI) thiefprop inherited(43) const float A[E.EnumCount] "one; two, // three";',
            Variable(
                "A",
                TypeName("float"),
                "E.EnumCount",
                "AI",
                ("thiefprop", "inherited", "const"),
                43,
                "one; two, // three",
            ),
        ),
        ("var bitfield EBits A;", Variable("A", TypeName("EBits", is_bitfield=True))),
    ],
)
def test_a_variable(text, expected):
    script = parse(text)
    assert (script.variables, script.problems) == ((expected,), ())


def test_types_declared_in_place():
    script = parse("""
        var struct native export Outer extends Vector {
            var() enum EMode { Off, On = 4, Auto, } Mode;
            cpptext { Outer() { } }
            var bitfield EBits { Low,
                High } Bits;
        } First, Second[2];
    """)
    assert [(item.name, item.type.name) for item in script.variables] == [("First", "Outer"), ("Second", "Outer")]
    (structure,) = script.structures
    assert (structure.parent, [item.name for item in structure.variables]) == ("Vector", ["Mode", "Bits"])
    assert [(item.labels, item.numbers, item.is_bitfield) for item in script.enumerations] == [
        (("Off", "On", "Auto"), (0, 4, 5), False),
        (("Low", "High"), (0, 1), True),
    ]


def test_code_and_comments_declare_nothing():
    script = parse("""
        /* var int A; /* nested */ var int B; */
        // var int C;
        function Say() { local int D; if (true) { Log("} var int E; \\" }"); } /* } */ // }
        }
        native final function int Size() const;
        state Idle { Begin: Stop; }
        const Most = 8;
        var int Real;
    """)
    assert ([item.name for item in script.variables], script.constants) == (["Real"], {"Most": "8"})


def test_defaults_lose_comments_and_sub_objects():
    script = parse("""DefaultProperties {
        Url="http://a/*b" // a "note"
        // Gone=1
        Begin Object Class=SpriteEmitter Name=Spark
            Opacity=0.5
        End Object
        Emitters(0)=SpriteEmitter'Spark';
    }""")
    assert script.defaults == ('Url="http://a/*b"', "Emitters(0)=SpriteEmitter'Spark'")


def test_a_bad_declaration_costs_only_itself():
    script = parse("var int;\nvar int Good;")
    assert [item.name for item in script.variables] == ["Good"]
    assert script.problems == ('Lamp.uc: line 2: a name is expected, not ";"',)


@pytest.mark.parametrize("text", ["", "hello", "class A extends B", "class A;" + "var struct S {" * 5000])
def test_what_is_no_script_is_refused_or_reported(text):
    try:
        messages = parse_script(text, "Odd.uc").problems
    except FormatError as error:
        messages = [str(error)]
    assert messages[0].startswith("Odd.uc: line 1")


WORDS = "var struct enum const bitfield array class map string defaultproperties A 1 /* */ //"


@settings(deadline=None)
@given(st.lists(st.sampled_from([*WORDS.split(), *"=,;.<>()[]{}\"'#\n"])))
def test_any_tokens_give_a_script_or_a_refusal(words):
    with contextlib.suppress(FormatError):
        assert parse(" ".join(words)).name == "Lamp"
