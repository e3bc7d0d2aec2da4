import pytest

from support.thief.installs import install_files, write_tree


@pytest.fixture
def game(tmp_path):
    return write_tree(tmp_path / "game", install_files())
