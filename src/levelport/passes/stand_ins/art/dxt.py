"""Block compression of all of a picture's blocks at once.

Pillow 11.0 has no encoder, and the cache must hold the same bytes whichever version is installed.
"""

import numpy as np

from levelport.core.arrays import Pixels
from levelport.passes.stand_ins.art.canvas import Field

_STEPS = np.array([31, 63, 31], np.float32)[:, None]
_COLOUR_CODES = np.array([1, 3, 2, 0], np.uint32)  # from the second end to the first
_ALPHA_CODES = np.array([1, 7, 6, 5, 4, 3, 2, 0], np.uint64)


def encode_colour(texels: Field) -> Pixels:
    """(3, 16, blocks) from 0 to 1, as DXT1 blocks of four colours: (blocks, 8)."""
    mean = texels.mean(axis=1)
    spread = texels - mean[:, None]
    variances = np.einsum("ctb,ctb->cb", spread, spread)
    leading = np.where(variances[0] > variances[1], spread[0], spread[1])
    axis = np.einsum("ctb,tb->cb", spread, leading) + np.float32(1e-9)
    axis /= np.sqrt((axis * axis).sum(axis=0))
    along = np.einsum("ctb,cb->tb", spread, axis)
    # A little further apart than half a step, so that a smooth block gets the shades between two steps.
    low, high = (
        _rounded(mean + axis * (0.85 * reach)) for reach in (along.min(axis=0) - 0.02, along.max(axis=0) + 0.02)
    )
    low_code, high_code = (np.array([2048, 32, 1], np.float32) @ end for end in (low, high))
    first, second = (np.where(high_code >= low_code, a, b) / _STEPS for a, b in ((high, low), (low, high)))

    line = first - second
    line *= 3 / np.maximum((line * line).sum(axis=0), 1e-9)
    steps = np.rint(np.einsum("ctb,cb->tb", texels, line) - (second * line).sum(axis=0)).clip(0, 3)
    codes = _COLOUR_CODES.take(steps.astype(np.intp)) << np.arange(0, 32, 2, dtype=np.uint32)[:, None]
    ends = np.maximum(low_code, high_code).astype(np.uint32) | np.minimum(low_code, high_code).astype(np.uint32) << 16
    return np.stack([ends, np.bitwise_or.reduce(codes, axis=0)], axis=1).astype("<u4").view(np.uint8)


def _rounded(colours: Field) -> Field:
    """Green follows the rounding of red and blue, so that a grey turns lighter or darker, and not green or purple."""
    colours = colours.clip(0, 1)
    steps: Field = np.rint(colours * _STEPS)
    error = (steps[::2] / 31 - colours[::2]).mean(axis=0)
    steps[1] = np.rint((colours[1] + error) * 63).clip(0, 63)
    return steps


def encode_alpha(texels: Field) -> Pixels:
    """(16, blocks) from 0 to 1, as the first halves of DXT5 blocks: (blocks, 8)."""
    values = np.rint(texels * 255)
    low, high = values.min(axis=0), values.max(axis=0)
    steps = np.rint((values - low) * 7 / np.maximum(high - low, 1)).astype(np.intp)
    codes = _ALPHA_CODES.take(steps) << np.arange(16, 64, 3, dtype=np.uint64)[:, None]
    words = np.bitwise_or.reduce(codes, axis=0) | high.astype(np.uint64) | low.astype(np.uint64) << np.uint64(8)
    blocks: Pixels = words.astype("<u8")[:, None].view(np.uint8)
    return blocks
