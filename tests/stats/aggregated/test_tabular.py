import numpy as np
import pandas as pd
import pytest

from lstt_core import compare
from lstt_core.samples.samples import as_samples
from lstt_core.stats.aggregated.pool import Pool
from lstt_core.stats.aggregated.views import surprise
from lstt_core.stats.methods import start_run
from tests.binomial import at_least, at_most


def sales(rng, rows=300):
    size = rng.normal(size=rows)
    return pd.DataFrame(
        {
            "area": np.exp(4 + 0.3 * size + 0.1 * rng.normal(size=rows)),
            "price": np.exp(12 + 0.4 * size + 0.1 * rng.normal(size=rows)),
            "rooms": np.rint(4 + size + 0.5 * rng.normal(size=rows)),
            "age": rng.uniform(1, 90, rows).round(1),
            "town": rng.choice(["north", "south", "west"], rows),
        }
    )


def filled_in(table):
    table.loc[:24, "age"] = 35.0


def wrong_unit(table):
    table.loc[:15, "age"] *= 100


def bad_join(table):
    table.loc[:89, "price"] = table["price"][89::-1].to_numpy()


@pytest.mark.parametrize(
    ("fault", "column", "aspect"),
    [(filled_in, "age", "repeats"), (wrong_unit, "age", "extremes"), (bad_join, "price", "fit")],
)
def test_a_fault_is_found_in_its_column_with_its_cause(fault, column, aspect):
    rng = np.random.default_rng(0)
    a, b = sales(rng), sales(rng)
    fault(b)
    result = compare(a, b, method="tabular", n_resamples=99, rng=0)
    first = result.column_findings[0]
    assert result.differs and first.differs
    assert (first.names, first.aspects[0]) == ((column,), aspect)
    if aspect == "repeats":
        assert 35 in first.changes[0].about


def test_a_repeated_value_is_found_where_the_aggregated_test_is_blind():
    found = dict.fromkeys(["tabular", "aggregated"], 0)
    for seed in range(10):
        x, y = np.random.default_rng(seed).normal(size=(2, 200, 8))
        y[:14, 0] = 0.1
        for method in found:
            found[method] += start_run(method, as_samples(x, y), seed).rejects(0.05, 39)
    assert found["tabular"] >= at_least(10, 0.9)
    assert found["aggregated"] <= at_most(10, 0.15)


def test_the_level_holds_where_every_view_has_something_to_see():
    trials, level, found = 100, 0.2, 0
    for seed in range(trials):
        rows = sales(np.random.default_rng(seed), 120).drop(columns="town").round(-1).to_numpy()
        run = start_run("tabular", as_samples(rows[:40], rows[40:]), seed)
        found += run.result(9).pvalue <= level
    assert at_least(trials, level) <= found <= at_most(trials, level)


def test_one_inverse_gives_each_columns_leave_one_out_errors():
    rows = sales(np.random.default_rng(1), 80).drop(columns="town").to_numpy()
    pool = Pool(as_samples(rows[:40], rows[40:]), 0)
    features = surprise._Features(pool)
    squared, signed = surprise._errors(pool, features)
    z = features(slice(None)).T
    for column, row in np.ndindex(4, 3):
        others, rest = z[:, features.owners != column], np.arange(80) != row
        centre, mean = others[rest].mean(axis=0), z[rest, column].mean()
        known = others[rest] - centre
        ridge = known.T @ known + surprise.RIDGE * np.eye(known.shape[1])
        coef = np.linalg.solve(ridge, known.T @ (z[rest, column] - mean))
        error = z[row, column] - mean - (others[row] - centre) @ coef
        assert (signed[column, row], squared[column, row]) == pytest.approx((error, error**2))


def test_the_kinds_of_evidence_add_up_to_the_statistic():
    x, y = np.random.default_rng(2).normal(size=(2, 200, 3))
    y[:30, 0] = 0.1
    run = start_run("tabular", as_samples(x, y), 0)
    kinds = run.statistic.evidence_by_kind()
    assert np.logaddexp.reduce(list(kinds.values())) == pytest.approx(run.observed)
    assert max(kinds, key=kinds.get) == "repeats"


def test_a_column_is_not_blamed_for_the_change_of_one_that_predicts_it():
    rng = np.random.default_rng(3)
    a, b = sales(rng), sales(rng)
    columns = compare(a, b.assign(price=1.3 * b["price"]), n_resamples=39, rng=0).columns
    assert list(columns.index[columns["differs"]]) == ["price"]
