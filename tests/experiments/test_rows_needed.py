from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import norm

from lstt_core.experiments.rows_needed import SCOUT_TRIALS, SEARCH_SIZES
from lstt_core.experiments.run import StudyMemory, StudyRun
from lstt_core.experiments.study import Count
from tests.binomial import at_least
from tests.experiments.studies import completed, small_study

SEARCH = small_study(SEARCH_SIZES, ("mmd",), trials=100, target_power=0.8)


def coin(power, seed=0):
    """Workers whose test has the given power at m rows, so that the right answer is known."""
    rng = np.random.default_rng(seed)

    def toss(function, study, blocks):
        for cell, trials in blocks:
            yield Count(len(trials), (int(rng.binomial(len(trials), power(cell.point.m))),))

    return SimpleNamespace(map=toss)


def test_the_answer_is_centred_and_its_range_covers_the_truth():
    # A z-test that needs 95 rows.
    slope = (norm.ppf(0.8) + 1.96) / 95**0.5
    power = {m: norm.cdf(slope * m**0.5 - 1.96) for m in SEARCH_SIZES}.get
    answers = [completed(SEARCH, coin(power, seed)).answers()["mmd"] for seed in range(80)]
    assert np.median([needed.rows for needed in answers]) == pytest.approx(95, rel=0.06)
    assert sum(needed.low <= 95 <= needed.high for needed in answers) >= at_least(80, 0.95)


def test_trials_are_spent_near_the_target_only():
    run = completed(SEARCH, coin(lambda m: float(m > 30)))
    spent = [count.trials for count in run.counts.values() if count.trials]
    assert spent == [SCOUT_TRIALS] * 6 + [100]
    assert 28 < run.answers()["mmd"].rows <= 40


@pytest.mark.parametrize(
    ("power", "answer", "uncertainty"),
    [(0, "more than 2,000", "no size tried came close"), (1, "5 or fewer", "was enough")],
)
def test_an_answer_beyond_the_sizes_tried_says_so(power, answer, uncertainty):
    needed = completed(SEARCH, coin(lambda m: power)).answers()["mmd"]
    assert needed.answer == answer
    assert uncertainty in needed.uncertainty


def test_a_search_takes_the_same_path_when_run_a_trial_at_a_time():
    study = small_study(SEARCH_SIZES, ("mmd",), trials=30, target_power=0.6)
    run = StudyRun(study)
    while not run.finished:
        assert run.done > 1 or not run.answers()
        run.extend_for(0, run.total)
    assert run.counts == completed(study).counts
    assert 10 < run.answers()["mmd"].rows < 80


def test_more_trials_keep_the_finished_ones_and_give_the_answer_of_a_fresh_search():
    memory = StudyMemory()
    few = memory.run_of(small_study(SEARCH_SIZES, ("mmd",), trials=10, target_power=0.3))
    few.extend_for(600, 10**6)
    more = memory.run_of(replace(few.study, trials=100))
    assert more.done == few.done > 0
    more.extend_for(600, 10**6)
    fresh = completed(more.study)
    assert more.answers() == fresh.answers()
    assert more.counts.items() >= {(cell, fresh.counts[cell]) for cell in fresh.due()}
