import pytest

from levelport.assets.thief import finding


@pytest.fixture(autouse=True)
def no_installed_game(monkeypatch):
    """Keep these tests away from a copy of the game that whoever runs them may have."""
    monkeypatch.delenv("T3_GAME_DIR", raising=False)
    monkeypatch.delenv("LEVELPORT_GAMES", raising=False)
    monkeypatch.setattr(finding, "_windows_registry", lambda: None)
    monkeypatch.setattr(finding, "steam_libraries", list)
    monkeypatch.setattr(finding, "_gog_folders", list)
