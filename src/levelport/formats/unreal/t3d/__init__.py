"""T3D, the text in which UnrealEd exports, copies and pastes actors.

    actors = read_t3d("Room.t3d", data, builtin_schema(guess_engine(data)))
    export = export_t3d(package, "DM-Test", schema, T3dOptions(saveable=True))

Every input is asked `is_t3d`, so all else is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from levelport.formats.unreal.t3d.detection import guess_engine, is_t3d

if TYPE_CHECKING:
    from levelport.formats.unreal.t3d.export import T3dExport, T3dOptions, export_t3d
    from levelport.formats.unreal.t3d.omissions import OMISSIONS
    from levelport.formats.unreal.t3d.reader import read_t3d
    from levelport.formats.unreal.t3d.writer import write_t3d

__all__ = ["OMISSIONS", "T3dExport", "T3dOptions", "export_t3d", "guess_engine", "is_t3d", "read_t3d", "write_t3d"]

_MODULES = {
    "OMISSIONS": "omissions",
    "T3dExport": "export",
    "T3dOptions": "export",
    "export_t3d": "export",
    "read_t3d": "reader",
    "write_t3d": "writer",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
