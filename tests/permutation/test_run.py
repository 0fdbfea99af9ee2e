from collections import Counter

import numpy as np
import pytest
from scipy import stats

from lstt_core import InputError
from lstt_core.design.splits import Splits
from lstt_core.permutation.run import PermutationRun
from lstt_core.permutation.statistic import Statistic
from lstt_core.samples.samples import as_samples


class SumOfX(Statistic):
    method = title = statistic_name = "sum"
    batch_size = 8

    def __call__(self, splits):
        return splits.labels().of() @ self.samples.pooled[:, 0]


def new_run(seed=0, shift=0.0):
    rng = np.random.default_rng(seed)
    return PermutationRun(SumOfX(as_samples(rng.normal(shift, 1, 13), rng.normal(0, 1, 20)), seed))


def test_splits_are_pinned():
    """Stored results and links rely on a seed giving these splits for ever."""
    assert Splits(7, 3, 4, [0, 1, 2]).orders().tolist() == [
        [1, 0, 2, 4, 3, 6, 5],
        [5, 6, 0, 3, 4, 2, 1],
        [1, 3, 5, 4, 0, 2, 6],
    ]


def test_every_order_is_equally_likely():
    counts = Counter(map(tuple, Splits(0, 2, 2, range(1, 2401)).orders()))
    assert len(counts) == 24
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


def test_the_observed_split_shuffles_within_each_sample():
    order = Splits(0, 30, 50, [0]).orders()[0]
    assert sorted(order[:30]) == list(range(30)) != list(order[:30])
    assert sorted(order[30:]) == list(range(30, 80)) != list(order[30:])


def test_labels_and_orders_are_the_same_splits():
    splits = Splits(3, 11, 26, range(5))
    expected = np.argsort(splits.orders(), axis=1) < 11
    assert (splits.labels().of() == expected).all()
    assert (splits.labels().of(slice(3, 30)) == expected[:, 3:30]).all()


def test_any_shuffle_can_be_rebuilt():
    run = new_run()
    run.extend_to(20)
    assert run.statistic.samples.pooled[run.rows(17).a].sum() == pytest.approx(run.null[16])


@pytest.mark.parametrize(("level", "total"), [(0.05, 199), (0.05, 19), (0.5, 30), (0.01, 50)])
def test_stopping_early_gives_the_full_decision(level, total):
    shuffles = 0
    for seed in range(40):
        early = new_run(seed, 0.5)
        assert early.rejects(level, total) == (new_run(seed, 0.5).result(total).pvalue <= level)
        shuffles += early.done
    if total == 199:
        assert shuffles < 40 * total


def test_an_interrupted_run_keeps_its_values_and_goes_on():
    def interrupt(done, total):
        if done > 20:
            raise KeyboardInterrupt

    run = new_run()
    with pytest.raises(KeyboardInterrupt):
        run.extend_to(100, progress=interrupt)
    assert 20 < run.done < 100
    assert run.result(100).null_distribution == pytest.approx(
        new_run().result(100).null_distribution
    )


def test_timed_steps_advance_and_stop_at_the_total():
    run = new_run()
    run.extend_for(0.0, 50)
    assert run.done == 1
    assert run.forecast(50) > 0
    run.extend_for(600.0, 50)
    assert (run.done, run.forecast(50)) == (50, 0)


def test_a_value_that_is_not_finite_stops_the_run(monkeypatch):
    monkeypatch.setattr(SumOfX, "__call__", lambda self, splits: np.full(len(splits), np.nan))
    with pytest.raises(InputError, match="not a finite number"):
        new_run().result(9)
