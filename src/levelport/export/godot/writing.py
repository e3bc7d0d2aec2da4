"""Writing a project's many small files quickly: all of them, or on any failure none."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from levelport.core.files import Bytes, explaining

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


@contextlib.contextmanager
def creating(files: Mapping[str, Bytes]) -> Iterator[None]:
    """Make files that are not there yet, and remove them again if that or the body fails.

    They are written in their places, without the draft that replacing a file needs, in half the time. So they must
    be files that a later conversion mends if this one is killed.
    """
    folders: list[Path] = []
    made: list[str] = []
    try:
        for folder in dict.fromkeys(map(os.path.dirname, files)):
            folders += [one for one in (*reversed(Path(folder).parents), Path(folder)) if not os.access(one, os.F_OK)]
            with explaining("make this folder", Path(folder)):
                Path(folder).mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            try:
                _create(path, data, made)
            except OSError:
                with explaining("write it", Path(path)):
                    raise
        yield
    except BaseException:
        for remove in [*(Path(path).unlink for path in made), *(one.rmdir for one in reversed(folders))]:
            with contextlib.suppress(OSError):
                remove()
        raise


def _create(path: str, data: Bytes, made: list[str]) -> None:
    try:
        file = os.open(path, _CREATE, 0o666)
    except FileExistsError:  # another conversion is writing the same content
        return
    made.append(path)
    try:
        done = 0
        while done < len(data):
            done += os.write(file, memoryview(data)[done:])
    finally:
        os.close(file)
