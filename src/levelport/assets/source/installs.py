"""Finding the folders of Source games and mods: those that hold a `gameinfo.txt`."""

# This runs for every map, over every program in Steam. pathlib is slower, and raises where access is denied.
# ruff: noqa: PTH100, PTH110, PTH112

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from levelport.core.steam import app_folder, apps_folder, chosen_places

GAMEINFO = "gameinfo.txt"

_SPELLINGS = (GAMEINFO,) if sys.platform == "win32" else (GAMEINFO, "GameInfo.txt", "Gameinfo.txt")
_DEEPEST_MAP = 5  # `custom/NAME/maps/workshop/NUMBER`


def entries_of(folder: Path | str) -> list[os.DirEntry[str]]:
    """In the order of their names. A folder that cannot be listed holds nothing."""
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: (entry.name.lower(), entry.name))
    except (OSError, ValueError):
        return []


def subfolders(folder: Path | str) -> list[str]:
    entries = entries_of(folder)
    try:
        return [entry.path for entry in entries if entry.is_dir()]
    except OSError:  # a link to itself
        return [entry.path for entry in entries if os.path.isdir(entry)]


def child(folder: Path, path: str) -> Path | None:
    """What exists at a relative `path`, in any case."""
    for name in path.split("/"):
        if name == "..":
            folder = folder.parent
        elif os.path.exists(folder / name):
            folder /= name
        elif twin := next((entry for entry in entries_of(folder) if entry.name.lower() == name.lower()), None):
            folder = Path(twin.path)
        else:
            return None
    return folder


def is_mod(folder: Path | str) -> bool:
    """Games are mods of the engine, so this is true of `cstrike` and `hl2` too."""
    return any(os.access(f"{folder}{os.sep}{name}", os.F_OK) for name in _SPELLINGS)


def mods_in(folder: Path | str) -> list[Path]:
    """Among the folder itself and those directly in it."""
    return [Path(place) for place in (folder, *subfolders(folder)) if is_mod(place)]


def installed_mods(libraries: Sequence[Path]) -> list[Path]:
    """Those of Steam's programs, those in `sourcemods`, and those in the chosen places."""
    apps = [apps_folder(library) for library in libraries]
    shelves = [*(folder / "common" for folder in apps), *(chosen_places() or ())]
    mods = [mod for shelf in shelves for program in subfolders(shelf) for mod in mods_in(program)]
    for folder in apps:
        if sourcemods := child(folder, "sourcemods"):
            mods += mods_in(sourcemods)
    return distinct(mods)


def mod_around(path: Path) -> Path | None:
    """The mod among whose maps, archives or Workshop items a file lies."""
    path = absolute(path)
    can_be_mod = path.suffix.lower() in (".vpk", ".gma")  # a stray `gameinfo.txt` among downloads makes no game
    for folder in path.parents[: _DEEPEST_MAP + 1]:
        if can_be_mod and is_mod(folder):
            return folder
        name, dlc, number = folder.name.rpartition("_dlc")
        if dlc and number.isdigit() and is_mod(folder.parent / name):
            return folder.parent / name
        if folder.name.isdecimal() and folder.parts[-3:-1] == ("workshop", "content"):
            app = app_folder([folder.parent.parent.parent.parent], int(folder.name))
            mods = mods_in(app) if app else []
            return next((mod for mod in mods if mod.name.lower() != "hl2"), None)  # most games ship `hl2` too
        can_be_mod |= folder.name.lower() == "maps"
    return None


def absolute(path: Path) -> Path:
    """Links stay as they are: a mod's neighbours are those of the place that it is linked to from."""
    return Path(os.path.abspath(path))


def identity(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))


def distinct(paths: Iterable[Path]) -> list[Path]:
    """Each file or folder once, where it first appears."""
    found: dict[str, Path] = {}
    for path in paths:
        found.setdefault(identity(path), absolute(path))
    return list(found.values())
