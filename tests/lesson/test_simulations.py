"""Each simulation must show what its card says that it shows."""

import math
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from types import SimpleNamespace

import numpy as np

from lstt_core import lstt
from lstt_core.lesson import simulations
from lstt_core.lesson.simulations import (
    FINE_SHUFFLES,
    LEVEL,
    SIMULATIONS,
    Arm,
    Simulation,
    puzzle,
    puzzle_pvalue,
)
from lstt_core.permutation.pvalue import pvalue
from tests.binomial import at_most


def rejections(name, *trials):
    """One row of decisions for each arm, each from no more shuffles than it needs.

    Each arm may have a number of trials of its own.
    """
    simulation = SIMULATIONS[name]
    return [
        np.array([arm.start(seed).rejects(LEVEL, simulation.shuffles) for seed in range(count)])
        for arm, count in zip(simulation.arms, cycle(trials))
    ]


def rejects_more(first, second):
    """A sign test on the trials in which two arms disagree."""
    return (first & ~second).sum() > at_most((first != second).sum(), 0.5)


def test_false_alarms_keep_to_the_level_and_a_shift_is_found_but_not_always():
    alike, shifted = rejections("errors", 30)
    assert alike.sum() <= at_most(30, LEVEL) < shifted.sum() < 30


def test_frozen_tuning_breaks_the_level_and_tuning_anew_keeps_it():
    remedy, trap = rejections("frozen", 200)
    assert remedy.sum() <= at_most(200, LEVEL) < trap.sum()


def test_shuffling_visits_breaks_the_level_and_both_cures_keep_it():
    trap, *cures = rejections("dependent", 100, 50, 50)
    assert trap.sum() > at_most(100, LEVEL)
    assert max(cure.sum() for cure in cures) <= at_most(50, LEVEL)


def test_wide_over_narrow_has_more_power():
    assert rejects_more(*rejections("direction", 40))


def test_a_huge_sample_finds_a_tiny_shift():
    few, _, many = rejections("huge", 16, 0, 16)
    assert rejects_more(many, few)


def test_each_width_has_a_blind_spot_that_the_aggregated_test_has_not():
    narrow, wide, aggregated = rejections("shift", 30)
    assert rejects_more(wide, narrow)
    assert rejects_more(aggregated, narrow)
    narrow, wide, aggregated = rejections("blobs", 30)
    assert rejects_more(narrow, wide)
    assert rejects_more(aggregated, wide)


def counting(calls):
    def start(seed):
        calls.append(seed)
        return SimpleNamespace(result=lambda shuffles: SimpleNamespace(pvalue=seed / 100))

    return Simulation(Arm("only", False, start), trials=50)


def test_visitors_share_each_trial_and_none_runs_past_the_end():
    calls = []
    simulation = counting(calls)
    with ThreadPoolExecutor(4) as visitors:
        seen = list(visitors.map(lambda count: simulation.pvalues(count, 60), [10, 10**6, 3, 50]))
    assert calls == list(range(50))
    assert [len(pvalues) for pvalues in seen] == [10, 50, 3, 50]
    assert seen[2].tolist() == [[0.0], [0.01], [0.02]]


def test_work_stops_when_the_time_is_up():
    simulation = counting([])
    assert simulation.pvalues(50).shape == (0, 1)
    assert len(simulation.pvalues(50, math.ulp(0))) == 1


def test_half_of_every_six_puzzles_differ_and_the_order_varies():
    truths = np.array([puzzle(number).differ for number in range(24)]).reshape(4, 6)
    assert (truths.sum(axis=1) == 3).all()
    assert len(np.unique(truths, axis=0)) > 1


def test_a_puzzles_p_is_the_librarys():
    samples = puzzle(1).samples
    assert puzzle_pvalue(1) == lstt(samples.x, samples.y, n_resamples=FINE_SHUFFLES, rng=1).pvalue


def test_the_level_can_flip_the_verdict():
    run = simulations.followed_run()
    run.extend_to(simulations.FOLLOWED_SHUFFLES)
    assert 0.01 < pvalue(run.null, run.observed) <= 0.05
