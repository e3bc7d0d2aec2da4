"""Which game is picked, and which of its places answers."""

import json

import numpy as np
import pytest

from levelport.core.errors import LevelportError
from levelport.core.ledger import Answer, Origin
from levelport.formats.archive import open_archive
from support.archives import make_bz2, make_gma, make_lzma, make_zip, write_tree
from support.commands import files_in, run, run_process
from support.installs import Library, gameinfo, write_unreal_game, write_vpk
from support.vbsp import MapBuilder

A, B, C, D = (f"materials/wall/{name}.vmt" for name in "abcd")


def contents(assets, *paths):
    return [assets.find(path) for path in paths]


def messages(assets):
    return [note.message for note in assets.notes]


def test_convert_with_no_flag_uses_a_game_in_a_second_library(steam, tmp_path):
    from srctools.vtf import VTF, ImageFormats

    texture = VTF(8, 8, fmt=ImageFormats.RGB888)
    texture.get().copy_from(np.tile(np.uint8([201, 102, 53, 255]), 64).tobytes())
    with (tmp_path / "t.vtf").open("wb") as stream:
        texture.save(stream)
    files = {A: b"LightmappedGeneric { $basetexture Wall\\T }", "materials/wall/t.vtf": files_in(tmp_path)["t.vtf"]}
    Library(tmp_path / "Spiele ä", steam).game("Counter-Strike Source", "cstrike", files)
    builder = MapBuilder()
    builder.box((0, 0, 0), (64, 64, 64), "WALL/A")
    (tmp_path / "map.bsp").write_bytes(builder.build())

    assert run_process("convert", "map.bsp", "-o", "out", cwd=tmp_path).returncode == 0
    written = files_in(tmp_path / "out")
    notes = json.loads(written["levels/map/report.json"])["notes"]
    assert [note["subject"] for note in notes if note["code"] == "game"] == ["Counter-Strike Source"]
    texels = (bytes([201, 102, 53]), bytes([53, 102, 201]))
    assert any(data.count(texel) >= 64 for data in written.values() for texel in texels)


def test_the_order_is_pakfile_download_given_archive_given_folder_game(steam, tmp_path, assets_of):
    names = [f"materials/{number}.vmt" for number in range(5)]
    packed = open_archive("pak", make_zip({"Materials\\0.VMT": b"pak"}))
    write_tree(tmp_path / "Downloads", dict.fromkeys(names[:2], b"beside"))
    vpk = write_vpk(tmp_path / "given/x_dir.vpk", dict.fromkeys(names[:3], b"vpk"))
    folder = write_tree(tmp_path / "plain", dict.fromkeys(names[:4], b"folder"))
    steam.game("Game", "mod", dict.fromkeys(names, b"game"))
    assets = assets_of(packed=packed, game_vpks=[vpk], game_dirs=[folder])
    asked = [name.upper().replace("/", "\\") for name in (*names, "materials/none.vmt")]
    assert contents(assets, *asked) == [b"pak", b"beside", b"vpk", b"folder", b"game", None]
    assert [assets.answer(name) for name in asked] == [
        Answer(Origin.PACKED),
        Answer(Origin.PACKED, "Downloads"),
        Answer(Origin.GAME, "given/x_dir.vpk"),
        Answer(Origin.GAME, f"{tmp_path.name}/plain"),
        Answer(Origin.GAME, "mod/mod_pak_dir.vpk"),
        Answer(Origin.MISSING),
    ]


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("map_name", ["maps/m.bsp", "pack/cstrike/MAPS/m.bsp", "pack/m.bsp"])
def test_what_came_with_the_map(tmp_path, assets_of, map_name, as_zip):
    root = map_name.removesuffix("m.bsp").removesuffix("maps/").removesuffix("MAPS/")
    files = {map_name: b"VBSP", root + A.upper(): b"a", f"{root}{B}.bz2": make_bz2(b"b")}
    write_tree(tmp_path / "in", {"m.zip": make_zip(files)} if as_zip else files)
    assets = assets_of(tmp_path / "in")
    assert contents(assets, A, B, C) == [b"a", b"b", None]
    assert assets.answer(B).origin is Origin.PACKED
    assert assets.notes == []


