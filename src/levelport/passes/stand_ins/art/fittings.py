"""Cloth, glass, lamps, signs, marks, and the grid of unfinished maps."""

import numpy as np

from levelport.passes.stand_ins.art.canvas import FLAT, Canvas, Painting, X, Y, inside, mix, ramp, to_line, wave


def grid(canvas: Canvas) -> Painting:
    nearest = [np.minimum(to_line(X, count), to_line(Y, count)) for count in (8, 2)]
    fine, bold = ramp(nearest[0], 1.1, 0.3), ramp(nearest[1], 1.7, 0.7)
    return Painting(1 + np.maximum(0.2 * fine, 0.42 * bold) + 0.012 * canvas.noise(5), -0.12 * bold)


def carpet(canvas: Canvas) -> Painting:
    pile, loops = canvas.noise(64, slope=0), wave(X, 64) * wave(Y, 64)
    shade = 1 + 0.1 * pile + 0.06 * loops + 0.03 * canvas.noise(5, 50, 0.7)
    return Painting(shade, 0.12 * pile + 0.1 * loops, 0.025 * canvas.grain())


def fabric(canvas: Canvas) -> Painting:
    threads = canvas.noise(40, slope=0, stretch=16) + canvas.noise(40, slope=0, stretch=1 / 16)
    weave, folds = wave(X, 64) * wave(Y, 64), canvas.noise(3, 10, stretch=0.3)
    return Painting(1 + 0.045 * threads + 0.08 * weave + 0.035 * folds, 0.1 * weave + 0.05 * threads + 0.8 * folds)


def glass(canvas: Canvas) -> Painting:
    smears = canvas.noise(4, 60, 1.3, 0.3)
    return Painting(1 + 0.025 * smears + 0.04 * wave(X + Y, 1) * wave(X + Y, 3), 0.15 * canvas.noise(3, 8))


def window(canvas: Canvas) -> Painting:
    cells = canvas.courses(3, 2)
    depth = np.minimum(cells.edge - 3, inside(12, 10, 244, 244))
    pane = ramp(depth, -0.7, 0.7)
    mirrored = 0.7 + 0.2 * ramp(Y, 256, 0) + 0.07 * canvas.noise(2, 8, 1.5) + 0.05 * canvas.each(cells)
    shade = mix(2 + 0.08 * canvas.noise(12), mirrored * mix(0.55, 1, ramp(depth, 0, 6)), pane)
    return Painting(shade, -2 * ramp(depth, -2, 1), 0.2 * (1 - pane) - 0.04)


def facade(canvas: Canvas) -> Painting:
    """Three floors of a building that is seen from afar."""
    cells = canvas.courses(3, 4)
    depth = np.minimum(15 - np.abs(cells.x), 22 - np.abs(cells.y + 3))
    pane = ramp(np.minimum(depth - 1.5, np.minimum(np.abs(cells.x), np.abs(cells.y + 10)) - 0.6), -0.4, 0.5)
    opening = ramp(depth, -0.5, 0.5)
    ledges = np.maximum(
        ramp(np.minimum(18 - np.abs(cells.x), 1.8 - np.abs(cells.y - 21)), -0.5, 0.5), ramp(cells.y, 38, 39)
    )
    wall = 1 + 0.04 * canvas.noise(8, slope=0.6) + 0.035 * canvas.noise(10, stretch=0.12) + 0.15 * ledges
    blind = ramp(cells.y + 18 - 16 * canvas.each(cells), 1, 0)
    shade = mix(mix(wall, 1.25, opening), 0.2 + 0.06 * canvas.each(cells) + 0.25 * blind, pane)
    return Painting(shade, 1.3 * ledges - opening - 0.5 * pane, -0.2 * pane * (1 - blind))


def light(canvas: Canvas) -> Painting:
    prisms = wave(X, 32) * wave(Y, 32)
    return Painting(1 + 0.03 * prisms + 0.035 * wave(X, 2) + 0.006 * canvas.noise(4), 0.15 * prisms)


def screen(canvas: Canvas) -> Painting:
    words = canvas.courses(18, 9, uneven=0.9)
    text = (words.edge > 4) * (canvas.each(words) > -0.2) * (canvas.noise(70, slope=0) > -0.6)
    lit = ramp(inside(10, 10, 246, 246), -1, 1)
    shade = mix(0.45, 0.9 + 0.08 * wave(Y, 64) + 1.3 * text * (inside(24, 28, 232, 228) > 0), lit)
    return Painting(shade, -1.5 * lit)


def sign(canvas: Canvas) -> Painting:
    """Hills and a sun in a margin: something to look at, that says nothing."""
    depth, hills = inside(14, 14, 242, 242), canvas.noise(2, 12, 1.7)
    shade = 1.05 + 0.25 * ramp(Y, 0, 150) + 0.35 * ramp(np.hypot(X - 176, Y - 70), 21, 19)
    warmth = -0.14 + 0.22 * ramp(Y, 20, 150) + FLAT
    for step in range(3):
        hill = ramp(Y - (120 + 34 * step + 11 * hills[80 * step][None]), -1, 1)
        shade, warmth = mix(shade, 0.85 - 0.22 * step, hill), mix(warmth, 0.08 * step - 0.08, hill)
    printed = ramp(depth, -0.5, 0.5)
    return Painting(mix(1.35, shade, printed) * (1 + 0.025 * canvas.noise(8)), -0.3 * printed, warmth * printed)


def stain(canvas: Canvas) -> Painting:
    blots, radius = canvas.noise(4, slope=1.1), np.hypot(X - 128, Y - 128) / 128
    alpha = ramp(1 - radius + 0.16 * blots, 0.1, 0.9) * ramp(radius, 1, 0.8) * 0.75
    return Painting(1 + 0.1 * canvas.noise(10), FLAT, FLAT, alpha)


def glow(canvas: Canvas) -> Painting:
    fade = ramp(np.hypot(X - 128, Y - 128) / 128, 1, 0) * (1 + 0.1 * canvas.noise(4, 30, 1.3))
    return Painting(FLAT + 1, FLAT, FLAT, (fade * fade).clip(0, 1))


PAINTERS = (grid, carpet, fabric, glass, window, facade, light, screen, sign, stain, glow)
