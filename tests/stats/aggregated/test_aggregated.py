import numpy as np
import pytest
from scipy import stats

from benchmarks.problems import MAIN
from lstt_core import aggregated_lstt
from lstt_core.design.splits import Splits
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.samples.variables import TypedColumn, Variable
from lstt_core.stats.aggregated import pool as pool_module
from lstt_core.stats.aggregated import scoring
from lstt_core.stats.aggregated.cells import LinearCells, SpectralCells, StudentCells
from lstt_core.stats.aggregated.pool import Pool
from lstt_core.stats.aggregated.scoring import Scorer
from lstt_core.stats.aggregated.statistic import ColumnsAlone
from lstt_core.stats.aggregated.views import dependence
from lstt_core.stats.methods import start_run
from tests.binomial import at_least, at_most

PROBLEMS = {problem.name: problem for problem in MAIN}


@pytest.mark.parametrize(
    ("name", "power"),
    [
        ("sparse shift", 0.65),
        ("one variance", 0.7),
        ("correlation", 0.95),
        ("small cluster", 0.6),
        ("mixture", 0.8),
        ("blobs", 0.95),
    ],
)
def test_each_view_finds_its_kind_of_difference(name, power):
    trials, rng = 20, np.random.default_rng(0)
    found = sum(
        start_run("aggregated", as_samples(*PROBLEMS[name].draw(rng)), seed).rejects(0.05, 59)
        for seed in range(trials)
    )
    assert found >= at_least(trials, power)


def test_the_level_holds_with_clusters_and_unequal_sizes():
    trials, level, rng = 100, 0.2, np.random.default_rng(0)
    rejections = 0
    for seed in range(trials):
        rows = rng.normal(size=(70, 2)) + 12 * rng.integers(2, size=(70, 1))
        rejections += aggregated_lstt(rows[:15], rows[15:], n_resamples=9, rng=seed).pvalue <= level
    assert at_least(trials, level) <= rejections <= at_most(trials, level)


def test_a_spectral_cell_is_the_divergence_of_a_least_squares_fit():
    """With β = m/N and a free intercept, PE = n/(2mN) · Σ wⱼ·aⱼ²."""
    m, n, rng = 12, 30, np.random.default_rng(0)
    basis = rng.normal(size=(3, m + n))
    rows = Pool(as_samples(rng.normal(size=m), rng.normal(size=n)), 0)
    cells = SpectralCells(rows, lambda chosen: basis[None, :, chosen], [0.1])
    s = (np.repeat([1.0, 0.0], [m, n]) - m / (m + n)) * (m + n) / np.sqrt(m * n)
    form = cells._filter[0, 0] @ (cells.features(slice(None))[:3] @ s) ** 2

    k = np.vstack([np.ones(m + n), basis])
    lam = 0.1 * np.linalg.eigvalsh(np.cov(basis, bias=True)).max()
    coef = np.linalg.solve(k @ k.T / (m + n) + np.diag([0, lam, lam, lam]), k[:, :m].mean(axis=1))
    ratio = coef @ k
    assert n / (2 * m * (m + n)) * form == pytest.approx(ratio[:m].mean() / 2 - ratio.mean() + 0.5)


@pytest.mark.parametrize(("m", "n"), [(100, 100), (30, 170)])
def test_the_cells_approximate_p_values_are_about_right(m, n):
    rng = np.random.default_rng(1)
    rows = Pool(as_samples(rng.normal(size=m), rng.normal(size=n)), 0)
    basis = np.exp(-((rows.scores - np.linspace(-2, 2, 12)[:, None]) ** 2) / 0.1)[None]
    cells = [
        SpectralCells(rows, lambda chosen: basis[:, :, chosen], [10, 0.1]),
        LinearCells(rows, lambda chosen: basis[:, 4:6, chosen]),
    ]
    for evidence in Scorer(rows, cells)(Splits(0, m, n, range(1, 4001)).labels()):
        rates = (evidence > -np.log(0.05)).mean(axis=0)
        assert ((rates > 0.025) & (rates < 0.075)).all()


