"""The courtyard's textures, painted from noise. Each is an array of (rows, columns, 3 or 4) sRGB values up to 255."""

import numpy as np

from levelport.core.images import Image, PixelFormat

_LETTERS = {
    "L": "10000 10000 10000 10000 10000 10000 11111",
    "E": "11111 10000 10000 11110 10000 10000 11111",
    "V": "10001 10001 10001 10001 10001 01010 00100",
    "P": "11110 10001 10001 11110 10000 10000 10000",
    "O": "01110 10001 10001 10001 10001 10001 01110",
    "R": "11110 10001 10001 11110 10100 10010 10001",
    "T": "11111 00100 00100 00100 00100 00100 00100",
}


def scatter(x, y, seed):
    """A value in 0-1 for each pair of integers. Unlike numpy's generators, it is the same in every release."""
    value = (np.asarray(x, np.int64) * 73856093 ^ np.asarray(y, np.int64) * 19349663 ^ seed * 83492791) & 0x7FFFFFFF
    for _ in range(2):
        value = (value ^ value >> 15) * 1664525421 & 0x7FFFFFFF
    return (value >> 8) / (1 << 23)


def noise(size, across, down, seed, octaves=3):
    """Smooth noise around zero, within about -0.5 to 0.5, that tiles."""

    def weights(cells):
        gaps = np.abs((np.arange(size)[:, None] * cells / size - np.arange(cells) + cells / 2) % cells - cells / 2)
        return ramp(gaps, 1, 0)

    total = np.zeros((size, size))
    for octave in range(octaves):
        rows, columns = min(size, down << octave), min(size, across << octave)
        values = scatter(*np.indices((rows, columns)), seed + octave) - 0.5
        total += weights(rows) @ values @ weights(columns).T * 0.65**octave
    return total * 0.7


