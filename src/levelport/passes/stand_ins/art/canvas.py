"""What the painters paint with. Everything here wraps round at the edges, so that the pictures tile."""

import hashlib
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from levelport.core.arrays import Ints

SIDE = 256

Field: TypeAlias = NDArray[Any]
"""Numbers that broadcast to (SIDE, SIDE)."""

X: Field = np.arange(SIDE, dtype=np.float32)[None] + 0.5
Y: Field = X.T
FLAT: Field = np.zeros((SIDE, SIDE), np.float32)

_ACROSS = np.arange(SIDE // 2 + 1, dtype=np.float32)[None]
_DOWN = np.fft.fftfreq(SIDE, 1 / SIDE).astype(np.float32)[:, None]


class Painting(NamedTuple):
    """Colour is relative to the picture's average, because each material tints it."""

    shade: Field
    """Linear brightness, around 1."""
    height: Field
    """In pixels."""
    warmth: Field = FLAT
    """Towards red above 0 and towards blue below; 0.1 is plain to see."""
    alpha: Field | None = None


class Cells(NamedTuple):
    """A division of the picture into bricks, boards or stones."""

    number: Ints
    edge: Field
    """Pixels to the nearest joint."""
    x: Field
    """Pixels from the middle of the cell."""
    y: Field


class Canvas:
    """A source of chance that gives the same for the same name, in every version of numpy."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._draws = 0

    def random(self, *shape: int) -> Field:
        """Evenly from 0 to 1."""
        self._draws += 1
        data = hashlib.shake_128(f"{self._name} {self._draws}".encode()).digest(2 * int(np.prod(shape)))
        values: Field = np.frombuffer(data, "<u2").reshape(shape) * np.float32(1 / 65536)
        return values

    def noise(self, low: float, high: float = SIDE, slope: float = 1.0, stretch: float = 1.0) -> Field:
        """Waves of `low` to `high` repeats, with a spread of 1. A `stretch` above 1 draws them out along x.

        Few waves below 3 repeats are what keeps a tiled wall from showing its tiles.
        """
        across, down = _ACROSS * np.float32(max(stretch, 1)), _DOWN / np.float32(min(stretch, 1))
        squared = across * across + down * down + np.float32(1e-3)
        strength = squared ** np.float32(-slope / 2) / (1 + (low * low / squared) ** 2) / (1 + (squared / high**2) ** 2)
        strength[0, 0] = 0
        phase = self.random(*strength.shape) * np.float32(2 * np.pi)
        waves = np.empty(strength.shape, np.complex64)
        waves.real, waves.imag = strength * np.cos(phase), strength * np.sin(phase)
        field: Field = np.fft.irfft2(waves).astype(np.float32, copy=False)
        field /= field.std()
        return field

    def grain(self) -> Field:
        """A value of its own for each pixel, with a spread of 1."""
        return (self.random(SIDE, SIDE) - 0.5) * 3.46

    def each(self, cells: Cells) -> Field:
        """A value from -1 to 1 for each cell."""
        values: Field = (self.random(int(cells.number.max()) + 1) * 2 - 1).take(cells.number)
        return values

    def within(self, cells: Cells, field: Field) -> Field:
        """Another part of `field` in each cell, so that grain and veins end at the joints."""
        count = int(cells.number.max()) + 1
        jumps = (self.random(2, count) * SIDE).astype(np.int32)
        rows = (Y.astype(np.int32) + jumps[0].take(cells.number)) & SIDE - 1
        columns = (X.astype(np.int32) + jumps[1].take(cells.number)) & SIDE - 1
        moved: Field = field.take(rows * SIDE + columns)
        return moved

    def courses(self, rows: int, columns: int, bond: float = 0.0, uneven: float = 0.0, ragged: float = 0.0) -> Cells:
        """Level rows. Every other is shifted by `bond` of a cell. `uneven` varies the lengths, `ragged` the heights."""
        lines = np.arange(rows + 1) + np.append(0, np.append(self.random(rows - 1) - 0.5, 0)) * ragged
        row, y, to_bed = _spans(lines * SIDE / rows, Y[:, 0])
        across = []
        for number in range(rows):
            joints = np.arange(columns + 1) + np.append(0, np.append(self.random(columns - 1) - 0.5, 0)) * uneven
            shift = (bond * (number % 2) + (float(self.random(1)[0]) * columns if uneven else 0)) * SIDE / columns
            across.append(_spans(joints * SIDE / columns, (X[0] + shift) % SIDE))
        column, x, to_joint = (np.stack(part)[row] for part in zip(*across, strict=True))
        return Cells(row[:, None] * columns + column, np.minimum(to_joint, to_bed[:, None]), x, y[:, None] + FLAT)

    def stones(self, columns: int, rows: int, jitter: float = 0.8, wobble: float = 0.0) -> Cells:
        """Irregular cells around scattered points. `wobble` bends their joints, in pixels."""
        x, y = X + FLAT, Y + FLAT
        if wobble:
            x, y = (x + wobble * self.noise(5, 30, 1.5)) % SIDE, (y + wobble * self.noise(5, 30, 1.5)) % SIDE
        width, height = SIDE / columns, SIDE / rows
        column = np.minimum((x / width).astype(np.int32), columns - 1)
        row = np.minimum((y / height).astype(np.int32), rows - 1)
        around = ((0, 0), (1, 1), (1, 1))
        points = np.pad((self.random(2, rows, columns) - 0.5) * jitter, around, "wrap")
        points += np.mgrid[-1 : rows + 1, -1 : columns + 1][::-1].astype(np.float32) + 0.5
        xs, ys = (points[0] * width).ravel(), (points[1] * height).ravel()
        home = ((row + 1) * (columns + 2) + column + 1).astype(np.intp)
        best, second, winner = FLAT + 1e9, FLAT + 1e9, home
        for step in (down * (columns + 2) + across for down in (-1, 0, 1) for across in (-1, 0, 1)):
            place = home + step
            distance = (x - xs.take(place)) ** 2 + (y - ys.take(place)) ** 2
            second = np.minimum(second, np.maximum(best, distance))
            winner = np.where(distance < best, place, winner)
            best = np.minimum(best, distance)
        numbers = np.pad(np.arange(rows * columns).reshape(rows, columns), 1, "wrap").take(winner)
        return Cells(numbers, (np.sqrt(second) - np.sqrt(best)) / 2, x - xs.take(winner), y - ys.take(winner))

    def strokes(self, count: int, length: float, width: float = 0.0, fan: float = np.pi) -> tuple[Field, Field]:
        """Blades or leaves, later ones on top: how high each lies, from 0 where there is none to 1, and its own value.

        `fan` is the most by which they turn from upright.
        """
        x, y, turn, size, value = self.random(5, count, 1, 1)
        along = np.linspace(0, 1, int(length * 1.6) + 1, dtype=np.float32)[:, None]
        side = np.linspace(-0.5, 0.5, int(width * 1.6) + 1, dtype=np.float32)[None]
        sine, cosine = np.sin((turn * 2 - 1) * fan), np.cos((turn * 2 - 1) * fan)
        forward, aside = along * length * (0.6 + 0.4 * size), side * width * np.sin(along**0.8 * np.pi)
        columns = (x * SIDE + forward * sine + aside * cosine + SIDE).astype(np.int32) & SIDE - 1
        rows = (y * SIDE - forward * cosine + aside * sine + SIDE).astype(np.int32) & SIDE - 1
        top = np.zeros(SIDE * SIDE, np.int64)
        np.maximum.at(top, (rows * SIDE + columns).ravel(), np.arange(1, rows.size + 1))
        layer = (np.arange(count, dtype=np.float32)[:, None, None] + 1) / count
        heights = np.append(np.float32(0), 0.75 * layer + 0.2 * along + 0.1 * side)
        values = np.append(np.float32(0), np.broadcast_to(value * 2 - 1, rows.shape))
        return heights.take(top).reshape(SIDE, SIDE), values.take(top).reshape(SIDE, SIDE)


def _spans(joints: Field, places: Field) -> tuple[Ints, Field, Field]:
    span = np.searchsorted(joints, places, "right").clip(1, len(joints) - 1) - 1
    start, end = joints[span], joints[span + 1]
    from_middle, to_joint = places - (start + end) / 2, np.minimum(places - start, end - places)
    return span, from_middle.astype(np.float32), to_joint.astype(np.float32)


def ramp(field: Field, start: float, end: float) -> Field:
    """Smoothly from 0 at `start` to 1 at `end`."""
    part: Field = ((field - start) / (end - start)).clip(0, 1)
    smooth: Field = part * part * (3 - 2 * part)
    return smooth


def mix(first: Field | float, second: Field | float, share: Field) -> Field:
    mixed: Field = first + (second - first) * share
    return mixed


def wave(place: Field, repeats: float) -> Field:
    """A sine from -1 to 1."""
    values: Field = np.sin(place * np.float32(2 * np.pi * repeats / SIDE))
    return values


def to_line(place: Field, repeats: float) -> Field:
    """Pixels to the nearest of evenly spaced lines, of which one is at 0."""
    gap = SIDE / repeats
    distance: Field = np.abs((place + gap / 2) % gap - gap / 2)
    return distance


def inside(left: float, top: float, right: float, bottom: float) -> Field:
    """Pixels from the outline of a rectangle; below 0 outside it."""
    depth: Field = np.minimum(np.minimum(X - left, right - X), np.minimum(Y - top, bottom - Y))
    return depth


def cracks(canvas: Canvas, rarity: float = 0.6) -> Field:
    """Thin broken lines, from 0 to 1."""
    field = canvas.noise(3, 70, 1.7)
    steepness = np.hypot(np.roll(field, 1, 0) - field, np.roll(field, 1, 1) - field) + 0.02
    lines: Field = ramp(np.abs(field) / steepness, 0.9, 0.1) * ramp(canvas.noise(3, 8), rarity, rarity + 0.8)
    return lines
