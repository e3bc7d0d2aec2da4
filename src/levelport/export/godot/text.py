"""Godot's text resources (`.tscn`, `.tres`). Whatever a map says goes through `literal`, and so stays data."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec

from levelport.core.colour import linear_to_srgb
from levelport.level import Colour, Property, Transform


class Code(str):
    """Text that is a Godot expression already. Never made from a map's text."""

    __slots__ = ()


def quoted(text: str) -> str:
    """Only the backslash and the quote may be escaped: Godot misreads JSON's other escapes, and stops at a NUL."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\0", "") + '"'


def literal(value: Any) -> str:
    if isinstance(value, str):
        return value if type(value) is Code else quoted(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return str(int(value)) if abs(value) < 1 << 63 else quoted(str(value))
    if isinstance(value, float):
        return _real(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join([literal(item) for item in value])}]"
    if isinstance(value, Mapping):
        return "{" + ", ".join([f"{literal(key)}: {literal(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, bytes | bytearray | memoryview):
        return f"PackedByteArray({', '.join(map(str, value))})"
    if value is None:
        return "null"
    return literal(msgspec.to_builtins(value, builtin_types=(bytes,), enc_hook=lambda array: array.tolist()))


def pairs(properties: Sequence[Property]) -> Code:
    """`[[name, value], ...]`. Nearly every entity of Source is plain text, which is joined without a look at each."""
    if properties and all(type(item.value) is str for item in properties):
        plain = '"], ["'.join([f'{item.name}", "{item.value}' for item in properties])
        if plain.count('"') == 4 * len(properties) - 2 and "\\" not in plain and "\0" not in plain:
            return Code(f'[["{plain}"]]')
    return Code(f"[{', '.join([f'[{quoted(item.name)}, {literal(item.value)}]' for item in properties])}]")


def _real(value: float) -> str:
    if math.isinf(value):
        return "inf" if value > 0 else "inf_neg"
    text = f"{value:.9g}"
    return text + ".0" if text.lstrip("-").isdigit() else text


def constructed(kind: str, numbers: Iterable[float]) -> Code:
    """`Vector3(1, 2, 3)`, to the precision of a 32-bit float."""
    return Code(f"{kind}({', '.join([f'{number + 0.0:.7g}' if math.isfinite(number) else '0' for number in numbers])})")


def transform(value: Transform) -> Code:
    x, y, z = value.basis
    return constructed("Transform3D", (*x, *y, *z, *value.origin))


def colour(linear: Colour, alpha: float = 1.0) -> Code:
    """Godot keeps colours in sRGB."""
    return constructed("Color", [*linear_to_srgb(linear).tolist(), alpha])


class TextResource:
    """One file, built section by section."""

    def __init__(self, header: str) -> None:
        self._header = f"[{header} format=3]\n"
        self._external: dict[tuple[str, str], int] = {}
        self._internal: list[str] = []
        self._sections: list[str] = []

    def external(self, kind: str, path: str) -> Code:
        return Code(f'ExtResource("{self._external.setdefault((kind, path), len(self._external) + 1)}")')

    def internal(self, kind: str, properties: Mapping[str, Any]) -> Code:
        number = len(self._internal) + 1
        self._internal.append(_section(f'sub_resource type="{kind}" id="{number}"', properties))
        return Code(f'SubResource("{number}")')

    def section(self, heading: str, properties: Mapping[str, Any]) -> None:
        self._sections.append(_section(heading, properties))

    def encode(self) -> bytes:
        external = [
            f'[ext_resource type="{kind}" path={quoted(path)} id="{number}"]\n'
            for (kind, path), number in self._external.items()
        ]
        parts = [self._header, "".join(external), *self._internal, *self._sections]
        return "\n".join(filter(None, parts)).encode("utf-8", "replace")


def _section(heading: str, properties: Mapping[str, Any]) -> str:
    return f"[{heading}]\n" + "".join([f"{name} = {literal(value)}\n" for name, value in properties.items()])
