"""What levelport finds on this machine."""

import platform
from pathlib import Path
from typing import NamedTuple

from levelport.assets.source.installs import installed_mods
from levelport.assets.source.layout import Mod, Steam
from levelport.assets.thief import find_install
from levelport.assets.unreal_installs import find_unreal_installs
from levelport.core.errors import LevelportError
from levelport.core.folders import cache_folder, settings_folder
from levelport.core.steam import steam_libraries
from levelport.core.text import printable
from levelport.formats.archive.rar_tools import ADVICE, find_rar_tools
from levelport.launch import find_godot
from levelport.version import __version__


class Finding(NamedTuple):
    name: str
    found: bool
    detail: str


def diagnose(godot: Path | None = None) -> list[Finding]:
    """Converting needs nothing that can be missing here. A `godot` that is given and wrong is an error."""
    tools = find_rar_tools()
    return [
        Finding("levelport", True, f"{__version__} on Python {platform.python_version()}, {platform.system()}"),
        _godot(godot),
        Finding("rar", bool(tools), str(tools[0].program) if tools else f"to open .rar files, {ADVICE}"),
        *_games(),
        Finding("settings", True, str(settings_folder())),
        Finding("cache", True, str(cache_folder())),
    ]


def _godot(given: Path | None) -> Finding:
    try:
        godot = find_godot(given)
    except LevelportError as error:
        if given is not None:
            raise
        return Finding("Godot", False, f"view, check and shot need it. {error}")
    return Finding("Godot", True, f"{godot.version} at {godot.path} ({godot.found_by})")


def _games() -> list[Finding]:
    libraries = steam_libraries()
    thief = find_install().install
    engines = {
        "Source": [(Mod(folder, Steam()).title, folder) for folder in installed_mods(libraries)],
        "Unreal": [(install.title, install.folder) for install in find_unreal_installs()],
        "Thief": [("Thief: Deadly Shadows", thief)] if thief else [],
    }
    findings = [Finding("Steam", True, printable(str(library))) for library in libraries]
    for engine, games in engines.items():
        found = [Finding(engine, True, printable(f"{title} at {folder}")) for title, folder in games]
        findings += found or [Finding(engine, False, "no game was found; --game-dir names one for a conversion")]
    return findings
