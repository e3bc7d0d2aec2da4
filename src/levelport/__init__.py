"""Turn the levels of old games into Godot levels, glTF, JSON and T3D.

>>> import levelport
>>> level = levelport.load("examples/courtyard.bsp")
>>> done = levelport.convert("examples/courtyard.bsp", "out")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from levelport.core.errors import FormatError, LevelportError, LimitError, UnsupportedFormatError
from levelport.version import __version__

if TYPE_CHECKING:
    from levelport.api.comparing import diff
    from levelport.api.converting import Conversion, convert, save
    from levelport.api.dumping import dump
    from levelport.api.extracting import extract
    from levelport.api.installed import game_maps
    from levelport.api.reading import info, load, load_all
    from levelport.api.running import check, shot, view
    from levelport.api.surveying import survey
    from levelport.launch import Camera
    from levelport.level import Level

# Imported on first use, so that `levelport --help` does not wait for numpy.
_HOMES = {
    "api.comparing": ("diff",),
    "api.converting": ("Conversion", "convert", "save"),
    "api.dumping": ("dump",),
    "api.extracting": ("extract",),
    "api.installed": ("game_maps",),
    "api.reading": ("info", "load", "load_all"),
    "api.running": ("check", "shot", "view"),
    "api.surveying": ("survey",),
    "launch": ("Camera",),
    "level": ("Level",),
}

__all__ = [
    "Camera",
    "Conversion",
    "FormatError",
    "Level",
    "LevelportError",
    "LimitError",
    "UnsupportedFormatError",
    "__version__",
    "check",
    "convert",
    "diff",
    "dump",
    "extract",
    "game_maps",
    "info",
    "load",
    "load_all",
    "save",
    "shot",
    "survey",
    "view",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"levelport.{module}"), name)
        raise AttributeError(f"module 'levelport' has no attribute {name!r}")
