"""Opening maps."""

from collections.abc import Iterator
from typing import Any

from msgspec import structs

from levelport.api.maps import Inputs, OnError, PathLike, as_paths, for_each_map, only_map
from levelport.assets.inputs import MapFile
from levelport.games.game import LoadOptions, Scale
from levelport.games.registry import game_of
from levelport.level import Level
from levelport.passes.fill_light import add_fill_light
from levelport.passes.stand_ins import add_stand_ins


def load(path: PathLike, *, map_name: str | None = None, scale: Scale = "visual", game_dirs: Inputs = ()) -> Level:
    """The level of one map. `path` can be an archive; `map_name` chooses when it holds several.

    `game_dirs` are installed games, in which the packages that an Unreal map needs are looked for.

    >>> level = levelport.load("de_rats.bsp.bz2", scale="hull")
    >>> doors = [entity for entity in level.entities if entity.class_name == "func_door"]
    """
    return level_of(only_map(path, map_name), load_options(scale, game_dirs))


def load_all(
    inputs: Inputs, *, scale: Scale = "visual", game_dirs: Inputs = (), on_error: OnError = None
) -> Iterator[Level]:
    """The level of each map in files, archives and folders, one at a time."""
    options = load_options(scale, game_dirs)
    return for_each_map(inputs, None, lambda file: level_of(file, options), on_error)


def info(
    inputs: Inputs, *, map_name: str | None = None, actors: bool = False, on_error: OnError = None
) -> list[dict[str, Any]]:
    """For each map, what it holds, counted in its engine's own terms. Nothing is written.

    With `actors`, `placed` lists each entity with its position and rotation in the engine's own units.

    >>> levelport.info("de_rats.bsp")[0]["brushes"]
    """
    return list(for_each_map(inputs, map_name, lambda file: _facts(file, actors), on_error))


def load_options(scale: Scale, game_dirs: Inputs) -> LoadOptions:
    return LoadOptions(scale=scale, game_dirs=tuple(as_paths(game_dirs)))


def level_of(file: MapFile, options: LoadOptions) -> Level:
    level = game_of(file).load(file, options)
    return add_fill_light(add_stand_ins(level) if options.stand_ins else level)


def _facts(file: MapFile, actors: bool) -> dict[str, Any]:
    game = game_of(file)
    facts = {"file": file.label, **game.describe(file)}
    if actors:
        entities = game.load(file, LoadOptions()).entities if game.is_level(file.name, file.data) else []
        facts["placed"] = [
            {"id": item.id, "class": item.class_name, "name": item.name, **structs.asdict(item.placement)}
            for item in entities
        ]
    return facts
