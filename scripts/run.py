"""Run a command in the project's own virtual environment, making that first where it is missing.

    python scripts/run.py levelport convert examples/courtyard.bsp -o out
    python scripts/run.py pytest

It needs only Python 3.11 or later, and works the same on Windows, macOS and Linux.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
ENVIRONMENT = PROJECT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
EXTRAS = {"levelport": "", **dict.fromkeys(("ruff", "mypy", "lint-imports", "gdlint", "gdformat"), "lint")}


def install(extra: str) -> None:
    """Install the project with one extra, unless that is done and its dependencies have not changed since."""
    if not shutil.which("pip", path=PROGRAMS):
        step([sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)], "make a virtual environment")
    done = ENVIRONMENT / f"installed-{extra or 'plain'}"
    state = hashlib.sha256(bytes(PROJECT) + (PROJECT / "pyproject.toml").read_bytes()).hexdigest()
    if not done.exists() or done.read_text() != state:
        print(f"Installing levelport into {ENVIRONMENT}", file=sys.stderr, flush=True)
        target = f".[{extra}]" if extra else "."
        step([str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--editable", target], "install levelport")
        done.write_text(state)


def step(command: list[str], purpose: str) -> None:
    if subprocess.call(command, cwd=PROJECT, stdout=sys.stderr):
        sys.exit(f"Could not {purpose}; the reason is above.")


def main(arguments: list[str]) -> int:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036 - this script meets whatever Python the machine has
        sys.exit(f"levelport needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        return 0 if arguments else 2
    name, *rest = arguments
    install(EXTRAS.get(name, "test"))
    program = shutil.which(str(PROGRAMS / name)) or shutil.which(name, path=PROGRAMS)
    if program is None:
        sys.exit(f"There is no program called {name} in {PROGRAMS}.")
    return subprocess.call([program, *rest], env={**os.environ, "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
