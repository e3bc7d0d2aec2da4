"""Telling a Source map from the other engines' files that are also called `.bsp`."""

import struct

from levelport.core.files import Bytes

SOURCE_VERSIONS = (19, 20, 21)

# Quake 1 and GoldSrc have no magic: a version, then 15 lumps as offset and length.
_WITHOUT_MAGIC = {29: "Quake 1", 30: "GoldSrc (Half-Life 1)"}
_OLD_HEADER = struct.Struct("<i30i")
_BY_MAGIC = {
    b"BSP2": "Quake 1 (BSP2)",
    b"2PSB": "Quake 1 (BSP2)",
    b"RBSP": "Quake 3 engine (Raven)",
    b"FBSP": "Quake 3 engine (Qfusion)",
    b"2015": "Quake 3 engine (Medal of Honor)",
    b"QBSP": "Quake 2 (extended)",
    b"rBSP": "Titanfall or Apex Legends",
    b"PSBV": "Xbox 360 or PlayStation 3 Source",
}
_IBSP_VERSIONS = {38: "Quake 2", 46: "Quake 3", 47: "Quake Live or Wolfenstein"}
_VBSP_VERSIONS = {
    17: "Vampire: Bloodlines",
    18: "Half-Life 2 beta",
    22: "Dota 2 or INFRA",
    23: "Dota 2",
    25: "Strata Source",
    27: "Contagion",
    4 << 16 | 20: "Dark Messiah",
}


def is_bsp(data: Bytes) -> bool:
    """A compiled map of Source or of one of its relatives."""
    return data[:4] == b"VBSP" or other_engine(data) is not None


def other_engine(data: Bytes) -> str | None:
    """Whose map this is, when it is a BSP that levelport does not read."""
    if len(data) < 8:
        return None
    magic, version = struct.unpack_from("<4si", data)
    if magic == b"VBSP":
        if version in SOURCE_VERSIONS:
            return None
        return f"{_VBSP_VERSIONS.get(version, 'modified Source')} map (VBSP version {version & 0xFFFF})"
    if magic == b"IBSP":
        return f"{_IBSP_VERSIONS.get(version, 'Quake engine')} map (IBSP version {version})"
    if magic in _BY_MAGIC and 0 <= min(version, int.from_bytes(data[4:8], "big"), key=abs) < 1 << 16:
        return f"{_BY_MAGIC[magic]} map"
    if len(data) >= _OLD_HEADER.size:
        version, *directory = _OLD_HEADER.unpack_from(data)
        if version in _WITHOUT_MAGIC and min(directory) >= 0 and _OLD_HEADER.size <= directory[2] < 1 << 28:
            return f"{_WITHOUT_MAGIC[version]} map (BSP version {version})"
    return None
