"""`Sound`: a whole audio file."""

from msgspec import Struct

from levelport.formats.unreal.native import NativeReader
from levelport.formats.unreal.package import Package
from levelport.formats.unreal.tables import Export


class Sound(Struct, frozen=True, eq=False):
    file_type: str
    """Usually `WAV`. It is the package's word: check `data` before it becomes a file's extension."""
    likelihood: float
    """Its weight in a group of sounds; 1 where none is stored."""
    data: memoryview


def read_sound(package: Package, export: Export) -> Sound:
    return NativeReader(package, export, "Sound").run(_read)


def _read(reader: NativeReader) -> Sound:
    file_type = reader.name()
    sound = reader.attempt(_read_weighted, file_type) or reader.attempt(_read_plain, file_type)
    if sound is None:
        raise reader.error("the audio does not end where the object does")
    return sound


def _read_weighted(reader: NativeReader, file_type: str) -> Sound:
    return Sound(file_type, reader.unpack("<f")[0], reader.lazy_bytes())


def _read_plain(reader: NativeReader, file_type: str) -> Sound:
    return Sound(file_type, 1.0, reader.lazy_bytes())
