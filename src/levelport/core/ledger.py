"""The account of a conversion: what was read, and what became of it."""

from msgspec import Struct


class Tally(Struct):
    """One kind of object. When the work is done, `read = converted + omitted + failed`."""

    read: int = 0
    converted: int = 0
    omitted: dict[str, int] = {}
    """Left out on purpose, by reason."""
    failed: dict[str, int] = {}
    """Wanted and not delivered, by reason."""

    def omit(self, reason: str, count: int = 1) -> None:
        if count:
            self.omitted[reason] = self.omitted.get(reason, 0) + int(count)

    def fail(self, reason: str, count: int = 1) -> None:
        if count:
            self.failed[reason] = self.failed.get(reason, 0) + int(count)

    @property
    def balanced(self) -> bool:
        return self.read == self.converted + sum(self.omitted.values()) + sum(self.failed.values())


class Note(Struct, frozen=True):
    """Something that a user should know, and that did not stop the work."""

    code: str
    """Stable, for programs: `missing-material`."""
    message: str
    subject: str = ""
    """The asset or entity concerned."""


class Ledger(Struct):
    """The tallies and notes of one level."""

    tallies: dict[str, Tally] = {}
    notes: list[Note] = []

    def __getitem__(self, kind: str) -> Tally:
        """The tally of `faces`, `brushes`, `entities` and so on, opened on first use."""
        return self.tallies.setdefault(kind, Tally())

    def note(self, code: str, message: str, subject: str = "") -> None:
        self.notes.append(Note(code, message, subject))
