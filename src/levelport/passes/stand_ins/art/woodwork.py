"""Boards, bark, and things made of wood."""

import numpy as np

from levelport.passes.stand_ins.art.canvas import Canvas, Cells, Field, Painting, X, Y, inside, mix, ramp, to_line


def _grain(canvas: Canvas) -> Field:
    """Growth rings and fibres that run along x, with a spread of about 1."""
    rings = (canvas.noise(3, 14, 1.6, 7) * 2.4) % 1
    grain: Field = 1.7 * (ramp(rings, 0, 0.2) * ramp(rings, 1, 0.25) - 0.5) + 0.7 * canvas.noise(
        24, slope=0.5, stretch=14
    )
    return grain


def wood(canvas: Canvas) -> Painting:
    grain = _grain(canvas).T
    return Painting(1 + 0.1 * grain + 0.05 * canvas.noise(4, 30, stretch=0.2), 0.05 * grain, -0.018 * grain)


def _boards(canvas: Canvas, cells: Cells, gap: float, wear: float) -> Painting:
    grain, board = canvas.within(cells, _grain(canvas)), ramp(cells.edge, gap - 0.9, gap + 0.6)
    shade = 1 + 0.17 * canvas.each(cells) + (0.08 + 0.05 * wear) * grain + 0.05 * wear * canvas.noise(4, stretch=3)
    shade = mix(0.3, shade * mix(1 - 0.18 * wear, 1, ramp(cells.edge, 0, 5)), board)
    height = board * (0.5 + wear * (0.5 + 0.25 * canvas.each(cells))) + 0.08 * wear * grain
    return Painting(shade, height, 0.035 * canvas.each(cells) - 0.018 * grain)


def planks(canvas: Canvas) -> Painting:
    """Upright, weathered and nailed."""
    cells = canvas.courses(11, 1, uneven=0.5, ragged=0.25)
    boards = _boards(canvas, cells, 0.9, 1)
    nails = ramp(np.hypot(to_line(np.abs(cells.x) - 122, 3), np.abs(cells.y) - 5), 1.4, 0.5)
    return Painting((boards.shade * (1 - 0.55 * nails)).T, (boards.height - 0.3 * nails).T, boards.warmth.T)


def floorboards(canvas: Canvas) -> Painting:
    return _boards(canvas, canvas.courses(20, 2, uneven=0.5), 0.45, 0.2)


def siding(canvas: Canvas) -> Painting:
    cells = canvas.courses(14, 1, uneven=0.5)
    grain = canvas.within(cells, _grain(canvas))
    shade = (1 + 0.05 * canvas.each(cells) + 0.045 * grain) * mix(0.42, 1, ramp(cells.y, -9.5, -5))
    return Painting(
        shade * mix(0.7, 1, ramp(np.abs(cells.x), 128, 126.5)), cells.y * 0.06 + 0.04 * grain, -0.01 * grain
    )


def parquet(canvas: Canvas) -> Painting:
    """Squares of four strips, each across its neighbours."""
    boards = _boards(canvas, canvas.courses(16, 4), 0.45, 0.2)
    turned = (X // 64 + Y // 64) % 2 == 1
    shade, height, warmth = (np.where(turned, field.T[::-1], field) for field in boards[:3] if field is not None)
    return Painting(shade, height, warmth)


def bark(canvas: Canvas) -> Painting:
    ridges = np.abs(canvas.noise(12, 50, 1.2, 0.2)).clip(0, 1.2)
    flakes = canvas.noise(20, slope=0.7, stretch=0.6)
    return Painting(mix(0.45, 1.1, ramp(ridges, 0, 0.7)) + 0.1 * flakes, 1.8 * ridges + 0.2 * flakes, 0.03 * flakes)


def crate(canvas: Canvas) -> Painting:
    """Boards in a frame, with a brace."""
    boards, grain = _boards(canvas, canvas.courses(7, 1), 1, 0.7), _grain(canvas)
    depth, off_brace = inside(30, 30, 226, 226), np.abs(X + Y - 256) * 0.707 - 14
    sunk = np.minimum(depth, off_brace)
    is_upright = (np.abs(X - 128) > 98) & (np.abs(Y - 128) < 98)
    slanted = np.take_along_axis(grain, ((X + Y) % 256).astype(np.intp), 0)
    frame = 1.12 + 0.1 * np.where(depth > 0, slanted, np.where(is_upright, grain.T, grain))
    joints = ramp(np.abs(np.abs(Y - 128) - 98), 1.3, 0.3) * (depth < 0) + ramp(np.abs(depth), 1.3, 0.3)
    nails = ramp(np.hypot(to_line(X - 15, 256 / 113), to_line(Y - 15, 256 / 113)), 2.8, 1.6) * (depth < 0)
    frame = frame * (1 - 0.45 * joints.clip(0, 1) - 0.6 * nails) * mix(0.65, 1, ramp(inside(0, 0, 256, 256), 0, 3))
    field = ramp(sunk, -0.6, 0.6)
    shade = mix(frame, boards.shade * mix(0.5, 0.92, ramp(sunk, 0, 9)), field)
    return Painting(shade, mix(2.5, boards.height, ramp(sunk, -1.5, 1.5)), boards.warmth * field)


def panel_door(canvas: Canvas) -> Painting:
    """Twice as high as wide, once it is on a door."""
    grain = _grain(canvas)
    rows = ((16, 60), (74, 140), (166, 232))
    across = 37 - np.abs(np.abs(X - 128) - 52)
    down = np.max([np.minimum(Y - top, bottom - Y) for top, bottom in rows], axis=0) * 2
    depth = np.minimum(across, down)
    groove = ramp(depth, -1, 4) * ramp(depth, 17, 6)
    knob = ramp(np.hypot(X - 236, (Y - 150) * 2), 9, 6)
    is_rail = (down < 0) & (np.abs(X - 128) < 89)
    grain = np.where(is_rail, grain, grain.T)
    shade = (1 + 0.085 * grain) * (1 - 0.3 * groove) * mix(0.5, 1, ramp(inside(0, 0, 256, 256), 0, 2.5))
    return Painting(mix(shade, 1.7, knob), 0.04 * grain - 2 * groove + 3 * knob, -0.015 * grain - 0.15 * knob)


def books(canvas: Canvas) -> Painting:
    cells = canvas.courses(4, 30, uneven=0.7)
    top = -17 + 7 * canvas.each(cells)
    spine = ramp(cells.y - top, -0.5, 0.5) * mix(0.45, 1, ramp(cells.edge, 0, 2))
    bands = ramp(np.abs(np.abs(cells.y - top - 12) - 4), 1.3, 0.5) * (canvas.each(cells) > -0.3)
    shelf = ramp(np.abs(cells.y), 27.5, 28.5)
    shade = mix(mix(0.15, 1 + 0.55 * canvas.each(cells) + 0.7 * bands, spine), 1.1 + 0.1 * _grain(canvas), shelf)
    return Painting(shade, np.maximum(spine, 1.5 * shelf), (0.45 * canvas.each(cells) - 0.15) * spine * (1 - shelf))


PAINTERS = (wood, planks, floorboards, siding, parquet, bark, crate, panel_door, books)
