"""Fixtures for the three outside judges. Each skips visibly when it is absent."""

import os

import pytest

from support import judges


@pytest.fixture(scope="session")
def corpus():
    """The folder of real maps."""
    return judges.need(judges.CORPUS, "set LEVELPORT_CORPUS to a folder of real maps")


@pytest.fixture(scope="session")
def godot():
    """The path of a Godot 4 executable."""
    return judges.need(judges.GODOT, "set GODOT, or put godot on the PATH")


@pytest.fixture(scope="session")
def gltf_validator():
    """The folder of Khronos' validator package."""
    return judges.need(judges.GLTF_VALIDATOR, "install Node.js and set GLTF_VALIDATOR to the gltf-validator package")


@pytest.fixture(scope="session", autouse=True)
def no_installed_games(tmp_path_factory):
    """Keep every test, and the fixtures that outlive one, away from the games of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEVELPORT_GAMES", str(tmp_path_factory.mktemp("no games")))
        patch.setenv("LEVELPORT_HOME", str(tmp_path_factory.mktemp("shared home")))
        patch.delenv("T3_GAME_DIR", raising=False)
        patch.setattr("levelport.assets.thief.finding._windows_registry", lambda: None)
        patch.setattr("levelport.assets.thief.finding._gog_folders", list)
        yield


@pytest.fixture(autouse=True)
def private_user_folders(tmp_path_factory, monkeypatch):
    """Keep every test away from the settings and cache of whoever runs it."""
    monkeypatch.setenv("LEVELPORT_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With LEVELPORT_NO_SKIPS set, a missing judge is a failure."""
    report = yield
    if report.skipped and os.environ.get("LEVELPORT_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped although LEVELPORT_NO_SKIPS is set: {report.longrepr}"
    return report
