import numpy as np
import pytest

from levelport.core.chunks import neighbourhoods


@pytest.mark.parametrize(
    "centres",
    [np.random.default_rng(0).normal(size=(500, 3)), np.zeros((500, 3)), np.outer(1.1 ** np.arange(500), (1, 0, 0))],
    ids=["cloud", "one place", "ever farther"],
)
def test_everything_is_in_one_group_and_groups_are_neither_heavy_nor_tiny(centres):
    weights = np.arange(500) % 3 + 1
    found = neighbourhoods(centres, 100, weights)
    assert sorted(np.concatenate(found)) == list(range(500))
    assert max(weights[group].sum() for group in found) <= 100
    assert len(found) < 35


def test_far_things_are_parted():
    centres = np.array([(0, 0, 0), (0, 0, 900), (1, 0, 0), (1, 0, 900), (2, 0, 0)], float)
    assert [group.tolist() for group in neighbourhoods(centres, 3)] == [[0, 2, 4], [1, 3]]


def test_a_heavy_thing_is_alone():
    assert [group.tolist() for group in neighbourhoods(np.eye(3)[:2], 5, np.array([9, 1]))] == [[1], [0]]


def test_nothing_makes_no_group():
    assert neighbourhoods(np.zeros((0, 3)), 5) == []
