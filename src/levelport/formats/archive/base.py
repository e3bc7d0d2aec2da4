"""What every kind of archive offers."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

from levelport.core import limits
from levelport.core.errors import FormatError, UnsupportedFormatError
from levelport.core.files import Bytes
from levelport.core.text import fold_path, printable
from levelport.formats.archive.budget import Budget


class Archive(ABC):
    """Named files inside one file. A member that is damaged or too large raises `FormatError` when it is read."""

    def __init__(self, file: str, names: Sequence[str], budget: Budget) -> None:
        budget.count_members(file, len(names))
        self.file = file
        """What errors call this archive."""
        self.names = tuple(names)
        """The members that are files, spelled and ordered as stored."""
        self.listing_fault: FormatError | None = None
        """Why `names` stops short, in a format that lists each member beside its data."""
        self._budget = budget
        self._paid_for: set[str] = set()

    @abstractmethod
    def size(self, name: str) -> int:
        """The unpacked size of one of `names`."""

    @abstractmethod
    def head(self, name: str, count: int) -> Bytes:
        """The first `count` bytes of one of `names`, with as little unpacking as the format allows."""

    @abstractmethod
    def read(self, name: str) -> Bytes:
        """The content of one of `names`."""

    def find(self, path: str) -> Bytes | None:
        """The content of the member at `path`, in any case and with either slash. An exact match comes first."""
        twins = self._by_folded_path.get(fold_path(path))
        if twins is None:
            return None
        return self.read(path if path in twins else twins[0])

    def label(self, name: str) -> str:
        """What errors call a member."""
        return f"{self.file}/{printable(name)}"

    @cached_property
    def _by_folded_path(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name in self.names:
            index.setdefault(fold_path(name), []).append(name)
        return index

    def _check_size(self, name: str) -> None:
        limits.check(self.label(name), "the unpacked size", self.size(name), limits.UNPACKED_BYTES)

    def _admit(self, name: str) -> None:
        """Hold a member's stated size to the limits. Reading it again costs the budget nothing."""
        if name not in self._paid_for:
            self._check_size(name)
            self._budget.spend(self.label(name), self.size(name))
            self._paid_for.add(name)

    def _verified(self, name: str, data: Bytes, crc: int) -> Bytes:
        if zlib.crc32(data) != crc:
            raise damaged(self.label(name), "its checksum is wrong")
        return data


def damaged(file: str, cause: object) -> FormatError:
    return FormatError(f"{file}: is damaged: {printable(str(cause))}")


def cut_off(file: str, cause: str = "its data ends early") -> FormatError:
    return FormatError(f"{file}: is cut off: {cause}; download it again")


def password_protected(file: str) -> FormatError:
    return UnsupportedFormatError(f"{file}: is protected by a password; unpack it first, and give the folder")
