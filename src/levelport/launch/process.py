"""Running a program with a time limit, and leaving nothing of it behind."""

import contextlib
import os
import signal
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from levelport.core.files import explaining
from levelport.core.limits import MIB

if TYPE_CHECKING:
    import subprocess

_OUTPUT_KEPT = 8 * MIB  # a script that fails in a loop prints without end
_SECONDS_TO_END = 2


@dataclass(frozen=True)
class Run:
    """How a program ended."""

    status: int | None
    """The exit status; `None` when it ran out of time."""
    output: str
    """Standard output and standard error, in the order of printing."""


def run(command: Sequence[str], seconds: float) -> Run:
    """Run `command` for at most `seconds`."""
    import subprocess
    import tempfile

    # A file, since a pipe stays open for as long as any child of the program lives.
    with explaining("run it", Path(command[0])), tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.STDOUT, start_new_session=True
        )
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            status = None
        finally:
            if process.poll() is None:
                _end(process)
        log.seek(0)
        return Run(status, log.read(_OUTPUT_KEPT).decode("utf-8", "replace").replace("\r\n", "\n"))


def _end(process: "subprocess.Popen[bytes]") -> None:
    """End the process with its children: Godot often runs behind a launcher script or xvfb-run."""
    import subprocess

    if sys.platform == "win32":
        with contextlib.suppress(OSError):
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        process.kill()
    else:
        for request in (signal.SIGTERM, signal.SIGKILL):  # the first lets Xvfb remove its lock file
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                os.killpg(process.pid, request)
                process.wait(_SECONDS_TO_END)
    process.wait()