def test_an_archive_s_other_folders_count_unless_they_have_their_own_map(tmp_path, assets_of):
    files = {"a/m.bsp": b"VBSP", f"put in cstrike/{A}": b"a", "b/maps/n.bsp": b"VBSP", f"b/{B}": b"b"}
    assert contents(assets_of(write_tree(tmp_path, {"m.zip": make_zip(files)}) / "m.zip"), A, B) == [b"a", None]


def test_custom_comes_before_the_archives_then_loose_files_then_downloads(steam, assets_of):
    mod = steam.game("Game", "mod", {A: b"pak", B: b"pak"})
    write_vpk(mod / "custom/a_dir.vpk", {A: b"custom a"})
    write_tree(
        mod, {f"custom/B/{A}": b"custom b", B: b"loose", C: b"loose", f"download/{C}": b"", f"download/{D}": b"d"}
    )
    assets = assets_of(mod / "maps/m.bsp")
    assert contents(assets, A, B, C, D) == [b"custom a", b"pak", b"loose", b"d"]
    assert assets.answer(C) == Answer(Origin.GAME, "Game/mod")
    assert assets.notes[0].message == "Using Game (Game/mod): the map lies in its folder."


def test_without_the_search_a_game_s_loose_files_are_still_the_game_s(steam, assets_of):
    mod = write_tree(steam.game("Game", "mod", {A: b"pak"}), {B: b"loose"})
    assets = assets_of(mod / "maps/m.bsp", find_games=False)
    assert (assets.answer(A).origin, assets.answer(B).origin, assets.notes) == (Origin.MISSING, Origin.GAME, [])


def test_pak01_and_updates_need_no_line(steam, assets_of):
    root = write_tree(steam.program("Portal 2"), {"portal2/gameinfo.txt": gameinfo("P", "Game |gameinfo_path|.")})
    write_tree(root, {f"portal2/{C}": b"loose", f"portal2_french/{D}": b"french"})
    write_vpk(root / "portal2/pak01_dir.vpk", dict.fromkeys((A, B, C), b"base"))
    write_vpk(root / "portal2_dlc1/pak01_dir.vpk", dict.fromkeys((A, B), b"1"))
    write_vpk(root / "portal2_dlc2/pak01_dir.vpk", {A: b"2"})
    assets = assets_of(root / "portal2_dlc1/maps/m.bsp")
    assert contents(assets, A, B, C, D) == [b"2", b"1", b"base", None]
    assert "lies in its folder" in assets.notes[0].message


@pytest.mark.parametrize(
    ("line", "app"),
    [
        ("Game hl2", 215),
        ("Game |All_Source_Engine_Paths|HL2", 215),
        ("game+mod |all_source_engine_paths|hl2\\HL2_Textures.vpk", 215),
        ("game |appid_215|hl2/hl2_textures_dir.vpk", 1),
        ('game "|gameinfo_path|../../common/SDK Base/hl2"', 1),
        ('game "Q:\\Steam\\steamapps\\common\\sdk base\\hl2\\"', 1),
        ("game hl2/*_dir.vpk", 215),
    ],
)
def test_a_mod_leans_on_another_program_in_another_library(steam, tmp_path, assets_of, line, app):
    base = Library(tmp_path / "disk", steam).program("SDK Base", 215)
    write_vpk(base / "hl2/hl2_textures_dir.vpk", {A: b"base"})
    text = gameinfo("Mod", "Game |gameinfo_path|.", line, "game_lv hl2/hl2_lv.vpk", app=app)
    write_tree(steam.apps / "SourceMods/mine", {"GameInfo.txt": text.decode().encode("utf-16"), B: b"mod"})
    assert contents(assets_of(), A, B) == [b"base", b"mod"]


