import numpy as np
import pandas as pd
import pytest

from lstt_core import InputError, compare
from lstt_core.findings.search import Search
from lstt_core.permutation.run import PermutationRun
from lstt_core.samples.samples import as_samples
from lstt_core.stats.aggregated.statistic import ColumnsAlone
from lstt_core.stats.methods import METHODS, start_run
from tests.binomial import at_most


def people(rng, rows):
    return pd.DataFrame(
        {
            "age": 10 * rng.integers(2, 8, rows),
            "plan": rng.choice(["free", "team", "pro plus"], rows),
            "pay": np.where(rng.random(rows) < 0.4, 0, rng.uniform(1, 9000, rows).round()),
            "score": np.where(rng.random(rows) < 0.3, np.nan, rng.normal(size=rows)),
        }
    )


def grown(query, rows=400):
    rng = np.random.default_rng(0)
    extra = people(rng, 10 * rows).query(query)[:rows]
    return people(rng, rows), pd.concat([people(rng, rows), extra], ignore_index=True)


def run(*tables, method="tabular", **options):
    options = options or {"independent": True}  # a segment added at the end would pass for memory
    return compare(*tables, method=method, n_resamples=39, rng=0, **options)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("plan == 'free' and pay == 0", "plan is free and pay is 0"),
        ("age > 50 and plan == 'pro plus'", "age is above 50 and plan is 'pro plus'"),
        ("age <= 30 and score != score", "age is at most 30 and score is missing"),
        ("30 < age <= 50", "age is above 30 but at most 50"),
    ],
)
def test_words_shares_and_rows_describe_the_planted_segment(query, words):
    a, b = grown(query)
    result = run(a, b)
    inside = [table.eval(query) for table in (a, b)]
    assert result.regions.values.tolist() == [[words, *map(np.mean, inside), 0.025, True]]
    assert result.in_region(0).tolist() == pd.concat(inside).tolist()
    assert result.to_dict()["regions"][0]["rule"] == words
    with pytest.raises(InputError, match="region's number"):
        result.in_region(1)


def test_every_method_gives_the_same_regions():
    a, b = grown("age > 50 and pay == 0", 120)
    first, *others = (run(a, b, method=method).regions for method in METHODS)
    assert first["differs"].all()
    for regions in others:
        pd.testing.assert_frame_equal(
            regions.drop(columns="differs"), first.drop(columns="differs")
        )


def test_two_separate_segments_are_two_rules():
    a, b = grown("(age > 50 and plan == 'free') or (age <= 30 and plan == 'team')", 1200)
    expected = {"age is above 50 and plan is free", "age is at most 30 and plan is team"}
    assert set(run(a, b).regions["rule"]) == expected


def test_a_date_is_cut_at_a_day():
    days = pd.DataFrame({"due": pd.date_range("2024-01-01", periods=200)})
    rule = run(days[:100], days[100:], include=["due"]).regions["rule"][0]
    assert rule in {"due is 2024-04-07 or earlier", "due is after 2024-04-07"}


def search(x, y, seed, run=None):
    return Search(run or PermutationRun(ColumnsAlone(as_samples(x, y), seed)))


def test_without_a_difference_a_rule_is_rarely_marked_and_never_without_the_verdict():
    trials, level, marked = 100, 0.2, 0
    for seed in range(trials):
        found = search(*np.random.default_rng(seed).normal(size=(2, 40, 3)), seed)
        found.extend_to(9)
        marked += any(region.differs for region in found.regions.found(level, True))
        assert not any(region.differs for region in found.regions.found(level, False))
    assert 0 < marked <= at_most(trials, level)


def test_under_within_the_shares_are_those_inside_the_strata():
    counts = pd.DataFrame(
        {
            "sex": list("mmmmffff"),
            "course": ["easy", "easy", "hard", "hard"] * 2,
            "result": ["pass", "fail"] * 4,
            "n": [280, 120, 10, 90, 90, 10, 120, 280],
        }
    )
    result = run(counts, group="sex", values=("m", "f"), within="course", count="n")
    region = result.found_regions[0]
    passing = result.regions["rule"][0] == "result is pass"
    assert region.differs
    assert region.shares == pytest.approx((0.4, 0.6) if passing else (0.6, 0.4))
    assert region.crude_shares == pytest.approx((0.58, 0.42) if passing else (0.42, 0.58))
    assert result.in_region(0).tolist() == [passing, not passing] * 4


def test_tiny_tables_have_no_region():
    result = run(pd.DataFrame({"x": [1.0, 2, 4]}), pd.DataFrame({"x": [3.0, 5, 9]}))
    assert result.regions.empty and len(result.regions.columns) == 5
    with pytest.raises(InputError, match="No rule"):
        result.in_region(0)


@pytest.mark.parametrize("method", ["aggregated", "tabular"])
def test_the_shared_pass_gives_the_joint_tests_values_with_any_workers(method):
    x, y = np.random.default_rng(1).normal(size=(2, 50, 3))
    alone, found = start_run(method, as_samples(x, y), 3), []
    alone.extend_to(40)
    for workers in (1, 2):
        shared = search(x, y, 3, start_run(method, as_samples(x, y), 3))
        shared.step(5, 1)
        shared.extend_to(40, workers)
        assert shared.run.done == 40
        assert shared.run.null == pytest.approx(alone.null, abs=1e-10)
        everything = *shared.findings(0.05), *shared.regions.found(0.05, True)
        found.append([one.pvalue for one in everything])
    assert found[0] == found[1]
