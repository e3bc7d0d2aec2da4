"""Values as the shortest text that `parse_property` reads back to the same value."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from levelport.formats.unreal.values import Array, Kind, Property, Reference, StructValue, Unknown, Value


def property_lines(properties: Iterable[Property], own_package: str) -> Iterator[str]:
    """A value that is not understood is left out."""
    for item in properties:
        if not isinstance(item.value, Unknown):
            index = f"[{item.index}]" if item.index else ""
            yield f"{item.name}{index}={value_text(item.kind, item.value, own_package)}"


def value_text(kind: Kind, value: Value, own_package: str) -> str:
    if isinstance(value, StructValue):
        return f"({','.join(property_lines(value.properties, own_package))})"
    if isinstance(value, Array):
        return f"({','.join(value_text(value.kind, item, own_package) for item in value.items)})"
    if isinstance(value, Reference):
        return f"{value.class_name}'{value.full_path(own_package)}'"
    if isinstance(value, float):
        if math.isfinite(value):
            return str(np.float32(value))
        return f"{math.copysign(1, value):.0f}.#{'IND' if math.isnan(value) else 'INF'}"
    return f'"{value}"' if kind in (Kind.NAME, Kind.STRING) else str(value)
