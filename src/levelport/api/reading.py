"""Opening maps."""

from collections.abc import Iterator
from typing import Any

from levelport.api.maps import Inputs, OnError, PathLike, for_each_map, only_map
from levelport.assets.inputs import MapFile
from levelport.games.game import LoadOptions, Scale
from levelport.games.registry import game_of
from levelport.level import Level
from levelport.passes.fill_light import add_fill_light


def load(path: PathLike, *, map_name: str | None = None, scale: Scale = "visual") -> Level:
    """The level of one map. `path` can be an archive; `map_name` chooses when it holds several.

    >>> level = levelport.load("de_rats.bsp.bz2", scale="hull")
    >>> doors = [entity for entity in level.entities if entity.class_name == "func_door"]
    """
    return level_of(only_map(path, map_name), LoadOptions(scale=scale))


def load_all(inputs: Inputs, *, scale: Scale = "visual", on_error: OnError = None) -> Iterator[Level]:
    """The level of each map in files, archives and folders, one at a time."""
    options = LoadOptions(scale=scale)
    return for_each_map(inputs, None, lambda file: level_of(file, options), on_error)


def info(inputs: Inputs, *, map_name: str | None = None, on_error: OnError = None) -> list[dict[str, Any]]:
    """For each map, what it holds, counted in its engine's own terms. Nothing is converted.

    >>> levelport.info("de_rats.bsp")[0]["brushes"]
    """
    return list(for_each_map(inputs, map_name, _facts, on_error))


def level_of(file: MapFile, options: LoadOptions) -> Level:
    return add_fill_light(game_of(file).load(file, options))


def _facts(file: MapFile) -> dict[str, Any]:
    return {"file": file.label, **game_of(file).describe(file)}
