"""Pixels for what glTF has no place for: light above 1, and surfaces that add or multiply."""

import numpy as np

from levelport.core.arrays import Floats, Pixels
from levelport.core.colour import linear_to_srgb
from levelport.core.images import Image
from levelport.level import Blend

_BRIGHTEST_LIGHT = 8.0  # a few luxels beside a lamp must not take the 256 steps from all the others
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)


def scaled_lightmap(page: Image) -> tuple[Pixels, float]:
    """sRGB bytes, and the scale that their linear values are multiplied by to give the light again."""
    light = page.linear()[..., :3]
    scale = float(np.clip(light.max(), 1, _BRIGHTEST_LIGHT))
    return _bytes(linear_to_srgb(light / scale)), scale


def as_alpha_blend(linear: Floats, blend: Blend) -> Floats:
    """Linear colour and alpha that, blended by alpha, come nearest to adding or multiplying by `linear`.

    Adding is exact over black, and multiplying is exact for greys.
    """
    colour, alpha = np.clip(linear[..., :3], 0, 1), linear[..., 3:]
    if blend is Blend.ADD:
        cover = colour.max(axis=-1, keepdims=True)
        return np.concatenate([colour / np.maximum(cover, 1e-9), cover * alpha], axis=-1)
    return np.concatenate([np.zeros_like(colour), (1 - colour @ _LUMINANCE)[..., None] * alpha], axis=-1)


def resized(image: Image, width: int, height: int) -> Image:
    """Channel by channel, so that colour survives where alpha is 0."""
    if (image.width, image.height) == (width, height):
        return image
    import PIL.Image

    bands = PIL.Image.fromarray(image.rgba()).split()
    channels = [np.asarray(band.resize((width, height), PIL.Image.Resampling.BILINEAR)) for band in bands]
    return Image.from_rgba(np.stack(channels, axis=-1))


def green_flipped(normals: Image) -> Pixels:
    """In glTF's normal maps green points up the image."""
    pixels = normals.rgba()[..., :3].copy()
    pixels[..., 1] = 255 - pixels[..., 1]
    return pixels


def srgb_bytes(linear: Floats) -> Pixels:
    """From linear colour and alpha."""
    return _bytes(np.concatenate([linear_to_srgb(linear[..., :3]), linear[..., 3:]], axis=-1))


def _bytes(values: Floats) -> Pixels:
    pixels: Pixels = np.rint(np.clip(values, 0, 1) * 255).astype(np.uint8)
    return pixels
