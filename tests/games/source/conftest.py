import pytest

import levelport
from support.vbsp import MapBuilder


@pytest.fixture
def load(tmp_path):
    """The level of a builder or of a map's bytes. Its ledger must balance."""

    def loaded(source, **options):
        (tmp_path / "map.bsp").write_bytes(source.build() if isinstance(source, MapBuilder) else source)
        level = levelport.load(tmp_path / "map.bsp", **options)
        assert all(tally.balanced for tally in level.ledger.tallies.values())
        return level

    return loaded
