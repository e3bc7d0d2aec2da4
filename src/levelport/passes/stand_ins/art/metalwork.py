"""Sheets, panels, grates and fences."""

import numpy as np

from levelport.passes.stand_ins.art.canvas import FLAT, Canvas, Painting, X, Y, inside, mix, ramp, to_line, wave


def metal(canvas: Canvas) -> Painting:
    brushed, dull = canvas.noise(30, slope=0.3, stretch=0.08), canvas.noise(4, slope=1.1)
    scratches = canvas.strokes(50, 22)[0]
    shade = 1 + 0.025 * brushed + 0.045 * dull + 0.014 * canvas.grain() + 0.13 * scratches
    return Painting(shade, 0.015 * brushed + 0.05 * dull - 0.1 * scratches, -0.008 * dull)


def metal_panels(canvas: Canvas) -> Painting:
    base, cells = metal(canvas), canvas.courses(2, 3)
    seam = ramp(cells.edge, 1.7, 0.4)
    upright = np.hypot(np.abs(cells.x) - 37, to_line(cells.y + 8, 16))
    level = np.hypot(to_line(cells.x, 256 / 18.5), np.abs(cells.y) - 58)
    rivets = ramp(np.minimum(upright, level), 2.3, 0.6)
    grime = ramp(cells.edge, 12, 0) * ramp(canvas.noise(9, stretch=0.3), -1.2, 2)
    shade = canvas.within(cells, base.shade) * (1 + 0.06 * canvas.each(cells)) * (1 - 0.55 * seam - 0.25 * grime)
    return Painting(shade + 0.1 * rivets, base.height - 1.2 * seam + 1.1 * rivets, base.warmth + 0.09 * grime)


