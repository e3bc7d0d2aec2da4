"""Brick, stone, concrete, plaster and tiles."""

import numpy as np

from levelport.passes.stand_ins.art.canvas import (
    FLAT,
    Canvas,
    Cells,
    Field,
    Painting,
    X,
    Y,
    cracks,
    mix,
    ramp,
    to_line,
    wave,
)


def plain(canvas: Canvas) -> Painting:
    fine = canvas.noise(30, slope=0.4)
    return Painting(1 + 0.022 * canvas.noise(4, slope=1.1) + 0.015 * fine, 0.03 * fine)


def plaster(canvas: Canvas) -> Painting:
    trowel, sand = canvas.noise(7, 60, 1.3), canvas.noise(60, slope=0)
    shade = 1 + 0.025 * canvas.noise(3, 40) + 0.018 * sand + 0.012 * canvas.noise(14, stretch=0.15)
    return Painting(shade, 0.05 * ramp(trowel, -0.4, 0.6) + 0.03 * trowel + 0.025 * sand, 0.006 * trowel)


def plaster_worn(canvas: Canvas) -> Painting:
    return _worn(canvas, plaster(canvas))


def wallpaper(canvas: Canvas) -> Painting:
    """Stripes, with a small flower in every other."""
    band = ramp(wave(X + 8, 8), -0.15, 0.15)
    across, down = to_line(X, 8), to_line(Y + 16 * (np.floor((X + 16) / 32) % 2), 8)
    petals = 3.6 + 1.8 * np.cos(4 * np.arctan2(down, across * 1.3))
    flower = ramp(np.hypot(across * 1.3, down) - petals, 0.8, -0.6)
    pin = ramp(np.abs(across - 10), 1.1, 0.3)
    fibre = canvas.noise(40, slope=0.3, stretch=0.4)
    shade = 0.95 + 0.09 * band - 0.2 * flower - 0.1 * pin + 0.02 * fibre + 0.02 * canvas.noise(3, 30)
    return Painting(shade, 0.2 * flower + 0.03 * fibre, 0.05 * flower - 0.015 * band)


def wallpaper_worn(canvas: Canvas) -> Painting:
    return _worn(canvas, wallpaper(canvas))


def _worn(canvas: Canvas, coat: Painting) -> Painting:
    bare = ramp(canvas.noise(4, slope=1.7), 1.5, 1.65)
    damp, split = ramp(canvas.noise(6, slope=1.2, stretch=0.25), 0, 2.5), cracks(canvas, 0.7)
    shade = mix(coat.shade, 0.84 + 0.05 * canvas.grain(), bare) * (1 - 0.2 * damp) * (1 - 0.3 * split)
    return Painting(shade, coat.height - 0.6 * bare - 0.4 * split, coat.warmth + 0.06 * damp)


def concrete(canvas: Canvas) -> Painting:
    cloud, grit = canvas.noise(4, slope=0.95), canvas.grain()
    pores = ramp(canvas.noise(50, 110, 0), 2.2, 3)
    shade = (1 + 0.06 * cloud + 0.035 * grit + 0.04 * ramp(canvas.noise(5, slope=1.3), 0.2, 0.7)) * (1 - 0.25 * pores)
    return Painting(shade, 0.1 * cloud + 0.04 * grit - 0.4 * pores, 0.01 * canvas.noise(3, 20))


def concrete_panels(canvas: Canvas) -> Painting:
    """Cast in forms, with the holes of their ties, and streaked by rain."""
    base, cells = concrete(canvas), canvas.courses(3, 2)
    seam = ramp(cells.edge, 1.5, 0.2)
    tie = ramp(np.hypot(np.abs(cells.x) - 44, np.abs(cells.y) - 24), 2.2, 0.9)
    streaks = ramp(canvas.noise(12, stretch=0.08), 0, 2.5) * ramp(cells.y, 50, -45)
    shade = base.shade * (1 + 0.035 * canvas.each(cells)) * (1 - 0.2 * seam - 0.3 * tie - 0.15 * streaks)
    return Painting(shade, base.height - 0.6 * seam - 0.8 * tie, base.warmth + 0.02 * streaks)


def slabs(canvas: Canvas) -> Painting:
    base, cells, split = concrete(canvas), canvas.courses(4, 4), cracks(canvas, 0.9)
    joint = ramp(cells.edge, 1.6, 0.3)
    shade = canvas.within(cells, base.shade) * (1 + 0.06 * canvas.each(cells)) * (1 - 0.45 * joint - 0.25 * split)
    return Painting(shade * mix(0.94, 1, ramp(cells.edge, 0, 8)), base.height - joint - 0.4 * split, base.warmth)


def _laid(canvas: Canvas, cells: Cells, joint: float, mortar: float, variety: float, rough: float) -> Painting:
    """Units in mortar. `joint` is half its width in pixels, and `mortar` its brightness."""
    chips, face, grit = canvas.noise(14, slope=0.8), canvas.within(cells, canvas.noise(8, slope=0.9)), canvas.grain()
    edge = cells.edge + 0.3 * rough * chips
    unit = ramp(edge, joint - 0.5, joint + 0.6)
    own = canvas.each(cells)
    shade = 1 + variety * (0.6 * own + 0.7 * own**3) + 0.075 * rough * face + 0.04 * grit
    shade = mix(mortar * (1 + 0.08 * grit + 0.08 * chips), shade, unit) * (1 + 0.04 * canvas.noise(3, 20))
    tilt = (canvas.each(cells) * cells.x + canvas.each(cells) * cells.y) * 0.02 * rough
    height = ramp(edge, joint - 0.6, joint + 1.4 * rough**2) * (0.9 * rough**1.5 + tilt) + 0.16 * rough * face * unit
    return Painting(shade, height, variety * 0.22 * canvas.each(cells) * unit - 0.32 * max(mortar - 1, 0) * (1 - unit))


