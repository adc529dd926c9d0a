import numpy as np
import pytest

from lib.core.heaps import highest


@pytest.mark.parametrize("seed", range(20))
def test_the_highest_are_those_of_a_full_sort(seed):
    rng = np.random.default_rng(seed)
    values = rng.choice([-np.inf, np.inf, *rng.normal(size=30)], rng.integers(1, 60))
    for k in range(1, len(values) + 1):
        found = highest(values, k)
        assert len(set(found)) == k
        assert values[found].tolist() == sorted(values, reverse=True)[:k]
