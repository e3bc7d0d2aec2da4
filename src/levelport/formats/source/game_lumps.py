"""Lump 35, a directory of further lumps that belong to the game and not to the engine."""

from levelport.core.binary import Cursor, Span
from levelport.formats.source import compression, lumps
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.lumps import Lump

STATIC_PROPS = "sprp"

_PACKED = 1
_MODEL_NAME_BYTES = 128
_WIDE_LEAVES_FROM_VERSION = 12
_SMALLEST_PROP_BYTES = 56


def read_game_lump(bsp: Bsp, name: str) -> tuple[Span, int] | None:
    """A game lump's unpacked bytes and version; None when the map has none of that name."""
    if not bsp.has(Lump.GAME):
        return None
    directory = Cursor(bsp.lump(Lump.GAME))
    entries = directory.records(lumps.GAME_LUMP_ENTRY, *directory.unpack("<i"))
    for _, flags, version, offset, length in entries[entries["id"] == name[::-1].encode()].tolist():
        label = f"game lump {name}"
        if not length:
            continue
        if flags & _PACKED:  # `length` is the unpacked size, so it can pass the end of a good file
            return Span(bsp.file, label, compression.unpack(Span(bsp.file, label, bsp.whole.data), offset)), version
        return bsp.whole.part(label, offset, length), version
    return None


def count_static_props(bsp: Bsp) -> int:
    found = read_game_lump(bsp, STATIC_PROPS)
    if found is None:
        return 0
    cursor, version = Cursor(found[0]), found[1]
    cursor.take(cursor.unpack("<i")[0] * _MODEL_NAME_BYTES, "the model names")
    cursor.take(cursor.unpack("<i")[0] * (4 if version >= _WIDE_LEAVES_FROM_VERSION else 2), "the leaf list")
    count: int = cursor.unpack("<i")[0]
    cursor.take(count * _SMALLEST_PROP_BYTES, f"{count} props")
    return count
