from dataclasses import replace

import numpy as np
import pytest

from lstt_core import aggregated_lstt, energy_test, lstt, mmd_test, tabular_lstt
from lstt_core.base.errors import InputError
from lstt_core.experiments.run import StudyMemory, StudyRun
from lstt_core.experiments.samplers import ScenarioSampler
from lstt_core.experiments.study import CONTENDERS, PVALUE_LEVELS, Study, trial_seeds
from lstt_core.scenarios import SCENARIOS
from tests.binomial import at_least, at_most
from tests.experiments.studies import completed, small_study

GRID = SCENARIOS["blobs"].grid_options
PUBLIC = {
    "classic": lambda x, y, **run: lstt(x, y, **GRID, **run),
    "holdout": lambda x, y, **run: lstt(x, y, estimator="holdout", **GRID, **run),
    "aggregated": aggregated_lstt,
    "tabular": tabular_lstt,
    "mmd": mmd_test,
    "energy": energy_test,
}


@pytest.mark.parametrize("method", CONTENDERS)
def test_a_trial_decides_as_the_public_test_does(method):
    study = Study(ScenarioSampler("blobs", (15,)), (method,), n_resamples=39, levels=PVALUE_LEVELS)
    (cell,) = study.cells
    for index in range(4):
        data_seed, shuffle_seed = trial_seeds(study.seed, cell.point, index)
        x, y = SCENARIOS["blobs"].draw(15, 15, seed=data_seed)
        p = PUBLIC[method](x, y, n_resamples=39, rng=shuffle_seed).pvalue
        assert study.trial(cell, index) == [p <= level for level in PVALUE_LEVELS]


def test_p_is_uniform_when_nothing_differs():
    sampler = ScenarioSampler("none", (10,), size_ratio=2)
    table = completed(Study(sampler, ("mmd",), 400, 19, PVALUE_LEVELS)).table()
    assert list(table["level"]) == list(PVALUE_LEVELS)
    for level, rejections in zip(table["level"], table["rejections"], strict=True):
        assert at_least(400, level) <= rejections <= at_most(400, level)


def test_power_rises_with_the_rows():
    table = completed(small_study((5, 100), ("mmd",), trials=40)).table()
    assert table["rate_high"][0] < table["rate_low"][1]


def test_a_cell_does_not_depend_on_the_rest_of_the_study():
    whole, part = completed(small_study()), completed(small_study((30,), ("energy",)))
    assert part.counts.items() <= whole.counts.items()
    assert completed(small_study(seed=4)).counts != whole.counts


def test_stopping_and_continuing_gives_the_same_counts():
    run = StudyRun(small_study())
    for _ in range(6):
        run.extend_for(0, run.total)
    assert [count.trials for count in run.counts.values()] == [2, 2, 1, 1]
    assert (run.done, run.total, run.finished) == (6, 100, False)
    assert completed(run.study, counts=run.counts).counts == completed(run.study).counts


def test_the_table_has_exact_intervals_and_no_rate_without_trials():
    run = StudyRun(small_study((200,)))
    run.extend_for(0, run.total)
    first, second = run.table().itertuples()
    assert (first.rejection_rate, first.rate_low, first.rate_high) == pytest.approx((1, 0.025, 1))
    assert second.trials == 0
    assert np.isnan(second.rejection_rate)


def test_memory_reuses_only_trials_that_would_come_out_the_same():
    memory, first = StudyMemory(), small_study(methods=("mmd",), trials=10)
    memory.run_of(first).extend_for(60, 1000)
    for change in ({"seed": 9}, {"n_resamples": 39}, {"levels": (0.1,)}, {"trials": 5}):
        assert memory.run_of(replace(first, **change)).done == 0
    assert (
        memory.run_of(replace(first, sampler=ScenarioSampler("scale", (10, 30), (0.7,)))).done == 0
    )
    assert memory.run_of(first).finished
    wider = memory.run_of(small_study())
    assert wider.done == 20
    wider.extend_for(60, 1000)
    assert wider.counts == completed(small_study()).counts


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"methods": ()}, "at least one test"),
        ({"methods": ("t",)}, "A method must be one of"),
        ({"trials": 0}, "number of trials"),
        ({"seed": -1}, "The seed"),
        ({"n_resamples": 10}, "can never reach the level"),
        ({"levels": (1.0,)}, "between 0 and 1"),
        ({"levels": PVALUE_LEVELS, "n_resamples": 50}, "such as 99"),
        ({"target_power": 80.0}, "target power must lie"),
        ({"target_power": 0.8, "levels": PVALUE_LEVELS}, "one level"),
        ({"target_power": 0.8, "sampler": ScenarioSampler("none", (9,))}, "P equals Q"),
        ({"target_power": 0.8, "sampler": ScenarioSampler("shift", (9,), (1, 2))}, "one effect"),
    ],
)
def test_bad_studies_are_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        replace(small_study(), **changes)
