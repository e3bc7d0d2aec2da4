"""The `Level` object, which says what is in a map and in which order."""

from msgspec import Struct

from levelport.core.arrays import Records
from levelport.core.errors import FormatError
from levelport.formats.unreal.compact import INDEX, RecordLayout
from levelport.formats.unreal.native import NativeReader
from levelport.formats.unreal.package import Package
from levelport.formats.unreal.tables import Export
from levelport.formats.unreal.values import Reference

REACH_SPEC = RecordLayout(
    ("distance", "<i4"),
    ("start", INDEX),  # the actors' numbers
    ("end", INDEX),
    ("collision_radius", "<i4"),
    ("collision_height", "<i4"),
    ("reach_flags", "<i4"),
    ("pruned", "u1"),
)

_TEXT_BLOCKS = 16


class Url(Struct, frozen=True):
    protocol: str
    host: str
    map: str
    portal: str
    options: tuple[str, ...]
    port: int
    valid: bool


class LevelRecord(Struct, frozen=True, eq=False):
    actors: tuple[Export, ...]
    """In CSG order: the LevelInfo, the builder brush, then the rest, with the editor's cameras.

    A map can hold deleted actors that are not listed here.
    """
    slots: tuple[int, ...]
    """The list as stored: the actors' numbers, 0 for an empty slot, and any number that names no export."""
    slots_end: int
    """The offset after the list, from the start of the file. It begins at the object's `native_offset`."""
    url: Url
    model: Reference | None
    """The built world."""
    reach_specs: Records
    """`REACH_SPEC` records, in UE1. Those of UE2 are objects."""
    travel_info: tuple[tuple[str, str], ...]
    unread: int
    """Bytes at the object's end that are not understood."""


def find_level(package: Package) -> Export | None:
    """The package's level; None when it is not a map."""
    levels = package.of_class("Level")
    return next((export for export in levels if export.name.lower() == "mylevel"), levels[0] if levels else None)


def read_level(package: Package, export: Export | None = None) -> LevelRecord:
    """The given level, or the package's own."""
    export = export or find_level(package)
    if export is None:
        raise package.explain(FormatError(f"{package.file}: this package is not a map: it holds no level"))
    return NativeReader(package, export, "Level").run(_read)


def read_actor_list(reader: NativeReader) -> tuple[tuple[Export, ...], tuple[int, ...], int, Url]:
    """The list at the reader's place and the URL after it: a record's `actors`, `slots`, `slots_end` and `url`."""
    count, capacity = reader.unpack("<ii")
    if capacity < count:
        raise reader.error(f"the actor list has {count} entries and room for {capacity}")
    slots = tuple(reader.indices(count).tolist())
    slots_end = reader.export.offset + reader.offset
    protocol, host, map_name, portal = (reader.string() for _ in range(4))
    options = tuple(reader.string() for _ in range(reader.count()))
    port, valid = reader.unpack("<ii")
    exports = reader.package.exports
    actors = tuple(exports[number - 1] for number in slots if 0 < number <= len(exports))
    return actors, slots, slots_end, Url(protocol, host, map_name, portal, options, port, bool(valid))


def _read(reader: NativeReader) -> LevelRecord:
    actors, slots, slots_end, url = read_actor_list(reader)
    model = reader.reference()
    if model is not None and model.class_name.lower() != "model":
        raise reader.error("the level's world is not a Model")
    reach_specs = reader.table(REACH_SPEC, None if reader.package.dialect.engine == 1 else 0)
    travel_info = reader.attempt(_read_tail) or ()
    return LevelRecord(actors, slots, slots_end, url, model, reach_specs, travel_info, reader.remaining)


def _read_tail(reader: NativeReader) -> tuple[tuple[str, str], ...]:
    reader.take(4)  # the approximate time
    reader.indices(1 + _TEXT_BLOCKS)  # the first deleted actor, and the text blocks
    return tuple((reader.string(), reader.string()) for _ in range(reader.count(2)))
