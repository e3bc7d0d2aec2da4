"""Telling the game's files from all others. Every input is asked this, so it loads no reader."""

from enum import StrEnum

from levelport.core.files import Bytes
from levelport.formats.thief.summary import is_thief_package

BUNDLE_MAGIC = b"\x01\0\0\xc0"
EDITOR_MESH_MAGIC = b"1FFE"
MATERIAL_LIBRARY_MAGIC = b"\x03\0\0\0\xce\xfa\0\0"

BUNDLE_RELATIVES = {
    ".cbt": "a compressed bundle (.cbt), whose layout is not known",
    ".xbt": "a bundle of the Xbox version (.xbt), in a layout that is not known",
    ".ibd": "a bundle of Deus Ex: Invisible War (.ibd), in a layout that is not known",
}
"""These are read only where they prove to be laid out as an `.ibt` is."""


class FileKind(StrEnum):
    PACKAGE = "package"
    BUNDLE = "bundle"
    EDITOR_MESH = "editor mesh"
    MATERIAL_LIBRARY = "material library"
    SOUND_METAFILE = "sound metafile"


_BY_MAGIC = {
    BUNDLE_MAGIC: FileKind.BUNDLE,
    EDITOR_MESH_MAGIC: FileKind.EDITOR_MESH,
    MATERIAL_LIBRARY_MAGIC: FileKind.MATERIAL_LIBRARY,
}
_BY_EXTENSION = {".csc": FileKind.SOUND_METAFILE, **dict.fromkeys(BUNDLE_RELATIVES, FileKind.BUNDLE)}


def kind_of(name: str, data: Bytes) -> FileKind | None:
    """The name counts only for the kinds that have no known signature."""
    if is_thief_package(data):
        return FileKind.PACKAGE
    head = bytes(data[:8])
    signed = (kind for magic, kind in _BY_MAGIC.items() if head.startswith(magic))
    return next(signed, None) or _BY_EXTENSION.get(name[-4:].lower())
