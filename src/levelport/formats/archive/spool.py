"""Where solid archives keep what they have unpacked, as their members can only be reached from the front."""

import tempfile
import weakref
from pathlib import Path

from levelport.core import limits
from levelport.core.files import Bytes, explaining

_IN_MEMORY = 256 * limits.MIB


class Spool:
    """Bytes that are appended once and read often. They move to a nameless temporary file when they are many."""

    def __init__(self, file: str) -> None:
        self._file = Path(file)
        self._store = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 - closed along with this object
        weakref.finalize(self, self._store.close)
        self.size = 0

    def append(self, chunk: Bytes) -> None:
        with explaining("unpack it into the temporary folder", self._file):
            self._store.seek(self.size)
            self.size += self._store.write(chunk)

    def read(self, offset: int, size: int) -> bytes:
        with explaining("read it back from the temporary folder", self._file):
            self._store.seek(offset)
            return self._store.read(size)
