"""What every statistic must do under every study design."""

import json

import numpy as np
import pytest

from lstt_core import InputError, aggregated_lstt, lstt
from lstt_core.api.results import public
from lstt_core.base.notes import of_kind
from lstt_core.design.collection import Collection
from lstt_core.design.of_arrays import collection_of
from lstt_core.samples.samples import as_samples
from lstt_core.stats.methods import METHODS, start_run
from tests.ratio import slow
from tests.stats.test_contract import TESTS


def dependent(rng, *labels):
    """Rows that share most of their value with the others of each label."""
    rows = 0.4 * rng.normal(size=(len(labels[0]), 2))
    return rows + sum(rng.normal(size=(label.max() + 1, 2))[label] for label in labels)


def paired(rng):
    subject = np.tile(np.arange(14), 2)
    return dependent(rng, subject), 14, {"paired": subject}


def partners_missing(rng):
    subject = np.r_[0:16, 4:19]
    return dependent(rng, subject), 16, {"paired": subject}


def clusters(rng):
    cluster = np.repeat(np.arange(12), rng.integers(1, 7, 12))
    return dependent(rng, cluster), (cluster < 5).sum(), {"cluster": cluster}


def clusters_in_both(rng):
    sides = [np.repeat(ids, rng.integers(1, 4, 8)) for ids in (np.r_[0:8], np.r_[3:11])]
    cluster = np.concatenate(sides)
    part = cluster + 11 * (np.arange(len(cluster)) >= len(sides[0]))
    return dependent(rng, part), len(sides[0]), {"cluster": cluster}


def strata(rng):
    stratum = np.repeat([0, 1, 2, 0, 1], [13, 5, 2, 4, 14])
    return dependent(rng, stratum), 20, {"within": stratum}


def clusters_in_strata(rng):
    cluster = np.repeat(np.arange(16), rng.integers(1, 4, 16))
    stratum = np.array([0] * 6 + [1] * 2 + [0] * 2 + [1] * 6)[cluster]
    codes = {"cluster": cluster, "within": stratum}
    return dependent(rng, cluster, stratum), (cluster < 8).sum(), codes


