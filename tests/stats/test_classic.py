import numpy as np
import pytest

from lstt_core import InputError, fit_ratio, lstt
from lstt_core.samples.samples import as_samples
from lstt_core.stats.methods import start_run
from tests.binomial import at_least, at_most
from tests.ratio import slow


@pytest.fixture
def pair():
    rng = np.random.default_rng(0)
    return rng.normal(0, 1.5, (30, 2)), rng.normal(0, 1, (45, 2))


def has_note(result, words):
    return any(words in note for note in result.notes)


@pytest.mark.parametrize(
    "variant",
    [{"direction": "q/p"}, {"direction": "both"}, {"relative": 0.5}, {"estimator": "holdout"}],
    ids=str,
)
def test_each_variant_holds_the_level(variant):
    trials, level, rng = 150, 0.2, np.random.default_rng(2)
    rejections = sum(
        lstt(rng.normal(size=12), rng.normal(size=25), n_resamples=9, rng=seed, **variant).pvalue
        <= level
        for seed in range(trials)
    )
    assert at_least(trials, level) <= rejections <= at_most(trials, level)


def test_the_defaults_find_a_shift():
    trials, rng = 60, np.random.default_rng(3)
    found = sum(
        start_run(
            "classic",
            as_samples(rng.normal([0.5, 0], 1, (100, 2)), rng.normal(size=(100, 2))),
            seed,
        ).rejects(0.05, 39)
        for seed in range(trials)
    )
    assert found >= at_least(trials, 0.4)


def test_the_directions(pair):
    forward, backward, both = (
        lstt(*pair, direction=direction, n_resamples=20, rng=4)
        for direction in ("p/q", "q/p", "both")
    )
    assert both.null_distribution == pytest.approx(
        np.maximum(forward.null_distribution, backward.null_distribution)
    )
    assert both.ratio.divergence == forward.ratio.divergence
    cell = {"sigma": 1.0, "lam": 0.1, "standardize": False, "n_resamples": 1}
    swapped = lstt(*pair, direction="q/p", **cell)
    assert swapped.statistic == pytest.approx(slow.divergence(*pair[::-1], 1.0, 0.1, None, 0))
    assert swapped.ratio(pair[0]) == pytest.approx(lstt(*pair[::-1], **cell).ratio(pair[0]))


@pytest.mark.parametrize("grid", [{}, {"sigma": 1.0, "lam": 0.1}])
def test_the_held_out_estimator_always_uses_folds(pair, grid):
    result = lstt(*pair, estimator="holdout", n_resamples=1, rng=0, **grid)
    assert result.statistic == pytest.approx(-result.ratio.cv_scores.min() - 0.5)


def test_every_shuffle_is_tuned_anew(pair):
    run = start_run("classic", as_samples(*pair), 0)
    run.extend_to(12)
    ratios = [run.statistic.ratio(index) for index in range(1, 13)]
    assert len({ratio.cell for ratio in ratios}) > 1
    assert [ratio.divergence for ratio in ratios] == pytest.approx(run.null, abs=1e-10)


@pytest.mark.parametrize("sizes", [(40, 160), (160, 40)])
def test_flat_lists_of_unequal_length(sizes):
    rng = np.random.default_rng(0)
    result = lstt(*(list(rng.normal(size=rows)) for rows in sizes), n_resamples=19, rng=0)
    assert result.columns == ("x1",)
    assert abs(result.statistic) < 0.1


def test_fewer_rows_than_folds():
    result = lstt([1, 2, 4], np.arange(9), n_resamples=9)
    assert has_note(result, "3 folds in place of 5")


def test_the_smallest_sigma_has_a_note(pair):
    apart = pair[0] + 2, pair[1]
    assert has_note(fit_ratio(*apart, sigma_scale=[1, 1000], rng=0), "smallest σ")
    assert not has_note(fit_ratio(*apart, sigma_scale=[0.001, 1], rng=0), "smallest σ")


def test_a_negative_divergence_has_a_note():
    held_out = lstt(np.arange(30), np.arange(30), estimator="holdout", lam=100, n_resamples=1)
    assert held_out.statistic < 0
    assert has_note(held_out, "held-out PE is below 0")


def test_reusing_the_tuned_cell_warns(pair):
    fit = fit_ratio(*pair, rng=0)
    with pytest.warns(UserWarning, match="p will be too small"):
        lstt(*pair, sigma=fit.sigma, n_resamples=1)
    assert has_note(lstt(*pair, sigma=1.2, lam=0.1, n_resamples=1), "makes p too small")
    assert not has_note(lstt(*pair, n_resamples=1), "makes p too small")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lam": 0}, "λ.*greater than 0"),
        ({"lam": [0.1, -1]}, "λ.*greater than 0"),
        ({"lam": 1e-30}, "computed reliably"),
        ({"sigma": 0}, "σ.*greater than 0"),
        ({"sigma_scale": [np.nan]}, "σ.*finite"),
        ({"sigma": []}, "flat list"),
        ({"sigma": "wide"}, "flat list"),
        ({"sigma": np.arange(1, 500)}, "at most 100"),
        ({"sigma": 1, "sigma_scale": 1}, "not both"),
        ({"n_centers": 0}, "n_centers"),
        ({"n_folds": 1}, "n_folds"),
        ({"relative": 1}, "below 1"),
        ({"standardize": "no"}, "True or False"),
        ({"direction": "up"}, "direction must be one of"),
        ({"estimator": "best"}, "estimator must be one of"),
    ],
)
def test_bad_settings(pair, options, message):
    with pytest.raises(InputError, match=message):
        lstt(*pair, **options)


def test_other_tests_refuse_the_classic_settings(pair):
    with pytest.raises(InputError, match="no setting lam"):
        start_run("mmd", as_samples(*pair), lam=1)
