import numpy as np
import pandas as pd
import pytest

from lstt_core import compare
from lstt_core.design.free import Design
from lstt_core.findings.copies import find_copies
from lstt_core.findings.themes import themes
from lstt_core.phrasebook.findings import Phrases
from lstt_core.report.two_tables import Story
from lstt_core.samples.variables import Variable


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
        ("pay", changed("pay", 1, lambda v: v + 12), "location", "higher in B"),
    ],
    ids=["filled in", "wrong unit", "plain shift"],
)
def test_a_finding_names_what_happened(column, b, aspect, words):
    found = compare(table(0), b, method="tabular", n_resamples=99, rng=0).columns.loc[column]
    assert found["differs"]
    assert found["change"].startswith(aspect)
    assert words in found["description"]


def test_the_pairs_of_a_badly_joined_column_are_one_theme():
    def wider(seed):
        frame = table(seed)
        noise = np.random.default_rng(seed + 9).normal(0, 3, (2, len(frame)))
        return frame.assign(leg=frame["height"] + noise[0], reach=frame["height"] + noise[1])

    b = wider(1)
    result = compare(wider(0), b.assign(span=b["span"].to_numpy()[::-1]), n_resamples=99, rng=0)
    (theme,) = (theme for theme in themes(result.findings) if theme.findings[0].pair)
    assert (theme.columns, len(theme.findings)) == (("span",), 3)
    assert Story(result).say.theme(theme).startswith("less closely tied to")
    (found,) = result.columns.query("differs").itertuples()
    assert (found.Index, found.change) == ("span", "fit")
    assert "does not fit the rest of its row" in found.description


def copies(a, b):
    variables = [Variable(name, np.r_[a[name], b[name]].astype(float), len(a)) for name in a]
    found = find_copies(variables)
    return [Phrases(("A", "B"), Design(len(a), len(b))).copies(found)] if found else []


def test_exact_copies_are_counted_unless_chance_explains_them():
    a, b = table(0), table(1)
    assert copies(a, b) == []
    (note,) = copies(a, pd.concat([b[:360], a[:40]]))
    assert note.startswith("40 rows of B (10%) are exact copies")
    assert note.kind == "caution"
    fine = np.random.default_rng(0).normal(size=(200, 6))
    (note,) = copies(pd.DataFrame(fine[:101]), pd.DataFrame(fine[99:]))
    assert (note[:6], note.kind) == ("2 rows", "remark")
    for seed in range(30):
        ratings = pd.DataFrame(np.random.default_rng(seed).integers(0, 5, (300, 2 + seed % 6)))
        assert copies(ratings[:100], ratings[100:]) == []


def test_two_columns_that_misfit_alike_are_one_card_with_a_picture_of_their_tie():
    a, b = table(0, 600), table(1, 600)
    b.loc[:299, "span"] = b.loc[:299, "span"].to_numpy()[::-1]
    (card,) = compare(a, b, n_resamples=99, rng=0)._report().sections[0].blocks[1].marked
    drawn = {card.chart().x.title, card.chart().y.title}
    assert set(card.title.split(" × ")) == drawn == {"height", "span"}
    assert card.words.startswith("rank correlation changed")


def test_a_pile_is_named_beside_a_second_one():
    rng = np.random.default_rng(0)
    a = np.where(np.arange(200) < 140, 0, rng.uniform(1, 20_000, 200))
    b = np.clip(rng.normal(15_000, 12_000, 4000), 0, 25_000)
    words = compare(pd.Series(a), pd.Series(b), n_resamples=19, rng=0).columns["description"]
    assert f"less often 0 in B (0 in {(b == 0).mean():.0%} against 70%)" in words.iloc[0]
