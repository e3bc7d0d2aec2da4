"""What `levelport dump` shows of the game's files."""

from collections.abc import Sequence
from pathlib import Path

from levelport.assets.inputs import MapFile
from levelport.core.files import Bytes
from levelport.formats.thief import FileKind, kind_of
from levelport.games.abilities import Contents
from levelport.games.game import LoadOptions


def recognises(name: str, data: Bytes) -> bool:
    return kind_of(name, data) is not None


def contents(file: MapFile, game_dirs: Sequence[Path]) -> Contents:
    from levelport.games.thief.dumping import packages, resources
    from levelport.games.thief.opening import Opened

    readers = {
        FileKind.BUNDLE: resources.bundle_contents,
        FileKind.EDITOR_MESH: resources.editor_mesh_contents,
        FileKind.MATERIAL_LIBRARY: resources.library_contents,
        FileKind.SOUND_METAFILE: resources.metafile_contents,
        FileKind.PACKAGE: packages.package_contents,
    }
    kind = kind_of(file.name, file.data) or FileKind.PACKAGE
    return readers[kind](Opened(file, LoadOptions(game_dirs=tuple(game_dirs))))
