import sys
from pathlib import Path

import pytest

from levelport.launch import find_godot
from support.godot import write_project


@pytest.fixture
def engine(godot):
    """The real Godot, as the launcher's functions take it."""
    return find_godot(Path(godot))


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path / "my gäme")


@pytest.fixture
def stand_in():
    """Makes a program that runs some Python, and gives its path."""

    def make(path, code):
        path.parent.mkdir(parents=True, exist_ok=True)
        script = path.with_name(f"{len(list(path.parent.iterdir()))}.py")
        script.write_text(code, encoding="utf-8")
        if sys.platform == "win32":
            path = path.with_name(f"{path.name}.cmd")
            path.write_text(f'@"{sys.executable}" "%~dp0{script.name}" %*\n')
        else:
            path.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{script}" "$@"\n')
            path.chmod(0o755)
        return path

    return make
