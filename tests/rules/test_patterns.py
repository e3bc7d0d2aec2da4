from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelport.rules.models import model_rules
from levelport.rules.patterns import Patterns, plain_name
from levelport.rules.skies import sky_rules
from levelport.rules.textures import generics, texture_rules


def winner(patterns, name):
    row = Patterns([(pattern, None) for pattern in patterns]).find(plain_name(name))
    return row and row[0]


def test_the_most_specific_row_wins_and_then_the_earlier():
    assert winner(["*wood*", "*wood*floor*", "*floor*"], "a/woodfloor1") == "*wood*floor*"
    assert winner(["a/woodfloor*", "woodfloor1"], "A\\WoodFloor1.vmt") == "woodfloor1"
    assert winner(["*wall*", "*wood*"], "woodwall") == "*wall*"


def test_only_a_pattern_with_a_slash_sees_folders_and_packages():
    assert winner(["*floor*"], "KillingFloorTextures.Common.Thing") is None
    assert winner(["wood/*"], "Textures.Wood.Thing") == "wood/*"
    assert winner(["wood/*"], "Textures.Deadwood.Thing") is None
    assert winner(["pack.group.*"], "Pack.Group.Thing") == "pack.group.*"


@given(st.lists(st.text("ab*?/", min_size=1, max_size=7), max_size=8), st.text("ab/", max_size=9))
def test_the_index_finds_what_trying_every_row_finds(patterns, name):
    def fits(pattern):
        return fnmatchcase(f"/{name}", f"*/{pattern}") if "/" in pattern else fnmatchcase(name.split("/")[-1], pattern)

    def rank(pattern):
        literals = len(pattern.replace("*", "").replace("?", ""))
        return literals == len(pattern), literals

    row = Patterns([(pattern, None) for pattern in patterns]).find(name)
    assert (row and row[0]) == max(filter(fits, patterns), key=rank, default=None)


@pytest.mark.parametrize("table", [texture_rules, model_rules, sky_rules])
def test_no_built_in_row_is_repeated_or_catches_all(table):
    patterns = [pattern for pattern, _ in table().rows]
    assert len(set(patterns)) == len(patterns)
    assert all(sum(map(str.isalnum, pattern)) >= 2 for pattern in patterns)
    for name in ("", "qzx", "qzx/jjk01", "models/qzx/jjk01.mdl", "Qzx.Jjk.Vvq"):
        assert table().find(plain_name(name)) is None


@pytest.mark.parametrize(
    ("name", "material"),
    [
        ("BRICK/BRICKWALL031B", "brick_red"),
        ("concrete/concretefloor011a", "concrete"),
        ("concrete/concretewall004a", "concrete_wall"),
        ("wood/woodfloor002a", "wood_floor"),
        ("plaster/plasterwallpaper006a", "wallpaper"),
        ("tile/tileroof002a", "roof_tiles"),
        ("metal/metalfence001a", "fence"),
        ("metal/metalgrate011a", "grate"),
        ("nature/rockwall015a", "rock"),
        ("dev/dev_measurewall01c", "grid"),
        ("tools/toolsblack", "black"),
        ("UTtech2.Floor.rClfFlr4", "metal_tread"),
        ("ShaneChurch.Wall.Old1", "stone_wall"),
        ("KillingFloorTextures.Common.DirtyBricks", "brick_red"),
        ("GENiFABRICwoolA2_D", "fabric"),
    ],
)
def test_families_of_names_get_their_material(name, material):
    assert texture_rules().find(plain_name(name))[1].material is generics()[material]
