"""What an engine can offer beyond `levelport.games.game.Game`."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from levelport.core.files import Bytes
from levelport.level import Level, Sound, Texture

AssetKind: TypeAlias = Literal["texture", "mesh", "sound", "raw"]


class Asset(NamedTuple):
    """One thing that `levelport extract` can write."""

    kind: AssetKind
    name: str
    """As the file has it, with `/` between its parts. Only `raw` names end in an extension."""
    read: Callable[[], Texture | Level | Sound | Bytes]
    """May raise `LevelportError`. A mesh comes as a level of one instance, with its materials."""
