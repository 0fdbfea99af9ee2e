import json

import pytest

from lstt_core.base.notes import Note
from lstt_core.plots.playback.script import PlayerOptions, all_axes, chunk, configuration
from lstt_core.samples.samples import as_samples
from lstt_core.scenarios import SCENARIOS
from lstt_core.stats.methods import start_run


@pytest.fixture(scope="module")
def run():
    run = start_run("energy", as_samples(*SCENARIOS["none"].draw(20, 20)), 3)
    run.extend_to(60)
    return run


def test_every_frame_is_the_librarys_result_so_far(run):
    axes = all_axes(run.null, run.observed, 50)
    first, rest = chunk(run, axes, 0, 30, 50, 0.05), chunk(run, axes, 30, 50, 50, 0.05)
    json.dumps([first, rest], allow_nan=False)
    frames = {name: first[name] + rest[name] for name in ("pvalue", "threshold", "extreme")}
    for count in range(1, 51):
        result = run.result(count)
        assert frames["pvalue"][count - 1] == result.pvalue
        assert sum(frames["extreme"][:count]) == result.n_extreme
        assert frames["threshold"][count - 1] == (result.threshold() if count >= 19 else None)
    assert first["ending"] is None
    assert float(rest["ending"]["pvalue"]) == pytest.approx(run.result(50).pvalue, rel=5e-3)


def test_the_ending_warns_when_more_shuffles_could_change_the_verdict(run):
    axes, p = all_axes(run.null, run.observed, 60), run.result().pvalue
    assert "could change" in chunk(run, axes, 0, 60, 60, p)["ending"]["uncertainty"]
    assert "could change" not in chunk(run, axes, 0, 60, 60, 1e-6)["ending"]["uncertainty"]


def test_a_warning_about_dependent_rows_comes_first(run):
    notes = ("One cell is blank.", Note("Each ID repeats.", "dependence"))
    assert configuration(run, PlayerOptions(notes=notes))["notes"] == list(notes[::-1])
