import pytest

from levelport.assets.inputs import find_maps
from levelport.assets.source import MapHints, find_assets
from support.archives import write_tree
from support.installs import Library


@pytest.fixture
def steam(tmp_path, monkeypatch):
    monkeypatch.setenv("LEVELPORT_GAMES", str(tmp_path / "Steam"))
    return Library(tmp_path / "Steam")


@pytest.fixture
def assets_of(tmp_path):
    """The assets of a map, which is made where there is no file. By default it lies far from any game."""

    def found(path=tmp_path / "Downloads/map.bsp", packed=None, version=20, classes=(), materials=(), **options):
        if not path.exists():
            write_tree(path.parent, {path.name: b"VBSP"})
        file = next(find_maps(path, lambda _, data: data[:4] == b"VBSP"))
        return find_assets(file, packed, MapHints(version, classes, materials), **options)

    return found
