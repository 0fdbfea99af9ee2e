import numpy as np
import pytest
from scipy.special import logsumexp

from lstt_core.design.of_arrays import collection_of
from lstt_core.phrasebook.verdict import reason
from lstt_core.ratio.ulsif import Ulsif
from lstt_core.samples.samples import as_samples
from lstt_core.scenarios import SCENARIOS
from lstt_core.stats.methods import METHODS, start_run


def drawn(scenario, rows=100):
    return as_samples(*SCENARIOS[scenario].draw(rows, rows + 20, seed=1))


@pytest.mark.parametrize("method", METHODS)
def test_a_picture_is_high_where_p_is_denser_and_flatter_for_a_shuffle(method):
    statistic = start_run(method, drawn("shift"), 1).statistic
    places = np.array([[-1.0, 0.0], [1.7, 0.0]])
    picture = statistic.picture(0)
    low, high = picture.function(places)
    assert low < (0 if picture.is_witness else 1) < high
    gaps = [np.ptp(statistic.picture(index).function(places)) for index in range(1, 6)]
    assert np.median(gaps) < (high - low) / 3


@pytest.mark.parametrize("method", METHODS)
def test_equal_rows_have_a_finite_picture(method):
    samples = as_samples(np.ones((2, 2)), np.ones((3, 2)))
    statistic = start_run(method, samples, 1).statistic
    assert np.isfinite(statistic.picture(1).function(samples.pooled)).all()
    assert reason(statistic.evidence_by_kind()) == ""


@pytest.mark.parametrize("design", [False, True])
def test_the_energy_distance_is_the_contrast_of_its_witness(design):
    samples = drawn("shift", 30)
    if design:
        strata = (np.arange(30) % 3, np.arange(50) % 4 % 3)
        samples = samples.under(collection_of(30, 50, within=strata))
    run = start_run("energy", samples, 1)
    run.extend_to(3)
    labels = run.statistic.splits([3]).labels()
    witness = run.statistic.picture(3).function(samples.pooled)
    assert (labels.centred() / labels.squares @ witness)[0] == pytest.approx(run.null[2])


def test_the_sketch_follows_the_true_ratio_from_a_part_of_many_rows():
    picture = start_run("aggregated", drawn("shift", 3000), 1).statistic.picture(0)
    x = np.array([-0.5, 0.35, 1.2])
    true = np.exp(0.7 * x - 0.7**2 / 2)
    np.testing.assert_allclose(picture.function(np.c_[x, 0 * x]), true, rtol=0.25)
    assert "2,000 random rows" in picture.explanation


@pytest.mark.parametrize(
    ("scenario", "kind"),
    [
        ("shift", "location"),
        ("scale", "spread"),
        ("correlation", "dependence"),
        ("cluster", "bump"),
    ],
)
def test_the_aggregated_test_names_the_kind_of_difference(scenario, kind):
    run = start_run("aggregated", drawn(scenario, 200), 1)
    assert f"{kind}:" in reason(run.statistic.evidence_by_kind())
    assert logsumexp(list(run.statistic.evidence_by_kind().values())) == pytest.approx(run.observed)


def test_the_choices_are_those_of_each_shuffles_fit_whoever_computed_it():
    run = start_run("classic", drawn("none", 30), 1, direction="both")
    run.extend_to(10)
    cells = [run.statistic.ratio(index).cell for index in range(1, 21)]
    assert list(map(tuple, run.statistic.choices(range(1, 11)))) == cells[:10]
    assert list(map(tuple, run.statistic.choices(range(1, 21)))) == cells
    assert len(set(cells)) > 1


def test_a_scored_shuffle_is_pictured_without_being_tuned_again(monkeypatch):
    samples = drawn("none", 30)
    run = start_run("classic", samples, 1)
    run.extend_to(10)
    tuned = [run.statistic.ratio(index)(samples.pooled) for index in range(1, 11)]
    monkeypatch.delattr(Ulsif, "fit")
    shown = [run.statistic.picture(index).function(samples.pooled) for index in range(1, 11)]
    np.testing.assert_array_equal(shown, tuned)