def pairs_in_clusters(rng):
    subject = np.tile(np.arange(20), 2)
    part = subject // 2 + 10 * np.repeat([0, 1], 20)
    return dependent(rng, part), 20, {"paired": subject, "cluster": subject // 2}


def series(rng):
    rows = np.apply_along_axis(np.convolve, 0, rng.normal(size=(162, 1)), np.ones(3), "valid")
    return rows, 80, {"time": np.arange(160)}


def same_times(rng):
    stamp = np.tile(np.arange(40), 2)
    return dependent(rng, stamp, stamp // 4), 40, {"time": stamp}


DESIGNS = [paired, partners_missing, clusters, clusters_in_both, strata, clusters_in_strata]
DESIGNS += [pairs_in_clusters, series, same_times]
SMALL_MODEL = {"sigma_scale": (0.7, 1.5), "lam": 0.1, "n_centers": 8, "n_folds": 3}


def draw(design, rng, shift=0.0):
    rows, m, codes = design(rng)
    return as_samples(rows[:m], rows[m:] + shift).under(Collection(int(m), codes))


def start(method, samples, seed):
    return start_run(method, samples, seed, **(SMALL_MODEL if method == "classic" else {}))


every_test = pytest.mark.parametrize("method", METHODS)
every_design = pytest.mark.parametrize("design", DESIGNS)


@every_test
@every_design
def test_a_large_shift_is_found_and_batches_change_nothing(method, design):
    samples = draw(design, np.random.default_rng(2), shift=8.0)
    whole, stepped = start(method, samples, 7), start(method, samples, 7)
    stepped.statistic.batch_size = 3
    for total in (1, 10, 39):
        stepped.extend_to(total)
    result = whole.result(39)
    assert result.pvalue <= 0.1
    assert stepped.null == pytest.approx(result.null_distribution, abs=1e-7)
    assert result.design.shuffled in public(result).verdict()


@every_test
def test_two_workers_give_the_same_values(method):
    runs = [start(method, draw(clusters_in_both, np.random.default_rng(3)), 7) for _ in range(2)]
    for workers, run in enumerate(runs, 1):
        run.statistic.batch_size = 8
        run.extend_to(30, workers)
    assert runs[0].null == pytest.approx(runs[1].null, abs=1e-10)


@every_design
def test_units_move_whole_inside_their_strata_and_folds_keep_groups(design):
    design = draw(design, np.random.default_rng(4)).design
    splits = design.splits(5, range(30))
    labels, dealt = splits.labels(), splits.deal(3, 4)
    assert labels.of()[0].tolist() == [1] * design.m + [0] * design.n
    assert len(np.unique(labels.bits, axis=0)) > 15
    for index, in_x in enumerate(labels.of()):
        unit_in_x = np.bincount(design.unit, in_x) / design.unit_rows
        assert set(unit_in_x) == {0, 1}
        assert (np.bincount(design.stratum_of_unit, unit_in_x) == design.x_units).all()
        assert np.bincount(design.stratum, labels.centred()[index]) == pytest.approx(0, abs=1e-12)
        assert sorted(design.rows(5, index).a) == np.flatnonzero(in_x).tolist()
        folds = np.hstack([dealt.x[index], dealt.y[index]])
        groups = [set(design.group_of_unit[design.unit[f[f < dealt.padding]]]) for f in folds]
        assert sum(map(len, groups)) == design.group_of_unit.max() + 1
    rows = design.rows(5)
    for fold in range(3):
        rest, held = (set(design.group_of_unit[design.unit[r.both]]) for r in rows.fold(fold, 3))
        assert held and rest and not held & rest


def test_a_subsample_takes_whole_pairs_and_thins_huge_clusters():
    subject = np.tile(np.arange(500), 2)
    samples = as_samples(*np.zeros((2, 500)))
    few = samples.under(Collection(500, {"paired": subject})).design.rows(0).at_most(301)
    assert len(few) == 300
    assert sorted(few.a) == sorted(few.b - 500)
    cluster = np.arange(1000) // 100
    few = samples.under(Collection(500, {"cluster": cluster})).design.rows(0).at_most(200)
    assert np.bincount(cluster[few.both]).tolist() == [20] * 10


def test_the_classic_statistic_takes_its_sizes_from_the_split():
    samples = draw(clusters, np.random.default_rng(5))
    run = start_run("classic", samples, 1, sigma=1.0, lam=0.1, n_centers=5, standardize=False)
    run.extend_to(8)
    splits = [run.rows(index) for index in range(1, 9)]
    assert len({len(rows.a) for rows in splits}) > 1
    plain = [
        slow.divergence(samples.pooled[r.a], samples.pooled[r.b], 1.0, 0.1, 5, 0.0) for r in splits
    ]
    assert run.null == pytest.approx(plain, abs=1e-6)


X, Y = np.random.default_rng(0).normal(size=(2, 60, 2))
KEYWORDS = [
    {"paired": True},
    {"time": True},
    {"cluster": (np.arange(60) // 4, [f"c{i // 5}" for i in range(60)])},
    {"within": (["u", "v", None] * 20, ["u", "v", "v", np.nan] * 15)},
]


@every_test
@pytest.mark.parametrize("keywords", KEYWORDS, ids=lambda keywords: next(iter(keywords)))
def test_the_stored_settings_repeat_the_run(method, keywords):
    if METHODS[method].function is None:
        pytest.skip("This test has no function of its own on arrays.")
    stored = TESTS[method](X, Y, n_resamples=9, **keywords).to_dict()
    stored = json.loads(json.dumps(stored, allow_nan=False))
    assert stored["design"]["parts"] == list(keywords)
    assert (
        TESTS[method](X, Y, n_resamples=9, rng=stored["seed"], **stored["settings"]).to_dict()
        == stored
    )


def test_a_small_change_inside_pairs_is_found():
    moved = X + np.random.default_rng(1).normal([0.1, 0], 0.1, X.shape)
    assert aggregated_lstt(X, moved, paired=True, rng=0).pvalue == 0.001
    assert aggregated_lstt(X, moved, rng=0).pvalue > 0.5


@every_test
def test_too_few_distinct_shuffles_give_no_verdict(method):
    result = TESTS[method]([1.0, 1.1, 0.9], [50.0, 51.0, 49.0], rng=0)
    assert result.least_pvalue == 0.1
    assert not result.differs(0.05)
    assert result.verdict().startswith("No verdict")
    assert "below 0.1" in public(result).verdict()
    assert result.differs(0.3)


def test_the_least_p_under_a_design():
    assert aggregated_lstt(X[:5], Y[:5] + 9, paired=True).least_pvalue == 2 / 32
    lone = lstt(X, Y + 9, cluster=([0] * 60, [1] * 60), n_resamples=19, rng=0)
    assert (lone.least_pvalue, lone.differs()) == (1.0, False)


def test_rows_that_tell_nothing_are_counted():
    samples = draw(partners_missing, np.random.default_rng(0))
    assert (samples.m, samples.n) == (12, 12)
    assert "7 rows without a partner" in samples.design.account.notes[0]
    assert "2 rows" in draw(strata, np.random.default_rng(0)).design.account.notes[0]


def blocks(x, y):
    return as_samples(x, y).under(collection_of(len(x), len(y), time=True)).design.account


def test_blocks_follow_the_memory_and_not_a_shift():
    noise = np.random.default_rng(0).normal(size=2000)
    x, y = np.convolve(noise, np.ones(6), "same").reshape(2, -1)
    assert blocks(x, y + 50).block_length == blocks(x, y).block_length > 20
    assert blocks(*noise.reshape(2, -1)).block_length < 10
    assert not blocks(x, y).notes
    # Memory in the spread alone counts too.
    swelling = noise * np.exp(
        np.convolve(np.random.default_rng(1).normal(size=2000), np.ones(30) / 7, "same")
    )
    assert blocks(*swelling.reshape(2, -1)).block_length > 20


def test_a_trend_or_a_short_series_puts_p_in_doubt():
    noise = np.random.default_rng(0).normal(size=(2, 300))
    doubts = of_kind(blocks(noise[0] + np.linspace(0, 4, 300), noise[1]).notes, "caution")
    assert any("trend" in note for note in doubts)
    assert any(
        "too few blocks" in n for n in of_kind(blocks(*noise.cumsum(axis=1)).notes, "caution")
    )


def test_larger_clusters_in_one_sample_put_p_in_doubt():
    result = aggregated_lstt(X, Y, cluster=(np.arange(60) // 2, 100 + np.arange(60) // 10), rng=0)
    assert "5.0 times as large" in of_kind(result.notes, "caution")[0]


@pytest.mark.parametrize(
    ("rows", "keywords", "message"),
    [
        (50, {"paired": True}, "not 60 and 50"),
        (60, {"paired": "id"}, "True or False"),
        (60, {"paired": True, "time": True}, "paired and time cannot be combined"),
        (60, {"cluster": "school"}, "must be a pair"),
        (60, {"cluster": ([1] * 60, [2] * 59)}, "60 for those of y"),
        (60, {"cluster": ([1] * 40 + [None] * 20, [2] * 60)}, "missing in 20 rows"),
        (60, {"within": ([1] * 60, [2] * 60)}, "No value of `within` occurs in both"),
        (
            10,
            {"cluster": (np.arange(60) // 6, np.arange(10))},
            "first table has more rows.*`within`",
        ),
        (
            60,
            {
                "cluster": (np.arange(60) // 6, 20 + np.arange(60) // 6),
                "within": [np.arange(60) % 2] * 2,
            },
            "must lie inside one value",
        ),
    ],
)
def test_a_design_that_does_not_fit(rows, keywords, message):
    with pytest.raises(InputError, match=message):
        aggregated_lstt(X, Y[:rows], **keywords)
