import numpy as np

from levelport.core.ledger import Sieve, Tally


def test_a_row_counts_under_the_first_reason_that_fits():
    tally = Tally()
    sieve = Sieve(tally, 4)
    sieve.omit("tool", np.array([True, True, False, False]))
    sieve.fail("broken", np.array([False, True, True, False]))
    sieve.omit("never met", np.zeros(4, bool))
    assert (tally.omitted, tally.failed, sieve.left.tolist()) == ({"tool": 2}, {"broken": 1}, [False] * 3 + [True])
    assert not tally.balanced
    tally.converted = 1
    assert tally.balanced
