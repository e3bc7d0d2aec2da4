import os
from pathlib import Path

import pytest

from levelport.core.errors import LevelportError
from levelport.core.folders import cache_folder, settings_folder
from levelport.core.steam import steam_libraries
from levelport.launch import find_godot, places


@pytest.fixture(autouse=True)
def machine_without_godot(request, tmp_path, monkeypatch):
    if "godot" not in request.fixturenames:
        monkeypatch.delenv("GODOT", raising=False)
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
        monkeypatch.setattr(places, "usual_folders", lambda _: [tmp_path / "Downloads"])
        monkeypatch.setattr(places, "steam_libraries", lambda: steam_libraries([tmp_path / "Steam"]))


@pytest.fixture
def install(tmp_path, stand_in):
    return lambda name, version="4.6.1": stand_in(tmp_path / name, f"print('{version}.stable.official.1a2b')")


def test_a_real_godot_tells_its_version(godot):
    assert find_godot(Path(godot)).version.startswith("4.")


def test_each_way_outranks_those_after_it(install, monkeypatch):
    def found(*given):
        godot = find_godot(*given)
        return godot.path, godot.found_by

    downloaded = install("Downloads/Godot_v4.6.1-stable/Godot_v4.6.1-stable_linux.x86_64")
    assert found() == (downloaded, "usual place")
    on_path = install("bin/godot4")
    assert found() == (downloaded, "remembered")
    downloaded.unlink()
    assert found() == (on_path, "PATH")
    variable = install("a/engine")
    monkeypatch.setenv("GODOT", f'"{variable}"')
    assert found() == (variable, "$GODOT")
    given = install("b/godot")
    assert found(given.parent) == (given, "--godot")
    monkeypatch.delenv("GODOT")
    assert found() == (given, "remembered")


def test_takes_the_newest_usable_download_and_runs_nothing_else(tmp_path, install, stand_in):
    install("bin/godot", "3.5.2")
    install("Downloads/Godot_v4.6-stable_linux.x86_64")
    newest = install("Downloads/Godot_v4.10-stable_linux.x86_64", "4.10")
    (tmp_path / "Downloads/Godot_v4.11-stable_linux.x86_64.zip").write_bytes(b"PK")
    stand_in(tmp_path / "Downloads/godot-game-99", f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert find_godot().path == newest
    assert not (tmp_path / "ran").exists()


def test_looks_in_every_steam_library(tmp_path, install):
    program = install("other disk/steamapps/common/Godot Engine/godot.x11.opt.tools.64")
    (tmp_path / "Steam/steamapps").mkdir(parents=True)
    folder = str(tmp_path / "other disk").replace("\\", "\\\\")
    newer = f'"libraryfolders"\r\n{{\r\n"1"\r\n{{\r\n"path"\t\t"{folder}"\r\n"apps" {{ "404790" "12" }} }} }}'
    older = f'"LibraryFolders"\n{{\n"1" "{folder}"\n"2" "{folder}"\n"3" "{folder}/unplugged"\n}}'
    for listing in (newer, older):
        (tmp_path / "Steam/steamapps/libraryfolders.vdf").write_bytes(listing.encode("utf-8-sig"))
        assert steam_libraries([tmp_path / "Steam"]) == [tmp_path / "Steam", tmp_path / "other disk"]
    assert find_godot().path == program


@pytest.mark.parametrize(
    ("files", "program"),
    [
        (["Godot_mono.app/Contents/MacOS/Godot"], 0),
        (["Godot_v4.6-stable_win64.exe/Godot_v4.6-stable_win64.exe"], 0),  # Explorer names the folder after the zip
        (["Godot_v4.6-stable_win64.exe", "Godot_v4.6-stable_win64_console.exe"], 1),
        (["godot.exe", "godot.console.exe"], 1),
        (["GodotEngine.GodotEngine_Microsoft.Winget.Source_8wekyb3d8bbwe/Godot_v4.6-stable_win64.exe"], 0),
        (["org.godotengine.Godot"], 0),
    ],
)
def test_knows_each_systems_layout(tmp_path, files, program):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert set(places.programs_in(tmp_path)) == {tmp_path / files[program]}


@pytest.mark.parametrize("version", ["3.6", "4.3"])
def test_refuses_an_old_godot(install, version):
    old = install("bin/godot", version)
    for given in (old, None):
        with pytest.raises(LevelportError, match=rf"this is Godot {version}.* 4\.4 or newer"):
            find_godot(given)


def test_a_wrong_path_is_an_error_although_there_is_another_godot(tmp_path, install, stand_in):
    install("bin/godot")
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("text")
    for path, cause in (
        (tmp_path / "absent", "no such file"),
        (tmp_path / "empty", "holds no Godot"),
        (tmp_path / "notes.txt", "cannot run it"),
        (stand_in(tmp_path / "other", "print('Python 4.6.1')"), "does not answer"),
    ):
        with pytest.raises(LevelportError, match=cause):
            find_godot(path)


def test_says_how_to_get_godot():
    with pytest.raises(LevelportError, match=r"not found.*godotengine\.org.*--godot"):
        find_godot()


def test_works_when_the_settings_cannot_be_written(install):
    settings_folder().write_text("a file in the folder's place")
    assert install("bin/godot") == find_godot().path


def test_user_folders_follow_levelport_home(monkeypatch):
    assert settings_folder().parent == cache_folder().parent == Path(os.environ["LEVELPORT_HOME"])
    monkeypatch.delenv("LEVELPORT_HOME")
    assert "levelport" in settings_folder().parts
    assert "levelport" in cache_folder().parts
    assert settings_folder() != cache_folder()
