"""From a painting to the block-compressed mips of a texture and its normal map."""

import numpy as np

from levelport.core.colour import linear_to_srgb
from levelport.passes.stand_ins.art import PAINTERS
from levelport.passes.stand_ins.art.canvas import FLAT, Canvas, Field, Painting
from levelport.passes.stand_ins.art.dxt import encode_alpha, encode_colour

_WARM = np.array([1.0, 0.0, -1.2], np.float32)[:, None, None]
_SRGB = linear_to_srgb(np.linspace(0, 1, 4096))  # a table is five times as quick as the power
_BRIGHTEST = 0.995  # the share of pixels that are not clipped
_ALPHA_GAIN = 1.06  # for each mip: thin wires would otherwise fall below the mask's threshold at a distance


def paint(name: str) -> tuple[tuple[float, float, float], bool, bytes]:
    """The picture's average, whether it has alpha, and its mips: DXT5 if so, else DXT1.

    The mips of its normals follow, as DXT1 of half the side.
    """
    painting = PAINTERS[name](Canvas(name))
    height = (painting.height + FLAT).astype(np.float32)
    across, down = ((np.roll(height, -1, axis) - np.roll(height, 1, axis)) / 2 for axis in (1, 0))
    colour = _colour(painting, height, across, down)
    weights = FLAT + (1 if painting.alpha is None else painting.alpha)
    red, green, blue = ((colour * weights).sum(axis=(1, 2)) / weights.sum()).tolist()

    blocks = encode_colour(_SRGB.take((_blocks(colour) * (len(_SRGB) - 1) + 0.5).astype(np.intp)))
    if painting.alpha is not None:
        blocks = np.hstack([encode_alpha(_blocks(weights[None], _ALPHA_GAIN)[0].clip(0, 1)), blocks])
    normals = _blocks(_halved(np.stack([-across, -down, FLAT + 1])))
    normals /= np.sqrt((normals * normals).sum(axis=0))
    data = blocks.tobytes() + encode_colour(normals * 0.5 + 0.5).tobytes()
    return (red, green, blue), painting.alpha is not None, data


def _colour(painting: Painting, height: Field, across: Field, down: Field) -> Field:
    """Linear, grey on average, and as bright as fits, so that a tint seldom has to be above 1.

    A lightmap has no direction, so a normal map shows nothing under it. Soft light from above is painted in.
    """
    around = height
    for step in (1, 2):
        for axis in (0, 1):
            around = (np.roll(around, step, axis) + around + np.roll(around, -step, axis)) / 3
    relief = (1 + 0.42 * down + 0.2 * across + 0.2 * (height - around)).clip(0.45, 1.4)
    colour = (np.maximum(painting.shade, 0.02) * relief * np.maximum(1 + painting.warmth * _WARM, 0.1)).astype(
        np.float32
    )
    colour /= colour.mean(axis=(1, 2), keepdims=True)
    finished: Field = np.minimum(colour / np.quantile(colour.max(axis=0)[::3, ::3], _BRIGHTEST), 1, dtype=np.float32)
    return finished


def _blocks(planes: Field, gain: float = 1.0) -> Field:
    """All mips of (channels, side, side), as (channels, 16, blocks)."""
    blocks = []
    while True:
        channels, side = planes.shape[:2]
        whole = planes if side >= 4 else np.tile(planes, (1, 4 // side, 4 // side))
        count = whole.shape[1] // 4
        blocks.append(whole.reshape(channels, count, 4, count, 4).transpose(0, 2, 4, 1, 3).reshape(channels, 16, -1))
        if side == 1:
            return np.concatenate(blocks, axis=2, dtype=np.float32)
        planes = _halved(planes) * gain


def _halved(planes: Field) -> Field:
    rows = planes[:, ::2] + planes[:, 1::2]
    halved: Field = (rows[:, :, ::2] + rows[:, :, 1::2]) / 4
    return halved