def test_low_violence_files_and_lines_for_consoles_are_left_out(steam, assets_of):
    lines = ("game_lv hl2/hl2_lv.vpk", "game xbox [$X360]", "gamebin xbox", "game hl2")
    root = write_tree(
        steam.program("HL2"), {"hl2/gameinfo.txt": gameinfo("H", *lines), f"xbox/{A}": b"", f"hl2/{B}": b"b"}
    )
    write_vpk(root / "hl2/hl2_lv_dir.vpk", {A: b"lv"})
    assert contents(assets_of(), A, B) == [None, b"b"]


def test_garrys_mod(steam, tmp_path, assets_of):
    places = ["addons/old", "addons/new.gma", "4000/77", "cache/workshop/8.gma", "mounted", "ticked", "shipped"]
    paths = [f"scripts/{number}.txt" for number in range(len(places))]  # other games lend no scripts
    mod = steam.game("GarrysMod", "garrysmod", {A: b"a"}, app=4000)
    mounted = write_vpk(tmp_path / "css/cstrike/cstrike_pak_dir.vpk", {paths[4]: b"mounted"}).parent
    steam.game("Team Fortress 2", "tf", {paths[5]: b"ticked"})
    steam.game("Day of Defeat", "dod", {"scripts/unticked.txt": b""})
    write_vpk(mod.parent / "sourceengine/content_cstrike_dir.vpk", {paths[6]: b"shipped"})
    files = {
        f"addons/old/{paths[0]}": b"addons/old",
        "addons/new.gma": make_gma({paths[1].upper(): b"addons/new.gma", A: b"reskin"}),
        "cache/workshop/8.gma": make_gma({paths[3]: b"cache/workshop/8.gma"}, checksums=False),
        "cfg/mount.cfg": f'"mountcfg"\n{{\n// "tf" "C:\\x"\n"cstrike" "{mounted}"\n}}'.encode(),
        "cfg/mountdepots.txt": b'"gamedepotsystem" { "tf" "1" "dod" "0" }',
    }
    write_tree(mod, files)
    item = write_tree(steam.apps / "workshop/content/4000/77", {"x.gma": make_gma({"maps/m.bsp": b"VBSP"})})
    write_tree(item, {"y.gma": make_gma({paths[2]: b"4000/77"})})
    assets = assets_of(item / "x.gma")
    assert contents(assets, *paths, A, "scripts/unticked.txt") == [*map(str.encode, places), b"a", None]
    assert messages(assets) == ["Using GarrysMod (GarrysMod/garrysmod): the map lies in its folder."]


@pytest.mark.parametrize(
    ("hints", "picked", "reason"),
    [
        ({"materials": ["WALL/A", "maps/m/wall/b_1_-2_3"], "version": 21}, "tf", "it has 2 of the 2 materials"),
        ({"materials": ["wall/a"], "classes": ["func_buyzone"]}, "cstrike", "BSP version"),
        ({"materials": ["wall/a"], "classes": ["func_buyzone"], "version": 21}, "csgo", "BSP version"),
        ({"materials": ["wall/a"], "classes": ["Func_RespawnRoom"], "version": 21}, "tf", "entities of this game"),
    ],
)
def test_materials_then_classes_then_the_version_pick_the_game(steam, assets_of, hints, picked, reason):
    for mod in ("csgo", "cstrike", "tf"):
        steam.game(mod.upper(), mod, dict.fromkeys([A, B] if mod == "tf" else [A], mod.encode()))
    assets = assets_of(**hints)
    assert assets.find(A) == picked.encode()
    assert reason in assets.notes[0].message


def test_a_stray_gameinfo_among_downloads_is_no_game(steam, tmp_path, assets_of):
    steam.game("Game", "mod", {A: b"a"})
    write_tree(tmp_path / "Downloads", {"gameinfo.txt": gameinfo("Stray")})
    assert assets_of().notes[0].subject == "Game"


def test_other_games_lend_whole_models_and_the_report_says_so(steam, assets_of):
    home = steam.game("Home", "home", {"models/own.mdl": b"home"})
    steam.game("Other", "other", dict.fromkeys(["models/own.phy", "models/x.mdl", "models/x.dx90.vtx"], b"other"))
    assets = assets_of(home / "maps/m.bsp")
    assert (assets.find("models/own.phy"), len(assets.notes)) == (None, 1)
    assert contents(assets, "models/x.mdl", "models/x.dx90.vtx") == [b"other", b"other"]
    assert messages(assets)[1:] == ["Some files that the map's game lacks come from Other (Other/other)."]


