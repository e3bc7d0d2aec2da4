"""Bytes in memory as a file object, for the libraries that want one."""

import io
from typing import TYPE_CHECKING

from levelport.core.files import Bytes

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class MemoryStream(io.RawIOBase):
    """Unlike `io.BytesIO`, this does not copy a memoryview."""

    def __init__(self, data: Bytes) -> None:
        self._data = memoryview(data)
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, len(self._data))[whence])
        return self._position

    def read(self, size: int = -1) -> bytes:
        rest = self._data[self._position :]
        chunk = bytes(rest if size < 0 else rest[:size])
        self._position += len(chunk)
        return chunk

    def readinto(self, buffer: "WriteableBuffer") -> int:
        target = memoryview(buffer)
        chunk = self.read(len(target))
        target[: len(chunk)] = chunk
        return len(chunk)
