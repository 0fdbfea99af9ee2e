import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from lstt_core import InputError, lstt
from lstt_core.reading import limits
from tests.binomial import at_least
from tests.reading.helpers import measurements, plan, pvalue


def mixed(seed, rows):
    rng = np.random.default_rng(seed)
    frame = measurements(seed, rows).assign(
        town=rng.integers(0, 70, rows), ok=rng.random(rows) < 0.3
    )
    return frame.assign(town="t" + frame.town.astype(str)).mask(rng.random((rows, 4)) < 0.1)


def test_numbers_give_the_p_of_the_array_test():
    a, b = measurements(1), measurements(2) * 1.2
    assert pvalue(plan(a, b), rng=5) == lstt(a, b, n_resamples=39, rng=5).pvalue


def test_the_encoding_sees_neither_labels_nor_order():
    frame = mixed(0, 400)
    order = np.random.default_rng(1).permutation(400)
    shuffled = frame.iloc[order]
    first, second = (
        plan(frame[:200], frame[200:]).samples(),
        plan(shuffled[:150], shuffled[150:]).samples(),
    )
    assert first.columns == second.columns
    assert "town is a rarer level" in first.columns
    np.testing.assert_array_equal(first.pooled[order], second.pooled)
    np.testing.assert_allclose(first.scale, second.scale)


def test_sources_point_at_the_used_columns():
    a = pd.DataFrame({"c": 1, "x": [1.5, None, 4.5], "k": ["p", "q", "r"]})
    samples = plan(a, a, independent=True).samples()
    assert samples.columns == ("x", "x is missing", "k = p", "k = q", "k = r")
    assert tuple(samples.sources) == (0, 0, 1, 1, 1)
    assert samples.x[:, 0].tolist() == [1.5, 3, 4.5]


@pytest.mark.parametrize("levels", [2, 3, 40])
def test_a_category_weighs_as_much_as_one_number(levels):
    table = {"k": [f"k{i % levels}" for i in range(120)]}
    samples = plan(table, table).samples()
    assert (samples.pooled / samples.scale).var(axis=0).sum() == pytest.approx(1)


def test_a_single_rare_level_is_no_outlier():
    samples = plan({"k": ["p"] * 98 + ["q", None]}, {"k": ["p"] * 100}).samples()
    assert pdist(samples.pooled / samples.scale).max() == pytest.approx(2)


def test_a_category_with_many_levels_does_not_drown_a_shift():
    trials, found = 15, 0
    for seed in range(trials):
        rng = np.random.default_rng(seed)
        a, b = (
            {"x": rng.normal(shift, size=80), "town": [f"t{i}" for i in rng.integers(0, 40, 80)]}
            for shift in (0, 1)
        )
        found += pvalue(plan(a, b), "mmd", 19, seed) <= 0.05
    assert found >= at_least(trials, 0.95)


def test_too_many_encoded_cells_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ENCODED_CELLS", 1000)
    with pytest.raises(InputError, match="limit"):
        plan(mixed(0, 200), mixed(1, 200)).samples()
