"""The static prop game lump, in the layouts of versions 4 to 11."""

import struct
from dataclasses import dataclass


@dataclass
class StaticProp:
    model: str
    origin: tuple
    angles: tuple = (0, 0, 0)
    solid: int = 6
    """0 is not solid, 2 is the bounding box and 6 is the model's own hulls."""
    skin: int = 0
    flags: int = 0
    scale: float = 1
    """Stored from version 11 on."""


def static_prop_lump(props, version, map_version):
    models = list(dict.fromkeys(prop.model for prop in props))
    return b"".join([
        struct.pack("<i", len(models)),
        *(struct.pack("128s", model.encode()) for model in models),
        struct.pack("<iH", 1, 0) if props else bytes(4),  # the leaves that the props are in
        struct.pack("<i", len(props)),
        *(_record(prop, models.index(prop.model), version, map_version) for prop in props),
    ])  # fmt: skip


def _record(prop, model, version, map_version):
    wide_flags = version == 10 and map_version < 21  # Team Fortress 2's layout, with junk in the old flags byte
    flags = 0xCD if wide_flags else prop.flags
    record = struct.pack(
        "<6f3H2Bi2f3f", *prop.origin, *prop.angles, model, 0, 1, prop.solid, flags, prop.skin, 0, 0, *prop.origin
    )
    if version >= 5:
        record += struct.pack("<f", 1)  # fade scale
    if version >= 6:
        record += bytes(4)  # the hardware that shows it
    if wide_flags:
        return record + struct.pack("<I2H", prop.flags, 32, 32)  # then a lightmap size
    # A tint, a switch for consoles, more flags, and the scale.
    later = {7: b"\xff" * 4, 9: bytes(4), 10: bytes(4), 11: struct.pack("<f", prop.scale)}
    return record + b"".join(field for since, field in later.items() if version >= since)
