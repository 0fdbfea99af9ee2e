import numpy as np
import pytest

from lstt_core import compare, lstt
from lstt_core.scenarios import SCENARIOS
from lstt_core.scenarios.dependent import ALL_SCENARIOS, CLUSTER_ROWS
from lstt_core.workbench.link import read_link

DEPENDENT = [scenario for key, scenario in ALL_SCENARIOS.items() if key not in SCENARIOS]
every_scenario = pytest.mark.parametrize("scenario", DEPENDENT, ids=lambda scenario: scenario.key)


@every_scenario
def test_rows_are_a_plain_shift_and_those_of_a_unit_are_alike(scenario):
    units = 4000
    x, y = scenario.draw(units * CLUSTER_ROWS, units * CLUSTER_ROWS, 2, 0.5, seed=1)
    error = 4 / np.sqrt(units)
    np.testing.assert_allclose([x.mean(axis=0), y.mean(axis=0)], [[0.5, 0], [0, 0]], atol=error)
    np.testing.assert_allclose([x.std(axis=0), y.std(axis=0)], 1, atol=error)
    partner = y if scenario.design == "paired" else np.roll(x, -1, axis=0)
    alike = np.corrcoef(x[::CLUSTER_ROWS, 0], partner[::CLUSTER_ROWS, 0])[0, 1]
    assert alike == pytest.approx(scenario.correlation, abs=error / 2)


@every_scenario
def test_more_rows_and_columns_extend_the_same_samples(scenario):
    for few, many in zip(scenario.draw(2, 30, 1), scenario.draw(50, 40, 3), strict=True):
        np.testing.assert_array_equal(few, many[: len(few), :1])


@every_scenario
def test_the_plan_advises_the_scenarios_design(scenario):
    result = compare(*scenario.tables(100, 100), n_resamples=19, rng=1)
    assert result.design == {scenario.design: scenario.unit}


def test_the_menu_opens_on_a_change_that_pairs_find_and_free_rows_miss():
    pairs = ALL_SCENARIOS["pairs"]
    drawn = [pairs.draw(100, 100, effect=pairs.effect.opening, seed=seed) for seed in range(1, 7)]
    paired, free = (
        sum(lstt(x, y, paired=paired, n_resamples=39, rng=1).pvalue <= 0.05 for x, y in drawn)
        for paired in (True, False)
    )
    assert paired >= 5 and free <= 1
    assert read_link({"scenario": ["pairs"], "v": ["1"]})[0].source.effect == 0.2
