"""Numbers as the editors print them.

UE2's editors use the C library of old Visual C++. It differs from Python in three ways: a tie rounds away from zero,
a true negative zero has no sign, and what is not finite is spelled `1.#INF00`, `1.#QNAN0` or `-1.#IND00`.
"""

import math

import numpy as np

from levelport.core.arrays import Floats

_COORDINATE_WIDTH = 13


def float_text(value: float) -> str:
    """`0.095000`"""
    if (value * 128) % 2 == 1:  # the only binary fractions that lie halfway between two numbers of six decimals
        value = math.nextafter(value, math.copysign(math.inf, value))
    elif not math.isfinite(value):
        negative = math.copysign(1, value) < 0
        if math.isinf(value):
            return "-1.#INF00" if negative else "1.#INF00"
        return "-1.#IND00" if negative else "1.#QNAN0"
    return f"{value:.6f}"


def coordinate_texts(values: Floats, *, signed_zero: bool) -> list[str]:
    """Each number as in a polygon: `+00128.000000`. Few of them differ, and each of those is printed once."""
    bits, places = np.unique(np.ascontiguousarray(values, "<f4").ravel().view("<u4"), return_inverse=True)
    texts = []
    for value in bits.view("<f4").tolist():
        text = float_text(value if value or signed_zero else 0.0)
        texts.append((text if text[0] == "-" else "+" + text).zfill(_COORDINATE_WIDTH))
    return list(map(texts.__getitem__, places.tolist()))