def tread(canvas: Canvas) -> Painting:
    base, cells = metal(canvas), canvas.courses(16, 16)
    lean = (X // 16 + Y // 16) % 2 * 2 - 1
    lug = ramp(np.hypot((cells.x + lean * cells.y) / 11, (cells.x - lean * cells.y) / 2.9), 1.1, 0.5)
    return Painting(base.shade * (0.95 + 0.25 * lug), base.height + 1.1 * lug, base.warmth)


def corrugated(canvas: Canvas) -> Painting:
    base, fold = metal(canvas), wave(X, 20) + FLAT
    streaks = ramp(canvas.noise(9, stretch=0.1), 0.3, 2.6)
    lap = ramp(to_line(Y, 1), 1.8, 0.3)
    shade = base.shade * (1 + 0.13 * fold + 0.12 * wave(X + 3.2, 20)) * (1 - 0.22 * streaks - 0.3 * lap)
    return Painting(shade, 1.5 * fold - 0.6 * lap, 0.14 * streaks)


def rust(canvas: Canvas) -> Painting:
    base, pits = metal(canvas), canvas.noise(30, slope=0.4)
    eaten = ramp(canvas.noise(4, slope=1.35, stretch=0.6), -1, 0.5)
    shade = mix(base.shade * 1.15, 0.88 + 0.12 * pits + 0.1 * canvas.noise(8), eaten)
    return Painting(shade, eaten * (0.14 * pits - 0.3), 0.24 * (eaten - 0.6) + 0.03 * pits * eaten)


def machinery(canvas: Canvas) -> Painting:
    """Panels of several kinds: plain, sunk, slotted, and with a row of lamps."""
    base, cells = metal(canvas), canvas.courses(4, 3, uneven=0.6, ragged=0.5)
    kind, middle, seam = canvas.each(cells), ramp(cells.edge, 8, 10), ramp(cells.edge, 2, 0.5)
    slots = middle * (kind > 0.45) * ramp(wave(Y, 48), -0.3, 0.4)
    sunk = middle * (kind < -0.2)
    lamps = ramp(np.hypot(to_line(cells.x, 28), cells.y), 2.6, 1.4) * (kind < -0.6) * ramp(cells.edge, 13, 15)
    bolts = (
        ramp(np.abs(cells.edge - 5), 1.6, 0.6) * ramp(to_line(cells.x, 12), 1.6, 0.6) * ramp(np.abs(cells.y), 14, 18)
    )
    shade = base.shade * (1 + 0.1 * canvas.each(cells)) * (1 - 0.6 * seam - 0.55 * slots - 0.2 * sunk) + 0.7 * lamps
    return Painting(shade, base.height - 1.4 * seam - slots - 1.2 * sunk + bolts + lamps, base.warmth + 0.3 * lamps)


def steel_door(canvas: Canvas) -> Painting:
    base, depth = metal(canvas), inside(0, 0, 256, 256)
    frame = ramp(np.abs(np.minimum(inside(14, -99, 242, 999), inside(-99, 7, 999, 999) * 2)), 2.6, 0.8)
    kick, plate = ramp(inside(24, 218, 232, 248), -0.5, 1), ramp(inside(206, 124, 228, 150), -0.5, 1)
    lever = ramp(inside(178, 133, 222, 138), -0.5, 1.5)
    shade = base.shade * (1 - 0.55 * frame + 0.22 * kick + 0.2 * plate + 0.45 * lever) * mix(0.7, 1, ramp(depth, 0, 3))
    return Painting(shade, base.height - frame + 0.7 * (kick + plate) + 2 * lever, base.warmth)


def vent(canvas: Canvas) -> Painting:
    base, slat = metal(canvas), (Y % 16) / 16
    opening = ramp(to_line(X, 2), 5, 7)
    shade = base.shade * mix(1.05, mix(0.15, 1.2, ramp(slat, 0.1, 0.7)), opening)
    return Painting(shade, mix(2, 2 * slat, opening), base.warmth)


def stripes(canvas: Canvas) -> Painting:
    base, worn = metal(canvas), ramp(canvas.noise(10, slope=0.9), 1.3, 1.8)
    paint = ramp(wave(X + Y, 4), -0.08, 0.08)
    return Painting(base.shade * mix(mix(0.06, 1.9, paint), 0.6, worn), base.height - 0.3 * worn, -0.3 * worn)


def grate(canvas: Canvas) -> Painting:
    base = metal(canvas)
    bars = np.maximum(ramp(to_line(X, 12), 4.2, 3), ramp(to_line(Y, 6), 4.2, 3))
    return Painting(base.shade * mix(0.14, 1.2, bars), 2 * bars, base.warmth, bars)


def chain_link(canvas: Canvas) -> Painting:
    rising, falling = to_line(X + Y, 8), to_line(X - Y, 8)
    wire = np.minimum(rising, falling)
    shade = 1 + 0.2 * wave(np.where(rising < falling, X - Y, X + Y), 8) + 0.08 * canvas.noise(5)
    return Painting(shade, ramp(wire, 3.5, 0), 0.03 * canvas.noise(4), ramp(wire, 3.2, 1.6))


def bars(canvas: Canvas) -> Painting:
    base, rod = metal(canvas), np.minimum(to_line(X, 8), to_line(Y + 16, 1) * 0.7)
    round_rod = ramp(rod, 5, 0)
    return Painting(base.shade * (0.7 + 0.5 * round_rod), 2 * round_rod, base.warmth, ramp(rod, 4.8, 3.6))


def ladder(canvas: Canvas) -> Painting:
    base, rod = metal(canvas), np.minimum(to_line(X, 1) * 0.45, to_line(Y + 32, 3))
    round_rod = ramp(rod, 9, 0)
    return Painting(base.shade * (0.7 + 0.5 * round_rod), 3 * round_rod, base.warmth, ramp(rod, 8.6, 7.4))


PAINTERS = (
    *(metal, metal_panels, tread, corrugated, rust, machinery, steel_door),
    *(vent, stripes, grate, chain_link, bars, ladder),
)
