"""T3D text as the input of a conversion."""

import re

import pytest

import levelport

CRATE = """Begin Map
Begin Actor Class=StaticMeshActor Name=Crate
    StaticMesh=StaticMesh'myLevel.Props.Crate'
    Skins(0)=Texture'Wood.Oak'
    Skins(1)=Texture'Wood.Ash'
    Skins(3)=Texture'Wood.Elm'
End Actor
Begin Actor Class=Mover Name=Lift
    KeyPos(0)=(Z=1.000000)
    KeyPos(1)=(Z=64.000000)
End Actor
End Map
"""


def test_a_dynamic_array_is_one_list_as_in_a_package_and_a_fixed_one_is_not(load):
    crate, lift = load(CRATE).entities
    assert [(item.index, item.value) for item in crate.properties if item.name == "Skins"] == [
        (0, ["Texture'Wood.Oak'", "Texture'Wood.Ash'"]),
        (3, "Texture'Wood.Elm'"),
    ]
    assert [(item.index, item.value) for item in lift.properties] == [(0, {"Z": 1.0}), (1, {"Z": 64.0})]


def test_the_map_s_own_assets_are_no_package_to_look_for(load):
    notes = load(CRATE).ledger.notes
    assert "myLevel" not in [note.subject for note in notes if note.code == "missing-package"]
    assert ["Props.Crate" in note.message for note in notes if note.code == "missing-own-assets"] == [True]


@pytest.mark.parametrize("text", [CRATE, "Begin Map\nBegin Level\nEnd Level\nEnd Map\n"], ids=["no such class", "UE3"])
def test_a_refusal_to_write_text_names_the_file(tmp_path, text):
    path = tmp_path / "room.t3d"
    path.write_text(text)
    with pytest.raises(levelport.LevelportError, match=f"^{re.escape(str(path))}: "):
        levelport.convert(path, tmp_path / "out", to="t3d", t3d_classes="Light")
