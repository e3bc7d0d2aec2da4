"""Assets as files, under names that are safe and that replace nothing."""

import os
from itertools import count
from pathlib import Path

from levelport.core.files import Bytes, read_file, write_file
from levelport.core.images import encode_png
from levelport.core.text import safe_name
from levelport.formats.dds import encode_dds
from levelport.level import Level, Sound, Texture

_DEEPEST = 16  # folders; further ones join the file's name
_SOUND_SUFFIXES = {b"RIFF": ".wav", b"OggS": ".ogg", b"ID3": ".mp3", b"\xff": ".mp3", b"fLaC": ".flac"}


def encoded(content: Texture | Level | Sound | Bytes, textures: str) -> tuple[Bytes, str | None]:
    """A file's bytes and its suffix; None keeps that of the asset's name."""
    match content:
        case Texture() if textures == "dds":
            return encode_dds(content.image), ".dds"
        case Texture():
            return encode_png(content.image.rgba()), ".png"
        case Level():
            from levelport.export.gltf import encode_glb

            return encode_glb(content), ".glb"
        case Sound():
            head = bytes(content.data[:4])
            return content.data, next((end for start, end in _SOUND_SUFFIXES.items() if head.startswith(start)), ".bin")
    return content, None


class Output:
    """A folder that is written as if case did not count, so that it can be copied to any system."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folders: dict[tuple[Path, str], Path] = {}
        self._taken: set[tuple[Path, str]] = set()
        self._last_numbers: dict[tuple[Path, str], int] = {}

    def write(self, name: str, data: Bytes, suffix: str | None) -> Path:
        """A file of an earlier run is used again when it holds the same bytes, and else left alone."""
        *folders, stem = "/".join(part for part in name.split("/") if part not in ("", ".", "..")).split("/", _DEEPEST)
        if suffix is None:
            stem, *extensions = stem.rsplit(".", 2)  # barrel.dx90.vtx
            suffix = "".join(f".{safe_name(extension)}" for extension in extensions if extension)
        folder = self._root
        for part in map(safe_name, folders):
            folder = self._subfolder(folder, part)
        path = self._claim(folder, safe_name(stem), suffix)
        while os.path.lexists(path) and not (os.path.isfile(path) and read_file(path) == data):  # noqa: PTH113
            path = self._claim(folder, safe_name(stem), suffix)
        if not os.path.lexists(path):
            write_file(path, data)
        return path

    def _subfolder(self, parent: Path, name: str) -> Path:
        key = parent, name.casefold()
        if key not in self._folders:
            self._folders[key] = self._claim(parent, name, "")
        return self._folders[key]

    def _claim(self, folder: Path, stem: str, suffix: str) -> Path:
        """The next name that this run has not used."""
        key = folder, (stem + suffix).casefold()
        names = ((n, f"{stem}-{n}{suffix}" if n > 1 else stem + suffix) for n in count(self._last_numbers.get(key, 1)))
        self._last_numbers[key], name = next(item for item in names if (folder, item[1].casefold()) not in self._taken)
        self._taken.add((folder, name.casefold()))
        return folder / name
