import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks import comparison as problems
from lstt_core.design.free import Design
from lstt_core.design.splits import Splits
from lstt_core.findings import pairs
from lstt_core.findings.adjustment import StepDown
from lstt_core.samples.variables import Variable
from tests.binomial import at_least, at_most
from tests.frames import notes, quick


def trials(draw, count):
    return [problems.findings(draw, np.random.default_rng([5, trial])) for trial in range(count)]


def test_step_down_matches_its_definition_in_any_batches():
    rng = np.random.default_rng(0)
    observed, null = rng.integers(0, 9, 7) / 2, rng.integers(0, 8, (60, 7)) / 2
    unlisted = rng.integers(-8, 5, 60) / 2
    raw = [
        (1 + (np.maximum(null[:, observed <= value].max(axis=1), unlisted) >= value).sum()) / 61
        for value in observed
    ]
    expected = [max(np.array(raw)[observed >= value]) for value in observed]
    test = StepDown(observed)
    for batch in (slice(0, 1), slice(1, 45), slice(45, 60)):
        test.add(null[batch], unlisted[batch])
    assert test.pvalues() == pytest.approx(expected)
    assert len(set(expected)) > 2


def test_the_pair_statistic_is_the_gap_between_two_correlations():
    rng = np.random.default_rng(1)
    values = np.rint(3 * rng.normal(size=(70, 4)) @ rng.normal(size=(4, 4)))
    variables = [Variable(str(j), column, 30) for j, column in enumerate(values.T)]
    evidence = pairs.PairEvidence(variables, Design(30, 40).rows(9), 9)
    null, unlisted = evidence.null(range(1, 6))
    assert unlisted is None
    ranks = stats.zscore(stats.rankdata(values, axis=0))
    for place, pair in enumerate(evidence.listed):
        both = [pair.first.source, pair.second.source]
        own = [stats.spearmanr(side[:, both]).statistic for side in (values[:30], values[30:])]
        assert pair.correlations == pytest.approx(own)
        x, y = ranks[:, both].T
        r = np.mean(x * y)
        variance = max(np.mean((x * y - r * (x**2 + y**2) / 2) ** 2), (1 - r**2) ** 2)
        for value, order in zip(
            null[:, place], Splits(9, 30, 40, range(1, 6)).orders(), strict=True
        ):
            a, b = (np.corrcoef(x[side], y[side])[0, 1] for side in (order[:30], order[30:]))
            z = abs(a - b) / np.sqrt(variance * (1 / 30 + 1 / 40))
            assert value == pytest.approx(-np.log(2 * stats.norm.sf(z)))


@pytest.mark.parametrize("name", list(problems.NULLS)[1:])
def test_without_a_difference_anything_is_rarely_flagged(name):
    runs = trials(problems.NULLS[name], 80)
    assert sum(any(f.differs for f in run) for run in runs) <= at_most(80, 0.05)


def test_one_shifted_column_of_twenty_ranks_first():
    first = [run[0] for run in trials(problems.ONE_SHIFTED, 30)]
    right = sum(f.names == ("0",) and f.aspects[:1] == ("location",) for f in first)
    assert right >= at_least(30, 0.95)


def test_a_change_in_correlation_alone_is_reported_as_that_pair():
    runs = trials(problems.CORRELATION_ONLY, 20)
    named = sum(r[0].names == ("0", "1") and r[0].aspects == ("correlation",) for r in runs)
    assert named >= at_least(20, 0.95)
    assert sum(run[1].differs for run in runs) <= at_most(20, 0.05)


@pytest.mark.parametrize("name", problems.SAME_CORRELATION)
def test_shifts_rescalings_and_gaps_are_not_called_correlation(name):
    runs = trials(problems.SAME_CORRELATION[name], 15)
    assert all(run[0].differs and run[0].pair is None for run in runs)
    assert sum(any(f.differs and f.pair for f in run) for run in runs) <= at_most(15, 0.05)


def test_a_level_whose_relation_to_a_number_changed_is_named():
    rng = np.random.default_rng(2)
    a, b = (pd.DataFrame({"plan": rng.choice(["free", "team", "pro"], 150)}) for _ in "ab")
    a["hours"] = rng.normal(size=150) + 2 * (a["plan"] == "pro")
    b["hours"] = rng.permutation(a["hours"])
    result = quick(a, b)
    assert list(result.pairs.index) == [("plan", "hours")]
    assert "of 'plan' = 'pro' with 'hours' changed" in result.pairs["description"].iloc[0]


def test_listing_fewer_pairs_leaves_the_leading_pvalues_alone(monkeypatch):
    rng = np.random.default_rng(3)
    a, b = rng.normal(size=(2, 80, 8))
    b[:, 1] += 0.5 * b[:, 0]
    everything = quick(a, b)
    monkeypatch.setattr(pairs, "MAX_LISTED", 3)
    few = quick(a, b)
    assert (len(everything.pairs), len(few.pairs)) == (28, 3)
    pd.testing.assert_frame_equal(few.pairs, everything.pairs[:3])


def test_a_subsample_is_stated_seeded_and_spares_the_smaller_table(monkeypatch):
    monkeypatch.setattr(pairs, "MAX_ROWS", 400)
    rng = np.random.default_rng(4)
    a, b = rng.normal(size=(50, 2)), rng.normal(size=(700, 2))
    a[:, 1] += 2 * a[:, 0]
    result = quick(a, b)
    assert "compared on 400 random rows" in notes(result)
    assert result.pairs["correlation_a"].iloc[0] == pytest.approx(stats.spearmanr(a).statistic)
    assert result.pairs["differs"].all()
    pd.testing.assert_frame_equal(result.pairs, quick(a, b).pairs)
