"""The `Level` object: the list of actors, and after it the navigation data and the world's geometry."""

from msgspec import Struct

from levelport.core.binary import Span
from levelport.core.errors import FormatError
from levelport.formats.thief.package.container import ThiefPackage
from levelport.formats.unreal.level import Url, find_level, read_actor_list
from levelport.formats.unreal.native import NativeReader
from levelport.formats.unreal.tables import Export
from levelport.formats.unreal.values import Reference

_HEAD = 13  # bytes before the actor list, in every map seen; they are not understood
_LONGEST_HEAD = 64


class LevelRecord(Struct, frozen=True, eq=False):
    """Offsets count from the start of the file."""

    export: Export
    actors: tuple[Export, ...]
    """The LevelInfo, the builder brush, then the rest. A map can hold deleted actors that are not listed here."""
    slots: tuple[int, ...]
    """The list as stored: the actors' numbers, 0 for an empty slot, and any number that names no export."""
    slots_offset: int
    """Of the count, which is stored twice before the numbers."""
    slots_end: int
    url: Url
    model: Reference | None
    static_data_offset: int | None
    """As the summary gives it. Saved games depend on it, so it must move with the bytes that it points at."""
    span: Span
    """The whole object, in which the render blocks of the BSP lie."""


def read_level(package: ThiefPackage) -> LevelRecord:
    export = find_level(package)
    if export is None:
        raise FormatError(f"{package.file}: this package is not a map: it holds no level")
    return NativeReader(package, export).run(_read)


def _read(reader: NativeReader) -> LevelRecord:
    package, export = reader.package, reader.export
    assert isinstance(package, ThiefPackage)
    start = reader.offset = _list_start(reader.span)
    actors, slots, slots_end, url = read_actor_list(reader)
    return LevelRecord(
        export=export,
        actors=actors,
        slots=slots,
        slots_offset=export.offset + start,
        slots_end=slots_end,
        url=url,
        model=reader.reference(),
        static_data_offset=package.ion.static_data_offset if package.ion else None,
        span=reader.span,
    )


def _list_start(span: Span) -> int:
    """Should a head have another length, the list is known by its repeated count."""
    for start in (_HEAD, *range(min(_LONGEST_HEAD, len(span) - 8))):
        count, capacity = span.unpack("<II", start)
        if 0 < count == capacity <= len(span) - start:
            return start
    return _HEAD