def ramp(values, low, high):
    share = np.clip((values - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def mix(first, second, share):
    return np.asarray(first) + np.subtract(second, first) * share[..., None]


def masonry(size, width, height, colours, mortar, seed, joint=1.2):
    """Courses of blocks, each with its own tint and a lit upper edge."""
    y, x = np.indices((size, size))
    row = y // height
    x = (x + row % 2 * width // 2) % size
    inside_x, inside_y = x % width + 0.5, y % height + 0.5
    edge = np.minimum(np.minimum(inside_x, width - inside_x), np.minimum(inside_y, height - inside_y))
    edge = edge + 1.6 * noise(size, 16, 16, seed)
    relief = 0.08 * ramp(inside_y, joint + 4, joint) - 0.14 * ramp(height - inside_y, joint + 4, joint)
    shade = 1 + relief + 0.2 * noise(size, 8, 8, seed + 10, 5) + 0.14 * (scatter(x // width, row, seed + 20) - 0.5)
    blocks = mix(*colours, scatter(x // width, row, seed)) * shade[..., None]
    return mix(mortar, blocks, ramp(edge, joint - 0.8, joint + 0.8))


def stone():
    return masonry(256, 64, 32, [(196, 180, 150), (168, 160, 144)], (116, 106, 92), 1)


def paving():
    return masonry(256, 64, 64, [(180, 168, 146), (154, 148, 138)], (92, 88, 74), 2)


def brick():
    return masonry(128, 32, 16, [(172, 92, 64), (140, 74, 58)], (178, 166, 146), 3, joint=1.0)


def trim():
    return mix((178, 168, 148), (214, 205, 186), 0.5 + noise(64, 4, 4, 4, 5))


def wood():
    x = np.indices((128, 128))[1]
    planks = mix((98, 66, 40), (160, 116, 72), 0.25 + 0.5 * scatter(x // 16, 0, 5) + 0.8 * noise(128, 32, 2, 5))
    return planks * np.where(x % 16 == 0, 0.55, 1)[..., None]


def roof():
    y, x = np.indices((64, 64))
    curve = 0.72 + 0.34 * np.sin((x % 16 + 0.5) * np.pi / 16)
    shade = curve * (0.6 + 0.4 * ramp(y % 16, 0, 5)) + 0.15 * noise(64, 8, 8, 6)
    return mix((186, 100, 62), (150, 84, 62), scatter(x // 16, y // 16, 6)) * shade[..., None]


def grass():
    return mix((62, 96, 40), (124, 150, 66), 0.5 + 0.5 * noise(128, 4, 4, 7) + 0.9 * noise(128, 64, 32, 8, 2))


def dirt():
    return mix((104, 80, 56), (156, 130, 96), 0.5 + noise(64, 8, 8, 9, 4))


def leaves():
    return mix((24, 52, 30), (84, 120, 56), 0.5 + 1.3 * noise(64, 16, 8, 10))


def water():
    return mix((40, 118, 140), (120, 188, 196), ramp(np.abs(noise(64, 4, 4, 11, 2)), 0.1, 0))


def glass():
    return np.broadcast_to([170.0, 205, 220, 70], (4, 4, 4))


def lamp():
    return np.broadcast_to([255.0, 226, 160], (4, 4, 3))


def railing():
    """Iron bars and rings on a clear ground."""
    y, x = np.indices((64, 64)) + 0.5
    rails = (y < 4) | (np.abs(y - 19) < 1.1) | (np.abs(y - 58) < 1.1)
    rings = np.abs(np.hypot(x % 16 - 8, y - 11) - 6) < 1.1
    solid = rails | rings | (np.abs(x % 16 - 8) > 6.4)
    return np.dstack([np.broadcast_to([52, 56, 60], (64, 64, 3)), 255.0 * solid])


def sign():
    """Lettering, so that a mirrored level is noticed at once."""
    board = np.zeros((16, 64))
    board[[1, -2], 1:-1] = board[1:-1, [1, -2]] = 0.6
    for place, letter in enumerate("LEVELPORT"):
        board[4:11, 5 + 6 * place :][:, :5] = [list(map(int, row)) for row in _LETTERS[letter].split()]
    return mix((28, 70, 84), (244, 226, 170), np.kron(board, np.ones((4, 4))))


def sky(overhead):
    """A face of the sky's cube. The four sides are alike, and their clouds end before the edges."""
    size = 16 if overhead else 256
    down, across = (np.indices((size, size)) + 0.5) * 2 / size - 1
    height = (1 if overhead else -down) / np.sqrt(1 + down**2 + across**2)
    clear = mix((200, 220, 236), (84, 140, 214), np.clip(height * 1.4, 0, 1) ** 0.7)
    band = ramp(height, 0.6, 0.4) * ramp(height, -0.02, 0.1) * ramp(np.abs(across), 1, 0.7)
    clouds = band * ramp(noise(size, 5, 11, 12, 5), 0.04, 0.4)
    return mix(clear, (250, 250, 250), clouds)


def encode(pixels, *, compress=True):
    """An image with all of its mips: DXT1, or plain bytes if there is alpha."""
    pixels = np.rint(pixels).clip(0, 255).astype(int)
    height, width, channels = pixels.shape
    mips = [pixels]
    while max(pixels.shape[:2]) > 1:
        rows, columns = max(1, pixels.shape[0] // 2), max(1, pixels.shape[1] // 2)
        pixels = np.rint(pixels.reshape(rows, len(pixels) // rows, columns, -1, channels).mean(axis=(1, 3))).astype(int)
        mips.append(pixels)
    if channels == 4:
        return Image(PixelFormat.RGBA8, width, height, [mip.astype(np.uint8).tobytes() for mip in mips])
    if not compress:
        return Image(PixelFormat.BGR8, width, height, [mips[0][..., ::-1].astype(np.uint8).tobytes()])
    return Image(PixelFormat.DXT1, width, height, [_dxt1(mip) for mip in mips])


def _dxt1(pixels):
    """Each block runs between its lightest and darkest pixel. Pillow's encoder could change between releases."""
    pixels = np.pad(pixels, [(0, -pixels.shape[0] % 4), (0, -pixels.shape[1] % 4), (0, 0)], "edge")
    blocks = pixels.reshape(len(pixels) // 4, 4, -1, 4, 3).swapaxes(1, 2).reshape(-1, 16, 3)
    order = np.argsort(blocks @ (2, 4, 1), axis=1, kind="stable")[:, [0, -1], None]
    top = np.array([31, 63, 31])
    ends = (np.take_along_axis(blocks, order, axis=1) * top + 127) // 255
    words = np.sort(ends @ (2048, 32, 1), axis=1)[:, ::-1]  # the greater first, or the block would have a clear colour
    colours = (words[..., None] >> np.array([11, 5, 0]) & top) * 255 // top
    palette = np.array([(3, 0), (0, 3), (2, 1), (1, 2)]) @ colours // 3
    choices = ((blocks[:, :, None] - palette[:, None]) ** 2).sum(axis=-1).argmin(axis=-1)
    return np.column_stack([words @ (1, 1 << 16), choices @ 4 ** np.arange(16)]).astype("<u4").tobytes()
