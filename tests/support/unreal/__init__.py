"""Makes Unreal packages for tests. It shares no code with the reader.

    b = PackageBuilder()                       # or PackageBuilder(*UT99), *UT2003, *POSTAL_2 ...
    wall = b.texture("Wall", pixels)
    b.room((-256, -256, 0), (256, 256, 256), wall)
    b.actor("Light", Location=vector(0, 0, 128), LightHue=Byte(40), Tag=Name("Lamp"))
    data = b.build()

A property's Python type gives its type in the package: see `values`.
"""

from support.unreal.builder import PackageBuilder
from support.unreal.container import POSTAL_2, RUNTIME, UNREAL, UT99, UT2003, UT2004, VERSIONS
from support.unreal.geometry import Polygon, box
from support.unreal.values import Byte, Name, Raw, Ref, Struct, color, compact, rotator, string, vector

__all__ = [
    "POSTAL_2",
    "RUNTIME",
    "UNREAL",
    "UT99",
    "UT2003",
    "UT2004",
    "VERSIONS",
    "Byte",
    "Name",
    "PackageBuilder",
    "Polygon",
    "Raw",
    "Ref",
    "Struct",
    "box",
    "color",
    "compact",
    "rotator",
    "string",
    "vector",
]
