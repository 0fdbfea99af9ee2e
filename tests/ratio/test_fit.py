import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lstt_core import InputError, fit_ratio, lstt
from lstt_core.ratio import features
from lstt_core.samples.samples import as_samples
from lstt_core.stats.methods import start_run
from tests.ratio import slow

REFERENCE = json.loads(Path(__file__).with_name("reference-values.json").read_text())["cases"]


@pytest.mark.parametrize("case", REFERENCE, ids=lambda case: case["name"])
def test_reference_values(case):
    options = {name: case[name] for name in ("sigma", "lam", "relative")}
    options |= {"n_centers": None, "standardize": False}
    ratio = fit_ratio(case["x"], case["y"], **options)
    assert ratio.divergence == pytest.approx(case["pe"], abs=1e-6)
    assert ratio(case["at"]) == pytest.approx(case["ratio"], abs=1e-6)
    assert ratio.cv_scores is None
    result = lstt(case["x"], case["y"], n_resamples=1, **options)
    assert result.statistic == pytest.approx(case["pe"], abs=1e-6)


def check_against_formulas(x, y, **options):
    run = start_run("classic", as_samples(x, y), 3, **options)
    run.extend_to(2)
    used = run.statistic.settings
    for index, value in [(0, run.observed), (2, run.null[1])]:
        order = run.rows(index).both
        ratio = run.statistic.ratio(index)
        seen = run.statistic.model.points[order]
        a, b = seen[: len(x)], seen[len(x) :]
        folds = min(used["n_folds"], len(a), len(b))
        model = used["n_centers"], used["relative"]
        table = slow.cv_table(a, b, ratio.sigma_grid, ratio.lam_grid, model[0], folds, model[1])
        assert ratio.cv_scores == pytest.approx(table, abs=1e-6, rel=1e-6)
        assert table[ratio.cell] == pytest.approx(table.min(), abs=1e-6, rel=1e-6)
        expected = slow.divergence(a, b, ratio.sigma, ratio.lam, *model)
        assert value == pytest.approx(expected, abs=1e-6, rel=1e-6)
        assert value > -1e-9
        basis = [slow.features(rows, a[: model[0]], ratio.sigma) for rows in (a, b)]
        fitted = basis[0] @ slow.fit(*basis, ratio.lam, model[1])
        assert ratio(np.concatenate([x, y])[order[: len(x)]]) == pytest.approx(
            fitted, abs=1e-6, rel=1e-6
        )
    return {type(form) for form in run.statistic._solvers[0].features}


def grids(low, high, least=1):
    values = st.floats(np.log10(low), np.log10(high)).map(lambda power: 10 ** round(power, 1))
    return st.lists(values, min_size=least, max_size=3, unique=True)


@settings(max_examples=120)
@given(
    seed=st.integers(0, 10**6),
    m=st.integers(2, 130),
    n=st.integers(2, 130),
    d=st.sampled_from([1, 1, 2, 2, 3, 6]),
    shift=st.sampled_from([0.0, 0.5, 4.0]),
    shape=st.sampled_from([np.positive, np.round, np.exp, np.sign]),
    sigma_scale=grids(0.05, 20),
    lam=grids(1e-6, 100, least=2),
    n_centers=st.sampled_from([None, 1, 7, 100]),
    n_folds=st.integers(2, 7),
    relative=st.sampled_from([0.0, 0.1, 0.5]),
    standardize=st.booleans(),
)
def test_fast_path_matches_the_formulas(seed, m, n, d, shift, shape, **options):
    rng = np.random.default_rng(seed)
    x, y = shape(rng.normal(shift, 1, (m, d))), shape(rng.normal(0, 1, (n, d)))
    check_against_formulas(x, y, **options)


@pytest.mark.parametrize(
    ("d", "room", "form"),
    [
        (2, 2**22, features.LowRankFeatures),
        (8, 2**22, features.TableFeatures),
        (8, 1000, features.KernelFeatures),
    ],
)
@pytest.mark.parametrize("relative", [0.0, 0.3])
def test_each_form_of_the_features_with_the_default_grid(monkeypatch, d, room, form, relative):
    monkeypatch.setattr(features, "TABLE_NUMBERS", room)
    monkeypatch.setattr(features, "BLOCK_NUMBERS", 1000)
    rng = np.random.default_rng(1)
    x, y = rng.normal(0.4, 1, (603, d)), rng.normal(0, 1, (571, d))
    assert check_against_formulas(x, y, relative=relative) == {form}


def test_an_outlier_does_not_blur_the_other_distances():
    rng = np.random.default_rng(2)
    x, y = rng.normal(size=(2, 40, 5))
    x[0] = 1e9
    check_against_formulas(x, y)


def test_the_estimate_approaches_the_true_divergence():
    estimates = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x, y = rng.normal([0.5, 0], 1, (2000, 2)), rng.normal(0, 1, (2000, 2))
        estimates.append(fit_ratio(x, y, rng=seed).divergence)
    assert np.mean(estimates) == pytest.approx((np.exp(0.25) - 1) / 2, abs=0.02)


@pytest.fixture
def pair():
    rng = np.random.default_rng(0)
    return rng.normal([50, 3], [10, 1], (60, 2)), rng.normal([45, 3], [10, 1], (50, 2))


def test_the_fit_is_the_ratio_of_the_test(pair):
    ratio, result = fit_ratio(*pair, rng=5), lstt(*pair, rng=5, n_resamples=3)
    assert ratio.divergence == pytest.approx(result.statistic, abs=1e-10)
    assert ratio(pair[1]) == pytest.approx(result.ratio(pair[1]))
    assert ratio.cv_scores.shape == (5, 5)


def test_points_are_matched_by_name_and_checked(pair):
    x, y = (pd.DataFrame(rows, columns=["mass", "depth"]) for rows in pair)
    ratio = fit_ratio(x, y, rng=0)
    assert ratio(x[["depth", "mass"]]) == pytest.approx(ratio(pair[0]))
    assert ratio(pair[0][0]) == pytest.approx(ratio(pair[0])[:1])
    with pytest.raises(InputError, match="fitted on 2 columns"):
        ratio(np.zeros((4, 3)))
    with pytest.raises(InputError, match="NaN"):
        ratio([[np.nan, 1.0]])


def test_a_preview_is_the_fit_at_that_cell_alone(pair):
    run = start_run("classic", as_samples(*pair), 5)
    preview = run.statistic.ratio(0, cell=(0, 1))
    alone = fit_ratio(*pair, sigma=float(preview.sigma), lam=float(preview.lam), rng=5)
    assert preview.divergence == pytest.approx(alone.divergence, abs=1e-6)
    assert preview(pair[0]) == pytest.approx(alone(pair[0]))


def test_the_full_model_refuses_a_matrix_that_is_too_large():
    with pytest.raises(InputError, match="n_centers"):
        fit_ratio(np.arange(5000), np.arange(50), n_centers=None)
