"""The out-of-fold ratio, and what is read from it: the effect, the weights and the map."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import comparison as problems
from lstt_core.base.design import Design
from lstt_core.base.samples import as_samples
from lstt_core.comparison.effect import crossfit
from lstt_core.scenarios import SCENARIOS
from tests.binomial import at_least
from tests.comparison.frames import notes, quick


@pytest.fixture(scope="module")
def shifted():
    x, y = SCENARIOS["shift"].draw(500, 1000, 3, 1.0, seed=1)
    return x, y, quick(x, y)


@pytest.mark.parametrize(
    "name", ["no difference, 5 columns, 100 a side", "shift 1.5, 2 columns, 30 against 120"]
)
def test_the_interval_covers_the_true_size(name):
    known = problems.known_effects()[name]
    effects = [problems.effect(known.draw, np.random.default_rng([6, i])) for i in range(25)]
    assert sum(e.low <= known.size <= e.high for e in effects) >= at_least(25, 0.95)
    assert np.mean([e.size for e in effects]) == pytest.approx(known.size, abs=0.07)


def test_the_size_is_twice_the_relative_divergence(shifted):
    effect = shifted[2].effect
    true = 2 * SCENARIOS["shift"].true_divergence(3, 1.0, relative=0.5)
    assert true - 0.1 < effect.low < true < effect.high < true + 0.1
    assert effect.accuracy == pytest.approx(0.691, abs=0.04)


def test_a_row_does_not_influence_its_own_ratio():
    x, y = SCENARIOS["shift"].draw(40, 40, 2, 1.5, seed=2)
    rows = Design(40, 40).rows(0)
    held = rows.fold(0, crossfit.FOLDS)[1].a
    moved = x.copy()
    moved[held[0]] = 40.0
    fits = [crossfit.CrossFit(as_samples(sample, y), rows) for sample in (x, moved)]
    for fit in fits:
        fit.step()
    assert fits[0].log_ratio[held[1:]].all()
    assert (fits[0].log_ratio[held[1:]] == fits[1].log_ratio[held[1:]]).all()


def test_weights_make_each_table_resemble_the_other(shifted):
    x, y, result = shifted
    weights = result.weights
    assert weights[["ratio", "weight"]].stack().between(0, 50).all()
    for name, own, other in (("A", x, y), ("B", y, x)):
        mean = np.average(own[:, 0], weights=weights.loc[weights["table"] == name, "weight"])
        assert mean == pytest.approx(other[:, 0].mean(), abs=0.25)
    true = SCENARIOS["shift"].true_ratio(np.concatenate([x, y]), 1.0)
    assert np.corrcoef(np.log(true), np.log(weights["ratio"]))[0, 1] > 0.9


def test_typical_rows_carry_their_own_labels_and_values():
    rng = np.random.default_rng(3)
    a = pd.DataFrame({"ratio": rng.normal(size=50)}, index=[f"a{row}" for row in range(50)])
    b = pd.DataFrame({"ratio": rng.normal(2, 1, 50)}, index=range(100, 150))
    typical = quick(a, b).typical_rows
    assert list(typical.index.get_level_values("table")) == ["A"] * 5 + ["B"] * 5
    for (name, row, ratio), value in typical["ratio"].items():
        assert value == {"A": a, "B": b}[name].loc[row, "ratio"]
        assert (ratio > 1, value < 1) == (name == "A", name == "A")


def test_the_map_is_on_the_two_most_telling_columns():
    a, b = np.random.default_rng(4).normal(size=(2, 150, 5))
    b[:, [3, 1]] += 1.5, 0.8
    surface = quick(a, b).surface
    assert [axis.name for axis in surface.axes] == ["x4", "x2"]
    high, low = surface(np.array([[-0.5, -0.5], [2.0, 1.5]]))
    assert high > 4 and low < 1 / 4


def test_a_tiny_difference_in_a_large_table_reads_as_tiny():
    result = quick(*SCENARIOS["shift"].draw(12_000, 12_000, 1, 0.08, seed=5), n_resamples=39)
    assert result.differs
    assert "The difference is tiny" in str(result)
    assert "fitted on 10,000 random rows" in notes(result)
