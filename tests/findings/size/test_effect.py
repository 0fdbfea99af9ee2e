"""The out-of-fold ratio, and what is read from it: the effect, the weights and the map."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks import size as problems
from benchmarks.comparison import prepared
from lstt_core.design.collection import Collection
from lstt_core.findings.size import crossfit
from lstt_core.phrasebook.size import no_size
from lstt_core.samples.samples import as_samples
from lstt_core.scenarios import SCENARIOS
from tests.binomial import at_least
from tests.frames import notes, quick


@pytest.fixture(scope="module")
def shifted():
    x, y = SCENARIOS["shift"].draw(500, 1000, 3, 1.0, seed=1)
    return x, y, quick(x, y)


@pytest.mark.parametrize(
    "name",
    [
        "no difference, 5 columns, 100 a side",
        "shift 1.5, 2 columns, 30 against 120",
        "10 clusters a side that hold 90% of the variance, no difference",
        "three strata, no difference inside them",
        "three strata, shift 1 inside each",
        "100 pairs, shift 1",
    ],
)
def test_the_size_is_near_the_truth_and_its_lower_end_below_it(name):
    known = (problems.known_effects() | problems.design_effects())[name]
    effects = [problems.effect(known.draw, np.random.default_rng([6, i])) for i in range(15)]
    assert sum(e.low <= known.size for e in effects) >= at_least(15, 0.95)
    assert np.mean([e.size for e in effects]) == pytest.approx(known.size, abs=0.07)


def test_schools_that_differ_only_as_schools_do_have_no_size():
    a, b, codes = problems.schools(np.random.default_rng(0))
    by_school, by_row = (problems.cross_fit(a, b, one).effect() for one in (codes, None))
    assert by_school.low == 0 and by_school.size < 0.2
    assert by_row.low > 0.5


def test_the_error_goes_by_clusters_and_not_by_their_copies_of_a_row():
    a, b = SCENARIOS["shift"].draw(60, 60, 1, 1.5, seed=1)
    copies = [np.repeat(side, 5, axis=0) for side in (a, b)]
    once = problems.cross_fit(a, b).effect()
    copied = problems.cross_fit(*copies, {"cluster": np.arange(600) // 5}).effect()
    assert copied.high - copied.low == pytest.approx(once.high - once.low, rel=0.25)


@pytest.mark.parametrize(
    ("part", "codes", "needed"),
    [
        ("cluster", np.arange(72) // 4, "10 clusters in each table"),
        ("paired", np.arange(18) % 9, "10 pairs"),
        ("within", np.arange(18) % 3, "10 rows in each table"),
        ("cluster", np.arange(80) // 4, None),
    ],
)
def test_too_few_units_give_no_size(part, codes, needed):
    samples = as_samples(*np.random.default_rng(0).normal(size=(2, len(codes) // 2)))
    design = samples.under(Collection(samples.m, {part: codes})).design
    assert crossfit.has_size(design) == (not needed)
    assert not needed or needed in no_size(design.noun)


def test_trees_find_what_smooth_models_miss():
    rng = np.random.default_rng(0)
    a, b = (pd.DataFrame(rng.normal(size=(500, 2)).round(2)) for _ in "ab")
    a["shop"], b["shop"] = rng.choice(list("pqrs"), (2, 500))
    b.loc[:149, 0] = 0.25
    # A value that 30% of B repeat: 0.3/2 + 0.3²/(2·1.7).
    assert problems.cross_fit(a, b).effect().size == pytest.approx(0.176, abs=0.05)


def test_a_small_comparison_does_not_load_scikit_learn():
    code = (
        "import sys, lstt_core; lstt_core.compare(range(50), range(9, 59), kinds={'x1': 'number'},"
        " n_resamples=19); sys.exit('sklearn' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_size_is_twice_the_relative_divergence(shifted):
    effect = shifted[2].effect
    true = 2 * SCENARIOS["shift"].true_divergence(3, 1.0, relative=0.5)
    assert true - 0.1 < effect.low < true < effect.high < true + 0.1
    assert effect.accuracy == pytest.approx(0.691, abs=0.04)


def test_a_unit_does_not_influence_its_own_ratio():
    x, y, codes = problems.clusters(np.random.default_rng(2), shift=2.0)
    samples = prepared((x, y))
    samples = samples.under(Collection(samples.m, codes))
    rows = samples.design.rows(0)
    rest, held = rows.fold(0, crossfit.FOLDS)
    assert not set(codes["cluster"][rest.both]) & set(codes["cluster"][held.both])
    # The held rows trade their values, which is to give them each other's labels.
    traded = samples.pooled.copy()
    traded[held.both] = traded[held.both[::-1]]
    fits = [crossfit.CrossFit(one, rows) for one in (samples, replace(samples, pooled=traded))]
    for fit in fits:
        fit.extend_to(1)
    assert fits[0].log_ratio[held.both].all()
    assert fits[1].log_ratio[held.both[::-1]] == pytest.approx(fits[0].log_ratio[held.both])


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
    assert result.effect.size < 0.005 and "large:" not in str(result)
    assert "fitted on 10,000 random rows" in notes(result)
