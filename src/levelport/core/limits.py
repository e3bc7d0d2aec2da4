"""How much a stranger's file may ask for. Each limit is checked before anything is allocated."""

from levelport.core.errors import LimitError

MIB = 1 << 20

UNPACKED_BYTES = 2048 * MIB
"""One unpacked file or lump. The offsets inside maps are signed 32-bit numbers, so no valid map is larger."""

ARCHIVE_DEPTH = 4
"""Archives inside archives. A `.bsp.bz2` in a zip in a rar is three deep."""

ARCHIVE_MEMBERS = 1_000_000
"""Entries of one archive. A whole game's VPK holds about a tenth of this."""

TEXTURE_SIDE = 16_384
"""Pixels; the most that graphics cards take."""

CORNERS = 32_000_000
"""Polygon corners, grid vertices or hull sides of one level. Records can share a range, so file size is no bound."""

HULL_WORK = 2_000_000_000
"""The cubes of the side counts of a level's brushes, added up: half a minute. Source's own limits allow half."""

LUXELS = 128_000_000
"""Lightmap texels of one level."""


def check(file: str, what: str, amount: int, limit: int) -> None:
    """Raise `LimitError` when `amount` is over `limit`."""
    if amount > limit:
        raise LimitError(f"{file}: {what} is {amount:,}, over the limit of {limit:,}")
