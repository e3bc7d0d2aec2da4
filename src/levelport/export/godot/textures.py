"""Textures and lightmap pages as files that Godot draws."""

import numpy as np

from levelport.core.images import Image, PixelFormat, encode_png, full_mip_count, mip_size
from levelport.export.godot.library import Library
from levelport.formats.dds import encode_dds
from levelport.level import Texture

_SMALL_MIP = 4  # pixels; below one block, what a mip shows no longer matters

# Without this, Godot imports a PNG for 2D, without mips. Mode 2 is the target platform's own compression.
_PNG_SETTINGS = b"""[remap]

importer="texture"
type="CompressedTexture2D"

[params]

compress/mode=2
mipmaps/generate=true
detect_3d/compress_to=0
"""


def add_texture(library: Library, texture: Texture, *, as_png: bool, needs_alpha: bool) -> str:
    if not as_png:
        return library.add("textures", texture.name, ".dds", encode_dds(_loadable(texture.image, needs_alpha)))
    pixels = texture.image.rgba()
    path = library.add("textures", texture.name, ".png", encode_png(pixels if needs_alpha else pixels[..., :3]))
    library.add_beside(path, ".import", _PNG_SETTINGS)
    return path


def add_lightmap(library: Library, page: Image) -> str:
    """Always a DDS: a PNG cannot hold light above 1, and browsers and phones read RGB9E5."""
    return library.add("lightmaps", "", ".dds", encode_dds(page))


def _loadable(image: Image, needs_alpha: bool) -> Image:
    """Godot wants whole blocks and either one mip or all of them. It draws DXT1 without its one bit of alpha."""
    if image.format.is_block_compressed and (
        image.width % 4 or image.height % 4 or (needs_alpha and image.format is PixelFormat.DXT1)
    ):
        image = _decoded(image)
    count = full_mip_count(image.width, image.height)
    if len(image.mips) in (1, count):
        return image
    if max(mip_size(image.width, image.height, len(image.mips) - 1)) > _SMALL_MIP:
        return _with_reduced_mips(_decoded(image), count)
    sizes = [image.format.byte_size(*mip_size(image.width, image.height, mip)) for mip in range(len(image.mips), count)]
    return Image(image.format, image.width, image.height, [*image.mips, *(image.mips[-1][:size] for size in sizes)])


def _decoded(image: Image) -> Image:
    mips = [image.rgba(mip).tobytes() for mip in range(len(image.mips))]
    return Image(PixelFormat.RGBA8, image.width, image.height, mips)


def _with_reduced_mips(image: Image, count: int) -> Image:
    import PIL.Image

    last = PIL.Image.fromarray(np.asarray(image.rgba(len(image.mips) - 1)))
    sizes = [mip_size(image.width, image.height, mip) for mip in range(len(image.mips), count)]
    added = [last.resize(size, PIL.Image.Resampling.BOX).tobytes() for size in sizes]
    return Image(image.format, image.width, image.height, [*image.mips, *added])
