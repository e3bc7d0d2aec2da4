"""Writing levels."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from levelport.api.maps import Inputs, OnError, PathLike, for_each_map
from levelport.api.reading import level_of
from levelport.assets.inputs import MapFile
from levelport.core.errors import LevelportError
from levelport.core.files import write_files
from levelport.core.ledger import Ledger
from levelport.core.text import safe_name
from levelport.export.godot import GodotOptions, export_godot
from levelport.export.report import encode_report
from levelport.games.game import LoadOptions, Scale
from levelport.level import Level

Target: TypeAlias = Literal["godot", "gltf", "json"]
Textures: TypeAlias = Literal["dds", "png"]


class Conversion(Struct, frozen=True, kw_only=True):
    """One level that was written."""

    name: str
    """As in its file names."""
    target: Target
    path: Path
    """The scene, or the one file of another target."""
    report: Path
    ledger: Ledger
    triangles: int
    lights: int
    player_starts: int
    backup: Path | None = None
    """The earlier scene, kept because someone had changed it."""


def convert(
    inputs: Inputs,
    output: PathLike,
    *,
    to: Target = "godot",
    map_name: str | None = None,
    scale: Scale = "visual",
    textures: Textures = "dds",
    folder: str = "",
    layers: Mapping[str, int] | None = None,
    on_done: Callable[[Conversion], object] | None = None,
    on_error: OnError = None,
) -> list[Conversion]:
    """Convert each map of `inputs` into the folder `output`. Of different maps with one name, later ones get -2, -3.

    `textures`, `folder` and `layers` concern the Godot target.

    >>> levelport.convert(["de_rats.bsp", "pack.zip"], "my_game", folder="old", layers={"water": 5})
    """
    reading = LoadOptions(scale=scale)
    writing = GodotOptions(textures=textures, folder=folder, layers=layers or {})
    _check_target(to)
    owners: dict[str, str] = {}

    def convert_one(file: MapFile) -> Conversion:
        level = level_of(file, reading)
        return _write(level, _free_name(level, owners), Path(output), to, writing)

    done = []
    for conversion in for_each_map(inputs, map_name, convert_one, on_error):
        done.append(conversion)
        if on_done:
            on_done(conversion)
    return done


def save(
    level: Level,
    output: PathLike,
    *,
    to: Target = "godot",
    textures: Textures = "dds",
    folder: str = "",
    layers: Mapping[str, int] | None = None,
) -> Conversion:
    """Write a level that `load` gave, perhaps changed since, as `convert` would."""
    _check_target(to)
    options = GodotOptions(textures=textures, folder=folder, layers=layers or {})
    return _write(level, safe_name(level.name), Path(output), to, options)


def _check_target(target: str) -> None:
    if target not in get_args(Target):
        raise LevelportError(f"there is no target called {target}; there are {', '.join(get_args(Target))}")


def _free_name(level: Level, owners: dict[str, str]) -> str:
    """`owners` has the hash of the map behind each name of this run. Windows and macOS ignore case."""
    name, number = safe_name(level.name), 1
    while owners.setdefault(name.casefold(), level.provenance.sha256) != level.provenance.sha256:
        number += 1
        name = f"{safe_name(level.name)}-{number}"
    return name


def _write(level: Level, name: str, output: Path, target: Target, options: GodotOptions) -> Conversion:
    backup = None
    if target == "godot":
        path, report, backup = export_godot(level, name, output, options)
    else:
        suffix, data = _single_file(level, target)
        path, report = output / f"{name}{suffix}", output / f"{name}.report.json"
        write_files({report: encode_report(level), path: data})
    return Conversion(
        name=name,
        target=target,
        path=path,
        report=report,
        ledger=level.ledger,
        triangles=sum(len(level.meshes[item.mesh].triangles) for item in level.instances if item.mesh is not None),
        lights=sum(light.entity is not None for light in level.lights),
        player_starts=sum(entity.is_spawn for entity in level.entities),
        backup=backup,
    )


def _single_file(level: Level, target: Target) -> tuple[str, bytes]:
    if target == "gltf":
        from levelport.export.gltf import encode_glb

        return ".glb", encode_glb(level)
    from levelport.export.json_level import encode_level

    return ".json", encode_level(level)
