"""Light maps from their shadow bits, as the engine makes them when it loads a map.

UE1 stores nothing else. UE2 stores finished textures too, unless the map was built with uncompressed light.
"""

from collections.abc import Sequence

import numpy as np

from levelport.core.arrays import Floats, Pixels
from levelport.games.unreal.lamps import Lamp

_EVEN_EFFECTS = ("nonincidence", "quadraticnonincidence", "cylinder")


def relit(
    size: tuple[int, int], frame: Floats, normal: Floats, ambient: Floats, lit_by: Sequence[tuple[Lamp, Pixels]]
) -> Pixels:
    """(height, width, 3) bytes, in which 127.5 is full light.

    `frame` has the position of the first texel and the steps to the next along a row and down a column. Each lamp
    comes with a (height, width) array that is 1 where it is not in shadow.
    """
    width, height = size
    light: Floats = np.broadcast_to(ambient.astype(np.float32), (height, width, 3))
    if lit_by:
        lamps = [lamp for lamp, _ in lit_by]
        strengths = _strengths(lamps, size, frame, normal) * _softened(np.array([shadow for _, shadow in lit_by]))
        colours = np.array([lamp.colour for lamp in lamps], np.float32)
        light = light + (strengths.reshape(len(lamps), -1).T @ colours).reshape(height, width, 3)
    return np.asarray(np.nan_to_num(light * 127.5 + 0.5).clip(0, 255), np.uint8)


def _strengths(lamps: Sequence[Lamp], size: tuple[int, int], frame: Floats, normal: Floats) -> Floats:
    """(lamps, height, width), from 0 to 1."""
    origin, across, down = frame.astype(np.float32)
    to_origin = origin - np.array([lamp.position for lamp in lamps], np.float32)
    along_row = to_origin.T[..., None, None] + across[:, None, None, None] * np.arange(size[0], dtype=np.float32)
    rays = along_row + down[:, None, None, None] * np.arange(size[1], dtype=np.float32)[:, None]  # x, y and z first
    distances = np.sqrt(rays[0] ** 2 + rays[1] ** 2 + rays[2] ** 2) + 1e-3
    heights = np.abs(to_origin @ normal.astype(np.float32))[:, None, None]
    reach = (distances / np.array([lamp.radius for lamp in lamps], np.float32)[:, None, None]).clip(0, 1)
    strengths: Floats = (1 + reach * reach * (2 * reach - 3)) * heights / distances
    for index, lamp in enumerate(lamps):
        if lamp.effect == "sunlight":
            strengths[index] = abs(lamp.direction @ normal)
        elif lamp.effect in _EVEN_EFFECTS:
            strengths[index] = 1 - reach[index] ** 2 if lamp.effect != "nonincidence" else 1 - reach[index]
        elif lamp.cone > -1:
            cosines = np.tensordot(lamp.direction, rays[:, index], 1) / distances[index]
            strengths[index] *= ((cosines - lamp.cone) / (1 - lamp.cone)).clip(0, 1) ** 2
    return strengths


def _softened(shadows: Pixels) -> Floats:
    """Each texel with its eight neighbours."""
    padded = np.pad(shadows, ((0, 0), (1, 1), (1, 1)), mode="edge")
    rows = padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]
    return np.asarray(rows[:, :, :-2] + 2 * rows[:, :, 1:-1] + rows[:, :, 2:], np.float32) / np.float32(16)


def unpacked_bits(bits: memoryview, width: int, height: int, stride: int) -> Pixels:
    """(height, width) of 0 and 1. The caller has checked that `bits` holds `height` rows of `stride` bytes."""
    rows = np.frombuffer(bits, np.uint8, height * stride).reshape(height, stride)
    return np.unpackbits(rows, axis=1, count=width, bitorder="little")
