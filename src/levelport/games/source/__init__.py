"""Maps of Valve's Source engine, as a `levelport.games.game.Game`."""

from typing import Any

from levelport.assets.inputs import MapFile
from levelport.core.files import Bytes
from levelport.formats.source.relatives import is_bsp
from levelport.games.game import LoadOptions
from levelport.level import Level


def recognises(name: str, data: Bytes) -> bool:
    return is_bsp(data)


def is_level(name: str, data: Bytes) -> bool:
    return True


def describe(file: MapFile) -> dict[str, Any]:
    from levelport.games.source.facts import facts

    return facts(file)


def load(file: MapFile, options: LoadOptions) -> Level:
    from levelport.games.source.loading import load_level

    return load_level(file, options)
