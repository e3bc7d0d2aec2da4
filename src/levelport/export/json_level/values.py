"""The numbers, transforms and property values that all records are made of."""

import base64
import math
from enum import Enum
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct, structs

from levelport.level import Transform

Record = TypeVar("Record", bound=Struct)

Number = float | None  # null stands for a number that is not finite
Pair = tuple[Number, Number]
Triple = tuple[Number, Number, Number]
Rows = tuple[Triple, Triple, Triple]


class TransformRecord(Struct):
    """Takes a point p to basis * p + origin. The basis is three rows."""

    basis: Rows
    origin: Triple


def record_of(record: type[Record], source: object, /, **given: Any) -> Record:
    """A record whose fields, but for those given, are the attributes of the same name in `source`."""
    return record(*[given[name] if name in given else getattr(source, name) for name in record.__struct_fields__])


def transform_record(transform: Transform) -> TransformRecord:
    return TransformRecord(transform.basis, transform.origin)


def plain_value(value: Any) -> Any:
    """A property's value in the types of JSON."""
    match value:
        case np.generic() | np.ndarray():
            return plain_value(value.tolist())
        case Enum():
            return plain_value(value.value)
        case float() if not math.isfinite(value):
            return {"$float": str(value)}
        case bytes() | bytearray() | memoryview():
            return {"$bytes": base64.b64encode(value).decode()}
        case Struct():
            return plain_value(structs.asdict(value))
        case dict():
            return {_key(str(key)): plain_value(item) for key, item in value.items()}
        case tuple() | list():
            return [plain_value(item) for item in value]
    return value


def _key(key: str) -> str:
    """A map's own `$bytes` must not be taken for ours."""
    return f"${key}" if key.startswith("$") else key
