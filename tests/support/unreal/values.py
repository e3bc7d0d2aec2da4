"""Property values.

`bool`, `int`, `float` and `str` are themselves; None is the reference to nothing; a list is a dynamic array; a dict
from indices to values is a static array.
"""

import struct
from dataclasses import dataclass


class Byte(int):
    pass


class Name(str):
    pass


class Ref(int):
    """An object's number in the package that is being built."""


@dataclass
class Raw:
    """Any bytes under any type number."""

    type: int
    data: bytes
    struct: str = ""


class Struct:
    def __init__(self, name, /, **members):
        self.name = name
        self.members = members


def vector(x=0, y=0, z=0):
    return Struct("Vector", X=float(x), Y=float(y), Z=float(z))


def rotator(pitch=0, yaw=0, roll=0):
    return Struct("Rotator", Pitch=pitch, Yaw=yaw, Roll=roll)


def color(r, g, b, a=255):
    return Struct("Color", R=Byte(r), G=Byte(g), B=Byte(b), A=Byte(a))


def compact(*values):
    data = bytearray()
    for value in values:
        value = int(value or 0)
        rest = abs(value) >> 6
        data.append(abs(value) & 0x3F | (0x40 if rest else 0) | (0x80 if value < 0 else 0))
        while rest:
            data.append(rest & 0x7F | (0x80 if rest >> 7 else 0))
            rest >>= 7
    return bytes(data)


def string(text):
    if not text:
        return compact(0)
    if max(text) <= "\xff":
        return compact(len(text) + 1) + text.encode("latin-1") + b"\0"
    units = (text + "\0").encode("utf-16-le")
    return compact(-len(units) // 2) + units


def ints(*values):
    return struct.pack(f"<{len(values)}i", *values)


def floats(*values):
    return struct.pack(f"<{len(values)}f", *values)


def counted(items):
    """An array of items that are bytes already."""
    items = list(items)
    return compact(len(items)) + b"".join(items)


def rows(array):
    """An array of the rows of a numpy array."""
    return compact(len(array)) + array.tobytes()
