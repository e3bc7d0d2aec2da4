"""The search path of one map."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from levelport.assets.inputs import MapFile
from levelport.assets.search_path import FileSource
from levelport.core.files import Bytes
from levelport.core.ledger import Answer, Note, Origin


class MapHints(NamedTuple):
    """What a map tells about the game that it is for."""

    version: int = 0
    """Of the BSP format."""
    classes: Collection[str] = ()
    """Of its entities."""
    materials: Collection[str] = ()
    """As the map names them: `BRICK/BRICKWALL001A`, without `materials/` and `.vmt`."""


class SourceAssets:
    """Files by their path in a game, such as `materials/brick/wall.vmt`, in any case and with either slash."""

    def __init__(self, sources: Sequence[FileSource]) -> None:
        self._sources = sources
        self.notes: list[Note] = []
        """Look-ups can add to these, so read them last."""

    def find(self, path: str) -> Bytes | None:
        """The content from the first place that has the file. A damaged one raises `LevelportError`."""
        return next((data for source in self._sources if (data := source.find(path)) is not None), None)

    def answer(self, path: str) -> Answer:
        """Where `find` gets the file from."""
        return Answer(Origin.MISSING if self.find(path) is None else Origin.PACKED)


def find_assets(
    file: MapFile,
    packed: FileSource | None,
    hints: MapHints,
    *,
    game_dirs: Sequence[Path] = (),
    game_vpks: Sequence[Path] = (),
    find_games: bool = True,
) -> SourceAssets:
    """The map's pakfile, then what came with the map."""
    return SourceAssets([file.container] if packed is None else [packed, file.container])
