"""Picking the errors and warnings out of what Godot prints."""

import re

from levelport.core.text import printable

_MESSAGE = re.compile(r"^(?:USER )?((?:SCRIPT |SHADER )?ERROR|WARNING): *(.*)(?:\n +at: .*?\((res://.*)\)$)?", re.M)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def errors_and_warnings(output: str) -> tuple[list[str], list[str]]:
    """Each distinct message as one line that is safe to print, with its place if that is in the project."""
    errors: dict[str, None] = {}
    warnings: dict[str, None] = {}
    for kind, text, place in _MESSAGE.findall(_COLOUR.sub("", output)):
        prefix = "" if kind in ("ERROR", "WARNING") else f"{kind.capitalize()}: "
        line = printable(f"{prefix}{text}{f' ({place})' if place else ''}")
        (warnings if kind == "WARNING" else errors)[line] = None
    return list(errors), list(warnings)
