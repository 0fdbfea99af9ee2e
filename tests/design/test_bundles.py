import numpy as np
import pandas as pd
import pytest

from lstt_core import compare
from lstt_core.design import bundles as bundling
from lstt_core.design.bundles import Bundles, BundleSums, bundled
from lstt_core.design.contrast import contrast, welch
from lstt_core.design.free import Design
from lstt_core.findings.pairs import PairEvidence
from lstt_core.samples.samples import as_samples
from lstt_core.stats.methods import start_run
from tests.level import SHUFFLES, assert_level


@pytest.fixture
def small_bundles(monkeypatch):
    """The same code as for many rows, at a size that allows many trials."""
    for name, value in (("MANY_ROWS", 100), ("BUNDLES", 40), ("FEWEST_BUNDLES", 8)):
        monkeypatch.setattr(bundling, name, value)


def test_only_many_free_rows_are_bundled():
    assert bundled(Design(5000, 5000), 0) is None
    assert bundled(Design(100, 1_000_000), 0) is None
    assert bundled(Design(5000, 5001), 0).size == 4
    rows = np.random.default_rng(0).normal(size=(2, 5001))
    assert type(start_run("energy", as_samples(*rows)).statistic.samples.design) is Design


def test_a_split_keeps_the_sizes_and_its_labels_are_its_rows():
    design = Bundles(53, 31, 5, seed=1)
    splits = design.splits(1, range(40))
    labels = splits.labels().of()
    assert (labels.sum(axis=1) == 53).all() and labels[0, :53].all()
    assert all(own[order[:53]].all() for own, order in zip(labels, splits.orders(), strict=True))
    assert labels.min(axis=0).max() == 0, "every row moves"
    np.testing.assert_array_equal(design.rows(1).both, Design(53, 31).rows(1).both)


def test_the_sums_are_those_of_the_rows_but_for_a_certain_difference():
    design, rng = Bundles(3003, 2001, 5, seed=1), np.random.default_rng(0)
    features = rng.normal(size=(2, 5004))
    features[1, :3003] += 3
    sums = np.zeros((2, len(design.rows_of)))
    for rows in (slice(0, 1234), slice(1234, None)):
        design.add(sums, features[:, design.order[rows]], rows)
    labels = design.splits(1, range(400)).labels()
    found, plain = BundleSums(design, sums)(labels), labels.centred() @ features.T
    np.testing.assert_allclose(found[0], plain[0])
    np.testing.assert_allclose(found[:, 0], plain[:, 0], atol=1e-9)
    assert found[1:, 1].std() == pytest.approx(found[1:, 0].std(), rel=0.2)
    assert plain[1:, 1].std() > 2 * found[1:, 1].std()


def test_pairs_have_the_same_gaps_from_bundles(small_bundles):
    samples = as_samples(*np.split(np.random.default_rng(0).normal(size=(203, 4)), [120]))
    pairs = PairEvidence(samples.variables, samples.design.rows(1), 1)
    labels = bundled(samples.design, 1).splits(1, range(20)).labels()
    quick = pairs._gaps(labels)
    assert pairs._bundled
    pairs._bundled = None
    np.testing.assert_allclose(quick, pairs._gaps(labels), atol=1e-9)


def test_the_level_holds_on_sorted_files_of_unequal_size_with_heavy_tails(small_bundles):
    def pvalue(seed):
        rows = np.random.default_rng(seed).standard_t(1.5, size=163)
        run = start_run("tabular", as_samples(np.sort(rows[:42]), np.sort(rows[42:])), seed)
        assert run.statistic.scorer.pool.bundles
        return run.result(SHUFFLES).pvalue

    assert_level([pvalue(seed) for seed in range(100)])


def test_a_large_change_hides_no_small_one_and_a_rare_one_is_found():
    rng = np.random.default_rng(0)
    a, b = (pd.DataFrame(rng.normal(size=(n, 4)), columns=list("wxyz")) for n in (6001, 5502))
    b["w"] += 5
    b["x"] += 0.13
    b.loc[:19, "y"] += 30
    result = compare(a, b, independent=True, n_resamples=99, rng=1)
    assert result.columns["differs"].to_dict() == {"w": True, "x": True, "y": True, "z": False}
    assert any("bundles of 5" in note for note in result.notes)


@pytest.mark.parametrize("values", [[1, 4, np.nan, 2, 9, 3], [1, np.nan, np.nan, 2, 9, 3], [5] * 6])
def test_welch_is_the_contrast_of_free_rows(values):
    values, rows = np.array(values, float), np.arange(6)
    slow, quick = contrast(values, rows >= 3, 0 * rows, rows, rows < 0), welch(values, 3)
    np.testing.assert_allclose(*([*one.means, one.error, one.freedom] for one in (quick, slow)))
