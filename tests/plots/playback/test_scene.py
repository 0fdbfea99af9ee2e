import base64
import json

import numpy as np
import pytest

from lstt_core.design.of_arrays import collection_of
from lstt_core.plots.playback.scene import Scene
from lstt_core.samples.samples import as_samples
from lstt_core.scenarios import SCENARIOS
from lstt_core.stats.methods import METHODS, start_run
from lstt_core.tables.plan import plan_columns
from lstt_core.workbench.sources import FromExample


def scene_of(m, n, method="aggregated", paired=False, cluster=None, within=None):
    samples = as_samples(*SCENARIOS["shift"].draw(m, n, seed=1))
    collection = collection_of(m, n, paired=paired, cluster=cluster, within=within)
    return Scene(start_run(method, samples.under(collection), 1))


def sides(frame):
    return np.array(list(frame["sides"]), dtype=int)


@pytest.mark.parametrize("method", METHODS)
def test_every_test_has_a_scene_of_plain_values(method):
    scene = scene_of(20, 30, method)
    json.dumps(scene.setting, allow_nan=False)
    frame = scene.shuffle(2)
    assert set(np.flatnonzero(sides(frame) == 0)) == set(scene.run.rows(2).a)
    values = np.frombuffer(base64.b64decode(frame["values"]), "<f4")
    np.testing.assert_allclose(values, scene.field(2).values.ravel(), rtol=1e-5, atol=1e-7)


def test_a_subsample_is_stated_and_keeps_the_samples_shares_in_a_shuffle():
    scene = scene_of(1000, 4000)
    assert scene.setting["remark"] == "1,500 of 5,000 rows in view"
    for frame in (scene.setting["observed"], scene.shuffle(1)):
        assert sides(frame).mean() == pytest.approx(0.8, abs=0.04)


def test_a_tiny_sample_stays_in_a_subsample():
    assert (sides(scene_of(8, 5000).setting["observed"]) == 0).sum() == 8


def test_drawn_pairs_are_whole_and_swap():
    scene = scene_of(1000, 1000, paired=True)
    swap, shuffled = np.array(scene.setting["ties"]["swap"]), sides(scene.shuffle(1))
    assert len(swap) <= 1500 and set(np.bincount(swap)) == {2}
    assert set(np.bincount(swap, shuffled)) == {1}
    assert 0.4 < (shuffled != sides(scene.setting["observed"])).mean() < 0.6
    assert "partners" in scene.setting["tieWords"]


def test_drawn_clusters_are_whole_and_change_sides_together_inside_their_strata():
    rows = np.arange(1000)
    scene = scene_of(1000, 1000, cluster=(rows // 4, 250 + rows // 4), within=(rows // 500,) * 2)
    ties = scene.setting["ties"]
    assert len(ties["unit"]) <= 1500 and set(np.bincount(ties["unit"])) == {4}
    assert set(np.bincount(ties["unit"], sides(scene.shuffle(1)))) == {0, 4}
    assert set(ties["stratum"]) == {0, 1} and set(ties["swap"]) == {-1}


def test_a_still_has_no_colour_of_one_sample_over_a_cloud_of_the_other():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 50, 2)) + np.array([[[0, 0]], [[5, 1]]])
    scene = Scene(start_run("classic", as_samples(x, y), 1))
    estimate, still = scene.ground, scene.field()
    among_q = np.hypot(*(estimate.grid - [5, 1]).T).reshape(estimate.values.shape) < 1.7
    assert np.nanmax(estimate.seen[among_q]) > 1 > np.nanmax(still.seen[among_q])
    assert "cannot be read" in still.remark and "below 0" in still.remark
    assert not any(scene.field(shuffle).unreadable.mean() > 0.05 for shuffle in range(1, 6))


@pytest.mark.parametrize("columns", [["day"], ["day", "smoker"], ["tip", "day"]])
def test_a_categorys_rows_are_spread_over_named_slots_that_show_its_own_ratio(columns):
    tables = FromExample("tips", "sex", ("Male", "Female"), tuple(columns)).tables()
    scene = Scene(
        start_run("classic", plan_columns(tables, columns, independent=True).samples(), 1)
    )
    setting = scene.setting
    axis = setting["labels"].index("day")
    levels, points = setting["levels"][axis], np.array(setting["points"])
    assert len(np.unique(points, axis=0)) == len(points) == 244
    slots = (points[:, axis] * len(levels)).astype(int)
    assert [levels[slot] for slot in slots] == [*tables.a.day, *tables.b.day]
    pooled = scene.samples.pooled
    np.testing.assert_allclose(
        scene.plane.lift(scene.plane.places(pooled, np.arange(244))), pooled, atol=1e-9
    )
