import sys

import pytest

from levelport.assets import unreal_installs
from levelport.assets.inputs import find_maps
from levelport.assets.unreal_installs import find_unreal_installs, pick_unreal_install
from support.archives import write_tree
from support.installs import Library, write_unreal_game


@pytest.fixture
def games(tmp_path, monkeypatch):
    monkeypatch.setenv("LEVELPORT_GAMES", str(tmp_path))
    steam = Library(tmp_path)
    return {
        "Killing Floor": write_unreal_game(
            steam.program("KillingFloor"), "KFMod", "System/ROEngine.u", "Textures/KF.utx"
        ),
        "Red Orchestra": write_unreal_game(steam.program("Red Orchestra"), "ROEngine", "StaticMeshes/Tanks.usx"),
        "Postal 2": write_unreal_game(steam.program("POSTAL2Complete"), "Postal2Game"),
        "Unreal Tournament 2004": write_unreal_game(
            tmp_path / "any name", "Onslaught", "System/XGame.u", "Sounds/S.uax"
        ),
        "Unreal Tournament 2003": write_unreal_game(tmp_path / "UT2003", "XGame"),
        "Unreal Tournament": write_unreal_game(tmp_path / "gog/game", "Botpack", "Textures/Old.utx"),
    }


def pick(path, *packages):
    write_tree(path.parent, {path.name: b"map"})
    return pick_unreal_install(next(find_maps(path, lambda *_: True)), ["Core", "Engine", *packages])


def test_each_game_is_told_by_its_scripts(games):
    assert {install.title: install.folder for install in find_unreal_installs()} == games


@pytest.mark.parametrize(
    ("name", "packages", "title"),
    [
        ("a.rom", ["TANKS"], "Red Orchestra"),
        ("a.ROM", ["kf", "ROEngine"], "Killing Floor"),
        ("a.ut2", ["XGame", "S"], "Unreal Tournament 2004"),
        ("a.unr", ["KF"], "Unreal Tournament"),
        ("a.t3d", ["Old"], "Unreal Tournament"),
        ("a.urt", ["Tanks"], "Red Orchestra"),
        ("a.urt", ["Tanks", "Other", "Another"], None),
        ("a.urt", ["Old"], None),
    ],
)
def test_the_suffix_and_the_packages_pick_the_game(games, tmp_path, name, packages, title):
    assert pick(tmp_path / "Downloads" / name, *packages) == games.get(title)


def test_the_map_s_place_counts_most(games):
    assert pick(games["Red Orchestra"] / "Maps/a.rom", "KF") == games["Red Orchestra"]


def test_the_default_folders(tmp_path, monkeypatch):
    monkeypatch.delenv("LEVELPORT_GAMES")
    monkeypatch.setattr(sys, "platform", "linux")
    for variable in ("HOME", "USERPROFILE", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / ".wine/drive_c").mkdir(parents=True)
    own = [shelf for shelf in unreal_installs._usual_shelves() if shelf.is_relative_to(tmp_path)]
    monkeypatch.setattr(unreal_installs, "_usual_shelves", lambda: own)
    flatpak = Library(tmp_path / ".var/app/com.valvesoftware.Steam/.local/share/Steam")
    folders = {flatpak.program("Unreal Tournament 2004"), tmp_path / ".wine/drive_c/UT2004", tmp_path / "ut2004"}
    for folder in folders:
        write_unreal_game(folder, "Onslaught")
    assert {install.folder for install in find_unreal_installs()} == folders
