"""Earth, rock, plants, water and sky."""

import numpy as np

from levelport.passes.stand_ins.art.canvas import FLAT, Canvas, Field, Painting, X, Y, cracks, mix, ramp


def grass(canvas: Canvas) -> Painting:
    (height, blade), patches = canvas.strokes(13000, 8, fan=1.3), canvas.noise(5, 40, 0.9)
    shade = (0.5 + 0.85 * height + 0.14 * blade) * (1 + 0.075 * patches)
    return Painting(shade, 0.5 * height + 0.15 * patches, 0.09 * blade + 0.045 * canvas.noise(4, 30))


def leaves(canvas: Canvas) -> Painting:
    height, leaf = canvas.strokes(1150, 15, 7.5)
    shade = np.where(height > 0, 0.5 + 0.85 * height + 0.15 * leaf, 0.4) * (1 + 0.09 * canvas.noise(4, 14))
    return Painting(shade, 1.3 * height, 0.13 * leaf, (height > 0).astype(np.float32))


def _pebbles(canvas: Canvas, rarity: float) -> Field:
    return ramp(canvas.noise(26, 55, 0), rarity, rarity + 0.7)


def dirt(canvas: Canvas) -> Painting:
    clods, pebbles, patches = canvas.noise(12, slope=0.8), _pebbles(canvas, 1.9), canvas.noise(4, 40)
    shade = 1 + 0.06 * patches + 0.07 * clods + 0.06 * canvas.grain() + 0.22 * pebbles
    return Painting(shade, 0.3 * clods + 0.8 * pebbles, 0.02 * patches - 0.08 * pebbles)


def mud(canvas: Canvas) -> Painting:
    lumps, crumbs = canvas.noise(7, slope=1.4), canvas.noise(30, slope=0.5)
    dry = ramp(lumps, -1, 0)
    shade = mix(0.84, 1.05 + 0.08 * crumbs, dry) + 0.04 * canvas.noise(4, 30)
    return Painting(shade, 0.8 * np.maximum(lumps, -0.8) + 0.16 * crumbs * dry, 0.04 * dry)


def sand(canvas: Canvas) -> Painting:
    drift, grit = canvas.noise(4, 30), canvas.grain()
    ripples = np.sin((Y * 17 + X * 4) * np.float32(np.pi / 128) + 2.6 * canvas.noise(3, 9, 1.5))
    return Painting(
        1 + 0.028 * drift + 0.045 * grit, 0.3 * ripples * ramp(drift, -1.5, 1.2) + 0.05 * grit, 0.01 * drift
    )


def gravel(canvas: Canvas) -> Painting:
    cells = canvas.stones(36, 36, 1)
    dome = ramp(cells.edge, -0.2, 2)
    shade = (1 + 0.32 * canvas.each(cells)) * mix(0.5, 1.1, dome) * (1 + 0.05 * canvas.noise(4, 30))
    return Painting(shade + 0.04 * canvas.grain(), dome * (1 + 0.4 * canvas.each(cells)), 0.06 * canvas.each(cells))


def asphalt(canvas: Canvas) -> Painting:
    grit, split = canvas.noise(70, slope=0), cracks(canvas, 1)
    shade = (1 + 0.11 * grit + 0.3 * ramp(grit, 1.7, 2.6) + 0.05 * canvas.noise(4, 50)) * (1 - 0.35 * split)
    return Painting(shade, 0.1 * grit - 0.6 * split)


def rock(canvas: Canvas) -> Painting:
    """Tilted facets, in beds."""
    cells = canvas.stones(5, 8, 1, 3.2)
    rough, beds = canvas.noise(5, slope=1.5), canvas.within(cells, canvas.noise(9, slope=1.3, stretch=3.5))
    cleft = ramp(cells.edge, 1.8, 0) * ramp(canvas.noise(5, 20), -0.8, 1)
    facets = (canvas.each(cells) * cells.x + canvas.each(cells) * cells.y) * 0.24 + 1.2
    height = facets * ramp(cells.edge, -1, 4) + 0.85 * rough + 0.5 * np.abs(beds) - cleft
    shade = (1 + 0.07 * canvas.each(cells) + 0.06 * rough + 0.07 * beds + 0.045 * canvas.grain()) * (1 - 0.4 * cleft)
    return Painting(shade, height, 0.02 * canvas.noise(4, 40) + 0.012 * beds)


def snow(canvas: Canvas) -> Painting:
    drifts, crust = canvas.noise(4, 60, 1.9, 1.5), canvas.grain()
    return Painting(1 + 0.012 * drifts + 0.014 * crust, 0.55 * drifts + 0.03 * crust, 0.008 * drifts)


def water(canvas: Canvas) -> Painting:
    waves = canvas.noise(7, 34, 1.3, 1.7)
    return Painting(1 + 0.04 * waves + 0.16 * ramp(np.abs(waves), 0.35, 0), 0.8 * waves)


def lava(canvas: Canvas) -> Painting:
    cells, flow = canvas.stones(7, 7, 1, 3), canvas.noise(8)
    crust = ramp(cells.edge + 1.3 * flow, 0, 6)
    return Painting(mix(2.2, 0.3 + 0.06 * flow, crust), 1.5 * crust + 0.2 * flow, 0.5 * crust - 0.3)


def clouds(canvas: Canvas) -> Painting:
    cover = ramp(canvas.noise(3, slope=1.6, stretch=1.5), -0.4, 1.8)
    return Painting(0.85 + 0.5 * cover, FLAT, 0.35 * cover - 0.1)


def stars(canvas: Canvas) -> Painting:
    haze = canvas.noise(3, slope=1.4)
    return Painting(1 + 0.15 * haze + 24 * ramp(canvas.random(256, 256), 0.985, 1) ** 3, FLAT, 0.05 * haze)


PAINTERS = (grass, leaves, dirt, mud, sand, gravel, asphalt, rock, snow, water, lava, clouds, stars)
