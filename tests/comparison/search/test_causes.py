import numpy as np
import pandas as pd
import pytest

from lstt_core import compare


def table(seed, rows=400):
    rng = np.random.default_rng(seed)
    height = rng.normal(170, 9, rows)
    columns = {
        "height": height,
        "span": height + rng.normal(0, 2, rows),
        "pay": rng.gamma(9, 5, rows),
    }
    return pd.DataFrame(columns).round(1)


def changed(column, share, change):
    b = table(1)
    rows = b.index[: int(share * len(b))]
    b.loc[rows, column] = change(b.loc[rows, column].to_numpy())
    return b.sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    ("column", "b", "aspect", "words"),
    [
        ("pay", changed("pay", 0.07, lambda v: 45.0), "repeats", "45 is repeated in 7% of B"),
        (
            "pay",
            changed("pay", 0.03, lambda v: 10 * v),
            "extremes",
            "values of B lie above the range of A",
        ),
        (
            "span",
            changed("span", 0.4, lambda v: v[::-1]),
            "fit",
            "does not fit the rest of its row",
        ),
        ("pay", changed("pay", 1, lambda v: v + 12), "location", "higher in B"),
    ],
    ids=["filled in", "wrong unit", "bad join", "plain shift"],
)
def test_a_finding_names_what_happened(column, b, aspect, words):
    found = compare(table(0), b, method="tabular", n_resamples=99, rng=0).columns.loc[column]
    assert found["differs"]
    assert found["change"].startswith(aspect)
    assert words in found["description"]
