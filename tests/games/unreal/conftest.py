import pytest

from support.unreal import PackageBuilder, levels


@pytest.fixture
def load(tmp_path):
    """The level of a builder, of a package's bytes or of T3D text, with packages beside it. Its ledger must balance."""

    def loaded(source, *, stand_ins=False, **packages):
        for name, package in packages.items():
            (tmp_path / name.replace("_", ".")).write_bytes(package.build())
        data = source.build() if isinstance(source, PackageBuilder) else source
        path = tmp_path / ("map.t3d" if isinstance(data, str) else "map.ut2")
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        level = levels.level_at(path, stand_ins=stand_ins)
        assert all(tally.balanced for tally in level.ledger.tallies.values())
        return level

    return loaded