def brick(canvas: Canvas) -> Painting:
    return _laid(canvas, canvas.courses(22, 7, bond=0.5), 0.95, 1.75, 0.28, 0.9)


def blocks(canvas: Canvas) -> Painting:
    return _laid(canvas, canvas.courses(12, 6, bond=0.5), 0.8, 0.78, 0.07, 0.7)


def masonry(canvas: Canvas) -> Painting:
    return _laid(canvas, canvas.courses(9, 5, uneven=0.6, ragged=0.45), 0.9, 0.6, 0.18, 1.4)


def flagstones(canvas: Canvas) -> Painting:
    return _laid(canvas, canvas.courses(6, 5, uneven=0.6, ragged=0.5), 0.9, 0.5, 0.15, 1.1)


def rubble(canvas: Canvas) -> Painting:
    return _laid(canvas, canvas.stones(7, 11, 0.9, 1.2), 0.9, 0.55, 0.24, 1.6)


def cobbles(canvas: Canvas) -> Painting:
    cells = canvas.courses(14, 11, uneven=0.45, ragged=0.2)
    rounded = cells.edge - 1.6 * ramp(np.hypot(cells.x / 11.5, cells.y / 9), 0.9, 1.4)
    return _laid(canvas, cells._replace(edge=rounded), 0.9, 0.45, 0.22, 1.55)


def _veins(canvas: Canvas) -> Field:
    broad, fine = np.abs(canvas.noise(2, 80, 1.9, 1.6)), np.abs(canvas.noise(4, 90, 1.7))
    veins: Field = 0.2 * np.exp(-broad * 9) + 0.08 * np.exp(-broad * 2) + 0.1 * np.exp(-fine * 8)
    return veins


def marble(canvas: Canvas) -> Painting:
    cells = canvas.courses(3, 3)
    veins, joint = canvas.within(cells, _veins(canvas)), ramp(cells.edge, 1.1, 0.2)
    shade = (1 - veins + 0.03 * canvas.noise(5) + 0.03 * canvas.each(cells)) * (1 - 0.3 * joint)
    return Painting(shade, -0.4 * joint, 0.12 * veins)


def _tiled(canvas: Canvas, count: int, grout: float, variety: float) -> Painting:
    cells = canvas.courses(count, count)
    tile, glaze = ramp(cells.edge, 0.4, 1.4), canvas.within(cells, canvas.noise(8, slope=0.9))
    shade = 1 + variety * canvas.each(cells) + 0.4 * variety * glaze
    shade = mix(grout * (1 + 0.1 * canvas.noise(5)), shade, tile)
    height = 0.7 * ramp(cells.edge, 0.2, 2.4) + 0.012 * (canvas.each(cells) * cells.x + canvas.each(cells) * cells.y)
    return Painting(shade, height, 0.2 * variety * canvas.each(cells))


def floor_tiles(canvas: Canvas) -> Painting:
    return _tiled(canvas, 8, 0.55, 0.075)


def wall_tiles(canvas: Canvas) -> Painting:
    return _tiled(canvas, 8, 0.65, 0.035)


def ceiling(canvas: Canvas) -> Painting:
    cells = canvas.courses(4, 4)
    rail, pits = ramp(cells.edge, 2.2, 1.3), ramp(canvas.noise(60, slope=0, stretch=1.6), 0.9, 2.2)
    tile = (1 + 0.025 * canvas.each(cells) - 0.13 * pits + 0.015 * canvas.noise(4)) * mix(
        0.72, 1, ramp(cells.edge, 1.8, 4)
    )
    return Painting(mix(tile, 1.08, rail), 0.6 * rail - 0.12 * pits, 0.01 * canvas.each(cells) + FLAT)


def roof_tiles(canvas: Canvas) -> Painting:
    cells = canvas.courses(10, 12, bond=0.5)
    lip = 12.3 - 3.2 * (cells.x / 10.7) ** 4 + 0.7 * canvas.each(cells)
    tile = ramp(cells.y - lip, 0.6, -0.8) * ramp(to_line(cells.x + 256 / 24, 12), 0.1, 1.3)
    lichen = canvas.noise(8, slope=0.8)
    shade = (1 + 0.17 * canvas.each(cells) + 0.07 * lichen) * mix(0.5, 1.05, ramp(cells.y, -15, -3))
    height = tile * (1 + cells.y / 16 - (cells.x / 12) ** 2 * 0.6)
    return Painting(mix(0.35, shade, tile), height, 0.05 * canvas.each(cells) - 0.015 * lichen)


PAINTERS = (
    *(plain, plaster, plaster_worn, wallpaper, wallpaper_worn, ceiling, concrete, concrete_panels, slabs),
    *(brick, blocks, masonry, flagstones, rubble, cobbles, marble, floor_tiles, wall_tiles, roof_tiles),
)
