"""Keeping a map's text inside its line. T3D has no escapes, so what would break out is replaced."""

import re

# The importer ends a line at `|` and starts a comment at `//` outside double quotes, and it finds an attribute by
# searching its line for `Name=`.
_UNSAFE_IN_NAME = re.compile(r"""['"|=\\]|(?<=/)/""")
_LINE_ENDS = "\0\n\v\f\r\x1a\x1c\x1d\x1e\u2028\u2029"
_IN_STRING = str.maketrans({**dict.fromkeys(_LINE_ENDS, " "), "\x85": "..."})


class Escaper:
    """Makes text safe, and keeps a record of what it had to alter."""

    def __init__(self) -> None:
        self.altered: dict[str, str] = {}

    def word(self, text: str) -> str:
        """The name of a property, or an enum's label."""
        return text if text.isidentifier() else self._record(text, re.sub(r"\W", "_", text) or "_")

    def path(self, text: str) -> str:
        """An object's name or path, between single quotes."""
        return self._record(text, safe_path(text))

    def attribute(self, text: str) -> str:
        """An object's name or path, in the first line of a block."""
        path = self.path(text)
        return path if path and " " not in path else f'"{path}"'

    def string(self, text: str, *, keep_quotes: bool = False) -> str:
        """With its quotes. Inner ones can stay where it ends the line and has nothing that they would expose."""
        safe = text.translate(_IN_STRING)
        if not keep_quotes or "|" in safe or "//" in safe:
            safe = safe.replace('"', "'")
        if safe.endswith("\\"):  # it would hide the closing quote
            safe += " "
        return f'"{self._record(text, safe)}"'

    def _record(self, text: str, safe: str) -> str:
        if safe != text:
            self.altered[text] = safe
        return safe


def safe_path(text: str) -> str:
    if not text.isprintable():
        text = "".join(char if char.isprintable() else "_" for char in text)
    return _UNSAFE_IN_NAME.sub("_", text)
