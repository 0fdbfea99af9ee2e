import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstt_core.base.errors import InputError
from lstt_core.experiments import ladders
from lstt_core.experiments.samplers import DIFFERENT, SAME, ScenarioSampler, TableSampler
from lstt_core.samples.samples import as_samples
from tests.binomial import at_least, at_most

# Each row's value is its number: the first group is 0…99, the second 100…349.
TABLE = as_samples(np.arange(100), np.arange(100, 350))


def test_sizes_are_the_floor_of_the_share_as_written():
    points = TableSampler("t", TABLE, (0.29, 1, 0.055)).points
    sizes = [(5, 13), (29, 72), (100, 250)]
    assert [(p.truth, p.m, p.n) for p in points] == [
        (truth, *size) for truth in (DIFFERENT, SAME) for size in sizes
    ]


@pytest.mark.parametrize("eta", [0.1, 1.0])
def test_samples_never_share_a_row_and_keep_to_their_groups(eta):
    sampler = TableSampler("t", TABLE, (eta,))
    for point in sampler.points:
        drawn = sampler.draw(point, seed=1)
        assert (drawn.m, drawn.n) == (point.m, point.n)
        assert len(np.unique(drawn.pooled)) == point.m + point.n
        apart = drawn.x.max() < 100 <= drawn.y.min()
        assert apart == (point.truth == DIFFERENT)


def test_mixed_samples_hold_the_groups_in_the_tables_proportions():
    sampler = TableSampler("t", TABLE, (0.1,))
    draws = [sampler.draw(sampler.points[1], seed) for seed in range(200)]
    for side in (np.concatenate([d.x for d in draws]), np.concatenate([d.y for d in draws])):
        assert at_least(len(side), 2 / 7) <= (side < 100).sum() <= at_most(len(side), 2 / 7)


def test_a_scenario_has_every_size_at_every_effect():
    sampler = ScenarioSampler("shift", (20, 10, 20), (0.5, 0), dimension=3, size_ratio=4)
    assert [(p.truth, p.effect, p.m, p.n) for p in sampler.points] == [
        (SAME, 0, 10, 40),
        (SAME, 0, 20, 80),
        (DIFFERENT, 0.5, 10, 40),
        (DIFFERENT, 0.5, 20, 80),
    ]
    assert sampler.draw(sampler.points[0], 0).pooled.shape == (50, 3)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: TableSampler("t", TABLE, (0.01,)), "leaves 1 of 100 rows"),
        (lambda: TableSampler("t", TABLE, (1.5,)), "at most 1"),
        (lambda: TableSampler("t", TABLE, (float("nan"),)), "above 0"),
        (lambda: TableSampler("t", TABLE, ()), "at least one share"),
        (lambda: ScenarioSampler("shift", ()), "at least one sample size"),
        (lambda: ScenarioSampler("shift", (1,)), "A sample size"),
        (lambda: ScenarioSampler("shift", (10,), size_ratio=0.1), "Q's sample size"),
        (lambda: ScenarioSampler("shift", (10,), size_ratio=float("inf")), "size ratio"),
        (lambda: ScenarioSampler("shift", (10,), (9.0,)), "between 0 and 2"),
        (lambda: ScenarioSampler("banana", (10,), dimension=1), "dimension of 2 or more"),
        (lambda: ScenarioSampler("plum", (10,)), "scenario must be one of .*'plum'"),
    ],
)
def test_bad_designs_are_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


@given(st.integers(2, 2000), st.integers(2, 2000))
def test_every_range_of_offered_shares_makes_a_sampler(m, n):
    shares = ladders.usable_shares(m, n, 4000)
    table = as_samples(np.zeros(m), np.zeros(n))
    for ends in (ladders.opening_shares(shares, m, n), (shares[0], shares[-1])):
        points = TableSampler("t", table, ladders.spread(*ends)).points
        assert (points[0].eta, points[-1].eta) == ends


def test_offered_shares_bound_the_rows():
    assert ladders.usable_shares(500_000, 500_000, 4000)[-1] == 0.003
    with pytest.raises(InputError, match="lstt power"):
        ladders.usable_shares(3, 500_000, 4000)
