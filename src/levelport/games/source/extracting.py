"""The textures and sounds of Source: loose, in archives, or packed in a map."""

from collections.abc import Callable, Iterator
from functools import partial

from levelport.assets.inputs import MapFile
from levelport.core.files import Bytes
from levelport.core.text import printable
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.vtf import Vtf, read_vtf
from levelport.games.abilities import Asset
from levelport.games.game import LoadOptions
from levelport.games.source.contents import packed_files
from levelport.level import Sound, Texture

_FACES = ("px", "nx", "py", "ny", "pz", "nz", "sphere")
_SOUND_EXTENSIONS = ("wav", "mp3", "ogg")


def extractable(file: MapFile, options: LoadOptions) -> Iterator[Asset]:
    archive = packed_files(Bsp(file.label, file.data))
    for stored_name in archive.names:
        name, read = stored_name.replace("\\", "/"), partial(archive.read, stored_name)
        yield Asset("raw", name, read)
        if asset := loose_asset(name, b"", read):
            yield asset
    if archive.listing_fault:
        raise archive.listing_fault


def loose_asset(name: str, head: bytes, read: Callable[[], Bytes]) -> Asset | None:
    """The extension counts too, so that a texture with a damaged start is reported rather than passed over."""
    stem, dot, extension = name.rpartition(".")
    if not dot or "/" in extension:
        stem, extension = name, ""
    if head.startswith(b"VTF\0") or extension.lower() == "vtf":
        return Asset("texture", stem, lambda: _pictures(stem, read_vtf(printable(name), read())))
    if head[8:12] == b"WAVE" or extension.lower() in _SOUND_EXTENSIONS:
        return Asset("sound", stem, lambda: Sound(stem, read()))
    return None


def _pictures(name: str, vtf: Vtf) -> Texture | list[Asset]:
    def picture(frame: int, face: int) -> Texture:
        return Texture(name, vtf.frame(frame, face), vtf.clamp_u, vtf.clamp_v)

    if vtf.frame_count == vtf.face_count == 1:
        return picture(0, 0)
    frames = [f"_{frame:03}" for frame in range(vtf.frame_count)] if vtf.frame_count > 1 else [""]
    faces = [f"_{face}" for face in _FACES[: vtf.face_count]] if vtf.face_count > 1 else [""]
    return [
        Asset("texture", name + of_frame + of_face, partial(picture, frame, face))
        for frame, of_frame in enumerate(frames)
        for face, of_face in enumerate(faces)
    ]
