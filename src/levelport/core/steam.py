"""Finding Steam's libraries: the folders that hold a `steamapps` folder."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from levelport.core.text import decode_document

_PAIR = re.compile(r'"([^"\n]*)"[ \t]+"((?:[^"\\\n]|\\.)*)"')


def steam_libraries(installs: Iterable[Path] | None = None) -> list[Path]:
    """Each library that exists, once. A program in one lies in `LIBRARY/steamapps/common/NAME`.

    `installs` are the folders of Steam itself; by default, its usual places on this system.
    """
    libraries: dict[str, Path] = {}
    for install in _usual_installs() if installs is None else installs:
        for library in (install, *_listed_libraries(install)):
            if os.path.isdir(library / "steamapps"):  # noqa: PTH112 - Path.is_dir raises for a locked drive
                libraries.setdefault(os.path.normcase(os.path.realpath(library)), library)
    return list(libraries.values())


def _listed_libraries(install: Path) -> list[Path]:
    libraries = []
    for folder in ("steamapps", "config"):
        try:
            text = decode_document((install / folder / "libraryfolders.vdf").read_bytes())
        except OSError:
            continue
        for key, value in _PAIR.findall(text):
            # Older lists have the folder directly under its number; in newer ones numbers also give games' sizes.
            if key.lower() == "path" or key.isdigit():
                path = Path(re.sub(r'\\([\\"])', r"\1", value))
                if path.is_absolute():
                    libraries.append(path)
    return libraries


def _usual_installs() -> list[Path]:
    home = Path.home()
    if sys.platform == "win32":
        programs = (os.environ.get(variable) for variable in ("ProgramFiles(x86)", "ProgramFiles"))
        return [*_registered_installs(), *(Path(folder, "Steam") for folder in programs if folder)]
    if sys.platform == "darwin":
        return [home / "Library/Application Support/Steam"]
    return [
        home / ".steam/steam",
        Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share", "Steam"),
        home / ".var/app/com.valvesoftware.Steam/.local/share/Steam",
        home / "snap/steam/common/.local/share/Steam",
    ]


def _registered_installs() -> list[Path]:
    installs: list[Path] = []
    if sys.platform == "win32":
        import winreg

        for hive, key, name in (
            (winreg.HKEY_CURRENT_USER, r"Software\Valve\Steam", "SteamPath"),
            (winreg.HKEY_LOCAL_MACHINE, r"Software\WOW6432Node\Valve\Steam", "InstallPath"),
        ):
            try:
                with winreg.OpenKey(hive, key) as opened:
                    installs.append(Path(str(winreg.QueryValueEx(opened, name)[0])))
            except OSError:
                continue
    return installs
