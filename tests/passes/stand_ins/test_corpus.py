import runpy
from collections import Counter

from levelport.level import Blend
from support.judges import REPOSITORY


def test_real_maps_are_covered_by_rows_and_show_no_black_or_magenta(corpus):
    coverage = runpy.run_path(str(REPOSITORY / "benchmarks" / "coverage.py"))
    by_area, by_map = Counter(), []
    for level in coverage["levels"]([corpus / "source" / "maps", corpus / "unreal" / "maps"]):
        areas = coverage["drawn_areas"](level)
        by_area.update(areas)
        by_map += [coverage["covered"](coverage["shares"](areas))] if areas else []
        assert all(tally.balanced for tally in level.ledger.tallies.values()), level.name
        for material in level.materials:
            if material.found or material.layers or material.is_water or material.blend is Blend.MULTIPLY:
                continue
            if material.texture is None:
                assert "black" in material.name.lower() or "nolight" in material.name, (level.name, material.name)
            else:
                red, green, blue = material.colour
                assert max(red, green, blue) >= 0.01, (level.name, material.name)
                assert green >= 0.05 * min(red, blue), (level.name, material.name)
    assert len(by_map) > 40
    assert coverage["covered"](coverage["shares"](by_area)) >= 0.9
    assert sum(by_map) / len(by_map) >= 0.9  # so that one vast map cannot carry the rest
