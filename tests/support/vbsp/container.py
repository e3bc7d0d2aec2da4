"""The map file around the lumps: its directory, compression, game lump and zip. Also ways to damage one."""

import bz2
import io
import struct
import zipfile
from lzma import FILTER_LZMA1, FORMAT_ALONE, compress

import numpy as np

from levelport.core.text import fold_path
from levelport.formats.source.lumps import GAME_LUMP_ENTRY, LUMP_COUNT, Lump

_REVISION_AT = 8 + 16 * LUMP_COUNT
_HEADER_BYTES = _REVISION_AT + 4
_REVISION = 1
_LUMP_VERSIONS = {
    Lump.FACES: 1,
    Lump.LIGHTING: 1,
    Lump.OCCLUSION: 2,
    Lump.LIGHTING_HDR: 1,
    Lump.LEAF_AMBIENT_HDR: 1,
    Lump.LEAF_AMBIENT: 1,
    Lump.FACES_HDR: 1,
}


def leaf_lump_version(map_version):
    return int(map_version > 19)


def write_map(lumps, game_lumps, files, *, version, l4d2_order, lzma):
    """`lumps` maps an index to bytes, and `game_lumps` are (id, version, bytes)."""
    versions = {**_LUMP_VERSIONS, Lump.LEAVES: leaf_lump_version(version), Lump.WORLD_LIGHTS: int(version >= 21)}
    data = bytearray(struct.pack(f"<4si{16 * LUMP_COUNT}xi", b"VBSP", version, _REVISION))
    for index in sorted(range(LUMP_COUNT), key=lambda index: index == Lump.PAKFILE):
        stored, unpacked = lumps.get(index, b""), 0
        if index == Lump.GAME:
            stored = _game_lump(game_lumps, len(data), lzma)
        elif index == Lump.PAKFILE:
            stored = _zip(files, lzma)
        elif lzma and stored:
            stored, unpacked = _compressed(stored), len(stored)
        _set_entry(data, index, l4d2_order, len(data), len(stored), versions.get(index, 0), unpacked)
        data += stored + bytes(-len(stored) % 4)
    return bytes(data)


def lump_bytes(data, index):
    """One lump of a built map, as it is stored."""
    offset, length, _, _ = _entry(data, index)
    return data[offset : offset + length]


def packed_files(path):
    """The files in a `.bsp` or `.bsp.bz2` on disk, by folded name."""
    data = bz2.decompress(path.read_bytes()) if path.suffix == ".bz2" else path.read_bytes()
    with zipfile.ZipFile(io.BytesIO(lump_bytes(data, Lump.PAKFILE))) as archive:
        return {fold_path(entry.filename): archive.read(entry) for entry in archive.infolist()}


def replace_lump(data, index, content, *, version=None):
    """A built map with other bytes, or an array, as one lump. They go uncompressed at the end of the file."""
    content, changed = _as_bytes(content), bytearray(data + bytes(-len(data) % 4))
    version = _entry(data, index)[2] if version is None else version
    _set_entry(changed, index, _has_l4d2_order(data), len(changed), len(content), version, 0)
    return bytes(changed + content)


def cut_lump(data, index, length=0):
    """A built map in which a lump ends after `length` bytes, or, if negative, that many bytes early."""
    offset, _, version, unpacked = _entry(data, index)
    changed, length = bytearray(data), len(lump_bytes(data, index)[:length])
    _set_entry(changed, index, _has_l4d2_order(data), offset, length, version, unpacked if length else 0)
    return bytes(changed)


def lump_file(index, content, *, version=0, revision=_REVISION):
    """The bytes of a `NAME_l_0.lmp`, which overrides one lump of the map `NAME.bsp` beside it."""
    content = _as_bytes(content)
    return struct.pack("<5i", 20, index, version, len(content), revision) + content


def _as_bytes(content):
    return content.tobytes() if isinstance(content, np.ndarray) else bytes(content)


def _has_l4d2_order(data):
    return struct.unpack_from("<i", data, 8 + 16 * Lump.PLANES)[0] < _HEADER_BYTES


def _entry(data, index):
    first, second, third, unpacked = struct.unpack_from("<4i", data, 8 + 16 * index)
    return (second, third, first, unpacked) if _has_l4d2_order(data) else (first, second, third, unpacked)


def _set_entry(data, index, l4d2_order, offset, length, version, unpacked):
    fields = (version, offset, length) if l4d2_order else (offset, length, version)
    struct.pack_into("<4i", data, 8 + 16 * index, *fields, unpacked)


def _compressed(data):
    alone = compress(data, FORMAT_ALONE, filters=[{"id": FILTER_LZMA1, "dict_size": 1 << 16}])
    properties, stream = alone[:5], alone[13:]
    return struct.pack("<4s2I", b"LZMA", len(data), len(stream)) + properties + stream


def _game_lump(children, offset, lzma):
    """A compressed list ends with an entry that only marks where the data ends."""
    entries = np.zeros(len(children) + lzma, GAME_LUMP_ENTRY)
    offset += 4 + entries.nbytes
    body = b""
    for row, (name, version, data) in enumerate(children):
        entries[row] = name[::-1], lzma, version, offset + len(body), len(data)
        body += _compressed(data) + b"\0" if lzma else data
    entries["offset"][len(children) :] = offset + len(body)
    return struct.pack("<i", len(entries)) + entries.tobytes() + body


def _zip(files, lzma):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo()
            entry.filename, entry.create_system = name, 0  # the constructor's choices depend on the system
            archive.writestr(entry, data, zipfile.ZIP_LZMA if lzma else zipfile.ZIP_STORED)
    return stream.getvalue()
