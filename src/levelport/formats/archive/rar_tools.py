"""The programs that can unpack RAR's compression, for which there is no free library in Python."""

import contextlib
import os
import subprocess
import tempfile
import threading
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import NamedTuple

from levelport.core import limits
from levelport.core.files import Bytes, explaining
from levelport.formats.archive import decoding

ADVICE = (
    "install 7-Zip or WinRAR on Windows, 7-Zip on macOS (brew install sevenzip), "
    "or unrar or bsdtar (libarchive-tools) on Linux"
)

# Each prints all members end to end and never asks for a password. Those that read the most archives come first.
_ARGUMENTS = {
    "unrar": ("p", "-inul", "-p-", "-cfg-"),
    "7z": ("e", "-so", "-p-"),
    "7zz": ("e", "-so", "-p-"),
    "bsdtar": ("-xOf",),
    "tar": ("-xOf",),
}
# Their installers do not put 7-Zip and WinRAR on the PATH, and Git's GNU tar can hide that of Windows.
_WINDOWS_FOLDERS = (("PROGRAMFILES", "7-Zip"), ("PROGRAMFILES", "WinRAR"), ("SYSTEMROOT", "System32"))
_NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
_PATIENCE_SECONDS = 60
_SLOWEST_BYTES_PER_SECOND = limits.MIB // 2


class RarTool(NamedTuple):
    program: Path
    arguments: tuple[str, ...]

    def unpack(self, file: str, archive: Iterable[Bytes], size: int) -> Generator[bytes, None, None]:
        """The first `size` bytes of an archive's members. Fewer, or wrong ones, come when the program fails."""
        with explaining(f"unpack it with {self.program.name}", Path(file)), _on_disk(archive) as path:
            try:
                process = subprocess.Popen(
                    [self.program, *self.arguments, path],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    creationflags=_NO_WINDOW,
                )
            except OSError:
                return
            watchdog = threading.Timer(_PATIENCE_SECONDS + size / _SLOWEST_BYTES_PER_SECOND, process.kill)
            with process:
                try:
                    watchdog.start()
                    while size and process.stdout and (chunk := process.stdout.read(min(size, decoding.STEP))):
                        size -= len(chunk)
                        yield chunk
                finally:
                    watchdog.cancel()
                    process.kill()


def find_rar_tools() -> list[RarTool]:
    """The installed programs, best first. The current folder is never searched: it can be a stranger's download."""
    folders = [Path(folder) for folder in os.get_exec_path() if Path(folder).is_absolute()]
    folders += [Path(os.environ[variable], name) for variable, name in _WINDOWS_FOLDERS if variable in os.environ]
    tools = []
    for name, arguments in _ARGUMENTS.items():
        programs = (folder / (f"{name}.exe" if os.name == "nt" else name) for folder in folders)
        usable = (path for path in programs if os.access(path, os.X_OK) and (name != "tar" or _is_bsdtar(path)))
        if program := next(usable, None):
            tools.append(RarTool(program, arguments))
    return tools


def _is_bsdtar(program: Path) -> bool:
    try:
        answer = subprocess.run(
            [program, "--version"], capture_output=True, timeout=_PATIENCE_SECONDS, creationflags=_NO_WINDOW
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return b"bsdtar" in answer.stdout


@contextlib.contextmanager
def _on_disk(pieces: Iterable[Bytes]) -> Generator[Path, None, None]:
    with tempfile.TemporaryDirectory(prefix="levelport-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "archive.rar")
        with path.open("wb") as stream:
            stream.writelines(pieces)
        yield path