def test_streaming_the_features_gives_the_same_values(monkeypatch):
    x, y = np.random.default_rng(2).normal(size=(2, 200, 5))
    kept = aggregated_lstt(x, y, n_resamples=20, rng=0)
    monkeypatch.setattr(scoring, "KEPT_NUMBERS", 0)
    monkeypatch.setattr(pool_module, "CHUNK_NUMBERS", 1)
    run = start_run("aggregated", as_samples(x, y), 0)
    assert run.forecast(20) > 0
    assert run.done == 0
    assert run.result(20).null_distribution == pytest.approx(kept.null_distribution, abs=1e-6)


def test_rows_outside_the_fitting_sample_count():
    x, y = np.random.default_rng(3).normal(size=(2, 15_000, 2))
    rare = np.zeros((2, 15_000, 1))
    rare[0, -18:] = 1
    result = aggregated_lstt(
        np.hstack([x, rare[0]]), np.hstack([y, rare[1]]), n_resamples=39, rng=0
    )
    assert result.pvalue == 1 / 40
    assert any("Every row is used" in note for note in result.notes)


def test_many_columns():
    x, y = np.random.default_rng(4).normal(size=(2, 60, 500))
    x[:, 321] += 1.5
    assert aggregated_lstt(x, y, n_resamples=39, rng=0).pvalue == 1 / 40


def test_column_evidence_is_for_table_columns():
    rng = np.random.default_rng(5)
    levels = np.concatenate([rng.integers(2, size=60), rng.integers(3, size=60)])
    parts = (
        Variable("noise", rng.normal(size=120), 60),
        Variable("constant", np.ones(120), 60),
        Variable("category", 1.0 * levels, 60, tuple("abc")),
    )
    cells = ColumnsAlone(Samples.of_columns([TypedColumn(v.name, "", (v,)) for v in parts]), 0)
    noise, constant, category = cells.columns(cells.scorer(cells.splits([0]).labels()), 1)[0]
    assert constant == 0
    assert category > np.log(1000) > noise


def test_more_columns_than_rows_give_the_same_values_either_way(monkeypatch):
    x, y = np.random.default_rng(0).normal(size=(2, 15, 40))
    plain = start_run("aggregated", as_samples(x, y), 0).result(9).null_distribution
    monkeypatch.setattr("lstt_core.stats.aggregated.cells.WIDE", 0)
    dual = start_run("aggregated", as_samples(x, y), 0).result(9).null_distribution
    assert dual == pytest.approx(plain, abs=1e-7)


@pytest.mark.parametrize("powers", [(1, 1), (2, 1)])
def test_the_strongest_pairs_are_found_piece_by_piece(monkeypatch, powers):
    pool = Pool(as_samples(*np.random.default_rng(0).normal(size=(2, 15, 40))), 0)
    left, right = (pool.scores if power == 1 else pool.scores**2 - 1 for power in powers)
    strength = np.abs(left @ right.T) * (1 - np.eye(40))
    strength = np.triu(strength) if powers == (1, 1) else strength
    monkeypatch.setattr(dependence, "CHUNK_NUMBERS", 100)
    found = strength[dependence._strongest_pairs(pool, powers, 20)]
    assert found == pytest.approx(np.sort(strength, axis=None)[:-21:-1])


def test_a_students_cell_has_the_p_of_a_t_test():
    x, y = np.random.default_rng(0).normal(size=(2, 9, 30))
    samples = as_samples(x + np.linspace(0, 5, 30), y)
    pool = Pool(samples, 0)
    block = StudentCells(pool, lambda rows: samples.pooled[rows].T[:, None])
    (evidence,) = Scorer(pool, [block])(samples.design.splits(0, [0]).labels())
    exact = -np.log(stats.ttest_ind(samples.x, samples.y).pvalue)
    assert exact.max() > 15
    assert evidence.ravel() == pytest.approx(exact, rel=0.02, abs=0.02)
