"""Putting a level, its library files and the add-on into a project folder."""

import os
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from levelport.core.files import read_file, write_files
from levelport.core.ledger import Ledger
from levelport.export.godot.backups import backup_of, sealed
from levelport.export.godot.library import Library
from levelport.export.godot.options import GodotOptions
from levelport.export.godot.scene import encode_scene
from levelport.export.godot.text import quoted
from levelport.export.report import encode_report
from levelport.level import Level

_ADDON = Path(__file__).parents[2] / "addon"
_EDITABLE = (".tres", ".gdshader", ".import", ".png")  # people and Godot change these, and the change stays


class WrittenScene(NamedTuple):
    scene: Path
    report: Path
    backup: Path | None
    """Where the earlier scene went, if someone had changed it."""
    ledger: Ledger
    """The level's, with what Godot cannot take."""


def export_godot(level: Level, name: str, project: Path, options: GodotOptions) -> WrittenScene:
    """Write the level as `levels/NAME/NAME.tscn`: all of it, or on any failure nothing."""
    library = Library(options.prefix)
    data, ledger = encode_scene(level, library, options)
    folder = project / f"{options.prefix}levels/{name}"
    scene, report = folder / f"{name}.tscn", folder / "report.json"
    backup = backup_of(scene)

    files = _missing_library_files(project, library) | _changed_addon_files(project) | backup
    if not (project / "project.godot").exists():
        files[project / "project.godot"] = _project_settings(options)
    files[report] = encode_report(structs.replace(level, ledger=ledger))
    files[scene] = sealed(data)
    write_files(files)
    return WrittenScene(scene, report, next(iter(backup), None), ledger)


def _missing_library_files(project: Path, library: Library) -> dict[Path, bytes]:
    """A file of that name has that content, unless someone edited it or it was cut short."""
    files = {}
    is_new = not (project / library.folder).exists()
    shelves = {shelf: project / shelf for shelf in {name.rpartition("/")[0] for name in library.files}}
    for name, data in library.files.items():
        shelf, _, file_name = name.rpartition("/")
        path = shelves[shelf] / file_name
        size = 0 if is_new else _size(path)
        if not size or (size != len(data) and not name.endswith(_EDITABLE)):
            files[path] = data
    return files


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _changed_addon_files(project: Path) -> dict[Path, bytes]:
    files = {}
    for folder, _, names in os.walk(_ADDON):
        for source in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            path, data = project / "addons/levelport" / source.relative_to(_ADDON), bytes(read_file(source))
            if _size(path) != len(data) or read_file(path) != data:
                files[path] = data
    return files


def _project_settings(options: GodotOptions) -> bytes:
    names: dict[int, list[str]] = {}
    for name, number in options.all_layers.items():
        names.setdefault(number, []).append(name)
    layers = [f"3d_physics/layer_{number}={quoted(', '.join(names[number]))}" for number in sorted(names)]
    lines = [
        "config_version=5",
        "\n[application]\n",
        'config/name="levelport levels"',
        'run/main_scene="res://addons/levelport/viewer/viewer.tscn"',
        "\n[layer_names]\n",
        '3d_render/layer_20="baked light"',
        *layers,
        "\n[rendering]\n",
        "textures/default_filters/anisotropic_filtering_level=3",
    ]
    if options.textures == "png":
        lines.append("textures/vram_compression/import_etc2_astc=true")
    return "\n".join([*lines, ""]).encode()
