"""Finding the most specific of many globs that fits a name, without trying each."""

from collections.abc import Iterable
from typing import Generic, TypeAlias, TypeVar

from levelport.core.text import fold_path

T = TypeVar("T")
_Entry: TypeAlias = tuple[int, int, str, str]
"""The rank, of which the lowest wins; the row; its longest run of literal characters; and its pattern."""

_KEY = 3  # characters by which rows are indexed
_EXACT = 1 << 20
_LONGEST_NAME = 256
_ENDINGS = (".mdl", ".vmt", ".vtf", ".tim", ".dds")
_LEAST_LIKENESS = 0.6


def plain_name(name: str) -> str:
    """The form in which names and patterns are compared: `Package.Group.Name` is `package/group/name`."""
    name = fold_path(name[-_LONGEST_NAME:])
    return (name[:-4] if name.endswith(_ENDINGS) else name).replace(".", "/")


class Patterns(Generic[T]):
    """Rows that begin with a pattern, in which `*` is any run of characters and `?` any one.

    A pattern without a slash is compared with the last part of a name. One with a slash is compared with the name from
    the start of any of its parts. An exact name beats every glob, and a glob beats one with fewer literal characters.
    Of two equals, the earlier wins.
    """

    def __init__(self, rows: Iterable[tuple[str, T]]) -> None:
        self.rows = list(rows)
        self._by_key: dict[str, list[_Entry]] = {"": []}
        for number, (pattern, _) in enumerate(self.rows):
            if "." in pattern or "\\" in pattern:
                pattern = plain_name(pattern)
            runs = pattern.replace("?", "*").split("*")
            longest = max(runs, key=len)
            rank = len(runs) - 1 - len(pattern) if len(runs) > 1 else -len(pattern) - _EXACT
            key = longest[:_KEY] if len(longest) >= _KEY else ""
            self._by_key.setdefault(key, []).append((rank, number, longest, pattern))

    def find(self, name: str) -> tuple[str, T] | None:
        """The winning row for a name in its plain form."""
        last = name.rpartition("/")[2]
        for _, number, _, pattern in sorted([entry for entry in self._candidates(name) if entry[2] in name]):
            if _fits_path(pattern, name) if "/" in pattern else _fits(pattern, last):
                return self.rows[number]
        return None

    def nearest(self, name: str) -> tuple[str, T] | None:
        """For a name that no row fits: a row whose word is spelt much like it, or else one that fits a folder of it."""
        *folders, last = name.split("/")
        best, best_likeness = None, _LEAST_LIKENESS
        for _, number, word, pattern in sorted(self._candidates(last)):
            if len(word) > _KEY + 1 and pattern.strip("*") == word:
                likeness = sum(word[at : at + 2] in last for at in range(len(word) - 1)) / (len(word) - 1)
                if likeness > best_likeness:
                    best, best_likeness = self.rows[number], likeness
        return best or next(filter(None, map(self.find, reversed(folders))), None)

    def _candidates(self, name: str) -> list[_Entry]:
        index = self._by_key
        keys = index.keys() & [name[at : at + _KEY] for at in range(len(name) - _KEY + 1)]
        return [entry for key in ("", *keys) for entry in index[key]]


def _fits_path(pattern: str, name: str) -> bool:
    return _fits(f"*/{pattern}", f"/{name}")


def _fits(pattern: str, text: str) -> bool:
    """Not through `fnmatch`, which compiles each pattern first: that takes longer than all the rest."""
    if "?" in pattern:
        from fnmatch import fnmatchcase

        return fnmatchcase(text, pattern.replace("[", "[[]"))
    if "*" not in pattern:
        return pattern == text
    first, *middle, last = pattern.split("*")
    at, end = len(first), len(text) - len(last)
    if at > end or not text.startswith(first) or not text.endswith(last):
        return False
    for run in middle:
        at = text.find(run, at, end)
        if at < 0:
            return False
        at += len(run)
    return True
