"""The baked light of faces, packed into pages."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from levelport.core import limits
from levelport.core.arrays import Floats, Ints, Records, ranges, starts_of, within
from levelport.core.atlas import LARGEST_IMAGE, Atlas, pack_atlas
from levelport.core.colour import pack_rgb9e5, unpack_rgb9e5
from levelport.core.images import Image, PixelFormat
from levelport.core.ledger import Ledger
from levelport.core.text import counted
from levelport.formats.source.bsp import Bsp
from levelport.formats.source.lumps import Lump, MapFlag, SurfaceFlag
from levelport.games.source.faces import uses_hdr
from levelport.games.source.texinfo import Texinfos

_NO_STYLE = 255
_LUXEL_BYTES = 4
_BATCH = 65_536  # luxels at a time, which stay in the processor's cache
_BUMPED_BLOCKS = 4  # the flat light, then three directions


class Lightmaps(NamedTuple):
    atlas: Atlas
    images: Ints
    """For each face, its image in the atlas. Image 0 is white, for faces that take no light."""
    sizes: Ints
    """(images, 2)"""
    middle_texels: NDArray[np.uint32]
    """For each image."""

    def middles(self, faces: Ints) -> Floats:
        """The light in the middle of these faces."""
        return unpack_rgb9e5(self.middle_texels[self.images[faces]])

    def pages(self) -> list[Image]:
        return [
            Image(PixelFormat.RGB9E5, page.shape[1], page.shape[0], [page.astype("<u4", copy=False).data.cast("B")])
            for page in self.atlas.pages
        ]

    def uvs(self, vertex_counts: Ints, luxels: Floats) -> Floats:
        images = self.images.repeat(vertex_counts)
        last = (self.sizes - 1).astype(np.float32).take(images, axis=0)
        # Corners that the compiler added at T-junctions can lie a little outside; the border covers that much.
        return self.atlas.uvs(images, np.clip(luxels.astype(np.float32), -0.5, last + 0.5))


def pack_lightmaps(bsp: Bsp, faces: Records, texinfos: Texinfos, dark: set[int], ledger: Ledger) -> Lightmaps | None:
    """The light as it is when the map starts: all styles but the `dark` ones, added up. None for an unlit map."""
    lump = bsp.lump(Lump.LIGHTING_HDR if uses_hdr(bsp) else Lump.LIGHTING).data
    sizes = faces["luxel_size"].astype(np.int64) + 1
    areas, firsts = sizes[:, 0] * sizes[:, 1], faces["light_offset"].astype(np.int64)
    wanted = (firsts >= 0) & (faces["styles"][:, 0] != _NO_STYLE)
    lit = (
        wanted & ((sizes > 0) & (sizes <= LARGEST_IMAGE)).all(axis=1) & within(firsts, areas * _LUXEL_BYTES, len(lump))
    )
    if not lit.any():
        return None
    if damaged := int(np.count_nonzero(wanted & ~lit)):
        ledger.note("bad-lightmap", f"The light of {counted(damaged, 'face')} is damaged; they are drawn fully lit.")
    sizes, areas, firsts, faces = sizes[lit], areas[lit], firsts[lit], faces.compress(lit)
    bsp.check_demand("luxels", areas, len(lump) // _LUXEL_BYTES, limits.LUXELS)

    texels = _texels(lump, firsts, areas)
    starts = starts_of(areas)[:-1]
    is_on = ~np.isin(faces["styles"], [*dark, _NO_STYLE])
    is_on &= np.logical_and.accumulate(faces["styles"] != _NO_STYLE, axis=1)
    texels[ranges(starts[~is_on[:, 0]], areas[~is_on[:, 0]])] = 0
    blocks = np.where(texinfos.flags[faces["texinfo"]] & SurfaceFlag.BUMP_LIGHT, _BUMPED_BLOCKS, 1)
    strides = areas * (blocks * _LUXEL_BYTES + _sun_shadow_bytes(bsp))
    for slot in range(1, is_on.shape[1]):
        which = is_on[:, slot] & within(firsts + slot * strides, areas * _LUXEL_BYTES, len(lump))
        if not which.any():
            continue
        targets = ranges(starts[which], areas[which])
        added = _texels(lump, (firsts + slot * strides)[which], areas[which])
        texels[targets] = pack_rgb9e5(unpack_rgb9e5(texels[targets]) + unpack_rgb9e5(added))

    white = pack_rgb9e5(np.ones((1, 3)))
    middles = np.concatenate([white, texels[starts + sizes[:, 1] // 2 * sizes[:, 0] + sizes[:, 0] // 2]])
    sizes = np.concatenate([[[1, 1]], sizes])
    atlas = pack_atlas(np.concatenate([white, texels]), sizes[:, 0], sizes[:, 1])
    return Lightmaps(atlas, np.cumsum(lit) * lit, sizes, middles)


def _sun_shadow_bytes(bsp: Bsp) -> int:
    """What Counter-Strike: Global Offensive stores for each luxel after each style's light."""
    flags = int.from_bytes(bsp.lump(Lump.MAP_FLAGS).data[:4], "little") if bsp.version >= 21 else 0
    if not flags & MapFlag.SUN_SHADOWS:
        return 0
    return 4 if flags & MapFlag.WIDE_SUN_SHADOWS else 1


def _texels(lump: memoryview, firsts: Ints, areas: Ints) -> NDArray[np.uint32]:
    """Images that begin at these bytes, end to end. After sun shadows of one byte, they begin at any byte."""
    ends = firsts + areas * _LUXEL_BYTES
    joined = bytearray().join([lump[first:end] for first, end in zip(firsts.tolist(), ends.tolist(), strict=True)])
    texels = np.frombuffer(joined, "<u4")
    for first in range(0, len(texels), _BATCH):
        texels[first : first + _BATCH] = _to_rgb9e5(texels[first : first + _BATCH])
    return texels


def _to_rgb9e5(luxels: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Both forms share one exponent among the channels, so this only moves bits.

    A byte becomes a mantissa by repeating its top bit, which is 255 to 511. The exponent's bias is 15.
    """
    mantissas = np.asarray((luxels & 0xFF) << 1 | (luxels & 0xFF00) << 2 | (luxels & 0xFF0000) << 3, np.uint32)
    mantissas |= mantissas >> 8 & (1 | 1 << 9 | 1 << 18)
    exponents = (luxels.view(np.int32) >> 24) + 15
    texels = np.asarray(mantissas | exponents.view(np.uint32) << 27, np.uint32)
    beyond = np.flatnonzero(exponents.view(np.uint32) > 31)
    if len(beyond):
        scales = np.exp2(exponents[beyond].clip(-64, 64) - 15, dtype=np.float32)[:, None]
        texels[beyond] = pack_rgb9e5(unpack_rgb9e5(mantissas[beyond] | np.uint32(15 << 27)) * scales)
    return texels