@pytest.mark.parametrize("given", [".", "mod", "mod/maps", ".."])
def test_a_given_game_ends_the_search(steam, tmp_path, assets_of, given):
    steam.game("Installed", "cstrike", {A: b"installed", B: b"installed"})
    root = write_tree(Library(tmp_path / "copy").game("Given", "mod", {A: b"given"}), {"maps/x": b""}).parent
    unreal = write_unreal_game(tmp_path / "UT2004", "Onslaught", "Sounds/a.uax")
    assets = assets_of(game_dirs=[unreal, root / given])
    assert contents(assets, A, B) == [b"given", None]
    assert messages(assets) == ["Using Given (Given/mod): its folder was given."]


def test_given_folders_count_in_their_order(tmp_path, assets_of):
    write_vpk(tmp_path / "copied/hl2/hl2_misc_dir.vpk", {A: b"first"})
    write_tree(tmp_path / "second", {A: b"second", B: b"second"})
    assets = assets_of(game_dirs=[tmp_path / "copied", tmp_path / "second/materials"])
    assert contents(assets, A, B) == [b"first", b"second"]


@pytest.mark.parametrize("name", ["x_dir.vpk", "x_001.vpk", "X.VPK", "x.gma", "legacy.bin", "x.zip"])
def test_an_archive_can_be_given_in_many_ways(tmp_path, assets_of, name):
    files = {A: b"a", B: b"b"}
    write_vpk(tmp_path / "x_dir.vpk", files)
    write_tree(tmp_path, {"x.gma": make_gma(files), "legacy.bin": make_lzma(make_gma(files)), "x.zip": make_zip(files)})
    assert contents(assets_of(game_vpks=[tmp_path / name]), A, B) == [b"a", b"b"]


@pytest.mark.parametrize(
    ("name", "cause"), [("absent.vpk", "does not exist"), ("lone_000.vpk", "no _dir.vpk"), ("Downloads", "is a folder")]
)
def test_a_wrong_given_archive_is_an_error(tmp_path, assets_of, name, cause):
    write_tree(tmp_path, {"lone_000.vpk": b"data"})
    with pytest.raises(LevelportError, match=f"{name}: .*{cause}"):
        assets_of(game_vpks=[tmp_path / name])


def test_a_game_s_damaged_archive_is_a_note(steam, assets_of):
    write_tree(steam.game("Game", "mod", {A: b"a"}), {"custom/empty.vpk": b"", "addons/cut.gma": b"GMAD\3"})
    assets = assets_of()
    assert assets.find(A) == b"a"
    assert [note.subject for note in assets.notes if note.code == "bad-archive"] == [
        "custom/empty.vpk",
        "addons/cut.gma",
    ]


def test_no_name_from_a_map_leaves_the_search_path(steam, assets_of):
    secret = write_tree(steam.game("Game", "mod", {A: b"a"}).parent, {"secret.txt": b"!"}) / "secret.txt"
    assert contents(assets_of(), "../secret.txt", str(secret), "", "materials", "a\0b", "\udc80") == [None] * 6


def test_doctor_lists_the_games(steam):
    def listed():
        findings = json.loads(run("doctor", "--json").stdout)["findings"]
        return [(item["name"], item["found"], item["detail"]) for item in findings]

    assert {("Source", False), ("Unreal", False), ("Thief", False)} <= {finding[:2] for finding in listed()}
    mod = steam.game("Game", "mod", {A: b"a"})
    unreal = write_unreal_game(steam.program("KillingFloor"), "KFMod")
    thief = write_tree(steam.program("Thief Deadly Shadows"), {"System/Engine.t3u": b""})
    assert {
        ("Source", True, f"Game at {mod}"),
        ("Unreal", True, f"Killing Floor at {unreal}"),
        ("Thief", True, f"Thief: Deadly Shadows at {thief}"),
    } <= set(listed())
