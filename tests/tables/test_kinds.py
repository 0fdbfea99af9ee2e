"""Text, ticks, many levels, vectors, durations, scales and bounds, from cells to sentences."""

import json

import numpy as np
import pandas as pd
import pytest

from benchmarks import kinds as made
from lstt_core import InputError, compare, read_table
from lstt_core.base.notes import of_kind
from lstt_core.report.charts import finding_chart
from lstt_core.tables.groups import group_sizes
from lstt_core.tables.plan import plan_columns
from lstt_core.tables.summary import describe_values
from lstt_core.tables.two_tables import TwoTables

FIRST = ["Chidi", "Maria", "Bronwen", "John", "Tamsin", "Ingrid", "David", "Kwame"]
LAST = ["Okafor", "Smith", "Lindqvist", "Garcia", "Abernathy", "Haddad", "Novak", "Oyelaran"]


def tables(a, b, name="x"):
    return [pd.DataFrame({name: side}) for side in (a, b)]


def planned(a, b, name="x", **choices):
    noise = np.random.default_rng(0).normal
    both = [t.assign(noise=noise(size=len(t))) for t in tables(a, b, name)]
    return plan_columns(TwoTables(*both), independent=True, **choices)


def halves(cells, name="x", **choices):
    return planned(cells[: len(cells) // 2], cells[len(cells) // 2 :], name, **choices).columns[0]


def run(a, b, name="x", **keywords):
    return compare(*tables(a, b, name), n_resamples=39, rng=1, independent=True, **keywords)


def said(result):
    return result.columns["description"].iloc[0]


def everything(result):
    page = result.to_html()
    # The page ends with Plotly's own code, which has every word in it.
    own = [line for line in page.splitlines() if len(line) < 100_000]
    return " ".join([str(result), json.dumps(result.to_dict()), result._repr_html_(), *own]).lower()


def drawn(cells, rows=80, change=1):
    rng = np.random.default_rng(0)
    return cells(rng, rows, 0), cells(rng, rows, change)


@pytest.mark.parametrize(
    ("cells", "words", "label"),
    [
        (made.text, "'refund' is in ", "'refund'"),
        (made.answers, "'Bike' is ticked in ", "'Bike'"),
        (made.many_levels, "'shop 70' has ", "'shop 70'"),
        (made.vectors, "the vectors differ", "component"),
        (made.durations, " min longer in B (median ", " min"),
        (made.ordered, "leans toward '", "Strongly agree"),
        (made.beyond_the_range, "above 900 in ", ">900"),
    ],
)
def test_each_kind_has_its_words_and_its_picture(cells, words, label):
    result = run(*drawn(cells, 150))
    assert result.differs and words in said(result)
    assert result.settings["kinds"] == {"x": made.KINDS[cells]}
    assert len(result.summary) <= 7
    chart = finding_chart(result.column_findings[0], ("A", "B"), "row")
    assert label in " ".join([*chart.x.ticks.values(), *chart.y.ticks.values(), chart.x.title])


@pytest.mark.parametrize("cells", made.KINDS)
def test_the_array_does_not_depend_on_which_table_a_row_is_in(cells):
    a, b = drawn(cells)
    pooled, order = a + b, np.random.default_rng(1).permutation(len(a + b))
    dealt = [pooled[row] for row in order]
    first, second = (
        planned(rows[:m], rows[m:], columns=["x"]).samples()
        for rows, m in ((pooled, 70), (dealt, 90))
    )
    assert first.columns == second.columns
    np.testing.assert_allclose(first.pooled[order], second.pooled, atol=1e-4)
    if extras := first.table[0].extras:
        assert extras.labels == second.table[0].extras.labels
        np.testing.assert_allclose(extras.dense(order), second.table[0].extras.dense(slice(None)))


def test_hundreds_of_words_weigh_as_one_column_and_a_rare_one_is_found():
    a, b = drawn(made.text, 1000, 0)
    b[:25] = [f"{text} mouldy" for text in b[:25]]
    samples = planned(a, b, columns=["x"]).samples()
    assert len(samples.table[0].extras.labels) > 100 > samples.d
    assert "x ('mouldy')" not in samples.columns
    assert samples.scaling()(samples.pooled).var(axis=0).sum() == pytest.approx(1)
    assert said(run(a, b)).startswith("'mouldy' is in 2")


def test_a_word_is_told_within_pairs():
    a, b = drawn(made.text)
    result = compare(*tables(a, b), paired=True, n_resamples=39, rng=1)
    assert said(result).startswith("'refund' is more common in B within pairs")


def test_blank_texts_are_told_as_missing_and_not_as_words():
    a, b = drawn(made.text, change=0)
    assert said(run(a, b[:30] + [None] * 50)).startswith("missing more often in B")


def test_rare_words_and_names_inside_a_text_are_in_no_output():
    a, b = drawn(made.text)
    b = [f"{text} said Mrs. Okafor, of oyelaran@example.org" for text in b[:50]] + b[50:]
    b = [
        f"{text} zebra{'' if row < 4 else chr(97 + row % 26) * (1 + row // 26)}"
        for row, text in enumerate(b)
    ]
    result = run(a, b)
    assert "withheld name 1" in everything(result)
    assert not [word for word in ("okafor", "oyelaran", "zebra") if word in everything(result)]


def people(style, rows=300):
    rng = np.random.default_rng(0)
    drawn = zip(rng.choice(FIRST, rows), rng.choice(LAST, rows), strict=True)
    return [style.format(f=f, l=last, n=rng.integers(1, 30)) for f, last in drawn]


@pytest.mark.parametrize(
    ("name", "style"),
    [
        ("who", "{f} {l}"),
        ("who", "{l}, Mrs. {f} of the Hall"),
        ("who", "{l}, {f}"),
        ("surname", "{l}"),
        ("handled by", "{f}"),
        ("to", "{f}.{l}@example.org"),
        ("notes", "{f} {l} <{l}@example.org>"),
        ("where", "{n} {l} Road, Leeds"),
        ("where", "flat {n}, {n} {l} street, isle of {f}"),
        ("wo", "{l}straße {n}, 10115 Berlin"),
        ("billing_address", "c/o {f} at the {l} farm"),
    ],
)
def test_people_and_their_addresses_are_ids(name, style):
    for cells in (people(style), [cell.upper() for cell in people(style, 60)]):
        column = halves(cells, name)
        assert (column.kind, column.used) == ("id", False)
        assert column.values.tolist() == cells and describe_values(column).endswith("distinct")


@pytest.mark.parametrize(
    ("name", "levels"),
    [
        ("name", ["Apple pie", "Lemon Tart", "Brownie", "Carrot Cake", "Scone"]),
        ("town", ["St. John", "New York", "Leeds, England", "Austin, TX", "Paris", "Lyon"]),
        ("sort", [f"{a}, {b}" for a in ("red", "blue", "green") for b in ("big", "small")]),
    ],
)
def test_other_names_stay_plain_levels(name, levels):
    column = halves(levels * 30, name)
    assert (column.kind, column.used, column.encoded) == ("category", True, None)


@pytest.mark.parametrize(
    "style",
    [
        "Order {n} was sent on {d:%A %d %B %Y} at {d:%I:%M %p}",
        "exported {d:%Y-%m-%d}",
        "/var/log/{d:%Y-%m-%d}/run_{n}.log",
        "The job {n:x}-ab{n} ended on {d:%b %d}, with no error",
        "Die Ware ist am {d.day}. {month} {d.year} angekommen",
    ],
)
@pytest.mark.parametrize("days", [2, 200])
def test_text_that_restates_a_date_or_an_id_is_left_out(style, days):
    dates = pd.date_range("2024-01-01 09:00", "2024-02-27 20:00", days).repeat(200 // days)
    cells = [
        style.format(n=900 + n, d=d, month=("Januar", "Februar")[d.month - 1])
        for n, d in enumerate(dates)
    ]
    assert not halves(cells).used


def test_earlier_choices_for_text_still_hold():
    cells = made.text(np.random.default_rng(0), 100, 0)
    assert not halves(cells, kinds={"x": "text"}).used
    assert halves(cells, include=["x"]).used
    assert halves(cells, columns=["x"], kinds={"x": "category"}).kind == "category"
    assert halves(cells, columns=["x"], kinds={"x": "text"}).encoded.kind == "text"


@pytest.mark.parametrize("join", [", ".join, " | ".join, list, np.array, json.dumps])
@pytest.mark.parametrize("options", [3, 8])
def test_ticks_are_found_however_they_are_joined(join, options):
    ticked = np.random.default_rng(0).random((120, options)) < 0.6
    column = halves([join(made.OPTIONS[:options][own].tolist()) for own in ticked])
    extras = column.encoded.extras
    assert (extras.variable(extras.labels.index("'Bike'"), "x", 60).values == ticked[:, 0]).all()
    assert column.kind == ("category" if options == 3 else "answers")


def test_many_levels_that_lie_in_one_table_each_are_ids():
    column = halves([f"School {row // 4}" for row in range(600)])
    assert (column.kind, column.ids.distinct) == ("id", 150)


@pytest.mark.parametrize(
    "spell", [list, tuple, str, lambda row: str(row.tolist()), lambda row: ";".join(map(str, row))]
)
def test_vectors_are_read_however_they_are_written(spell):
    rows = np.random.default_rng(0).normal(size=(40, 8))
    column = halves([None, *map(spell, rows[1:])])
    assert (column.kind, column.missing) == ("vector", (0.05, 0))
    np.testing.assert_allclose(column.encoded.extras.matrix[1:], rows[1:], atol=1e-6)


def test_lists_of_different_lengths_are_left_out():
    cells = [[0.5 + row] * (2 + row % 3) for row in range(40)]
    assert "different lengths" in halves(cells).reason
    with pytest.raises(InputError, match="not lists of numbers of one length"):
        halves(cells, kinds={"x": "vector"})


def test_a_shift_in_one_quiet_item_of_a_vector_is_found():
    a, b = np.random.default_rng(0).normal(size=(2, 60, 100)) * np.geomspace(10, 0.1, 100)
    b[:, 90] += 0.25
    assert "most clearly in item 91: higher in B" in said(run(list(a), list(b)))


@pytest.mark.parametrize(
    ("name", "cells", "seconds"),
    [
        ("finish", ["0:41:52", "0:39:00", "1:02:03"], [2512, 2340, 3723]),
        ("finish", ["41:52", "39:00", "1:02:03"], [2512, 2340, 3723]),
        ("x", ["1:23.4", "1:20.0", "0:59.5"], [83.4, 80, 59.5]),
        ("x", ["1h 20m", "45m", "2h 5m 3s"], [4800, 2700, 7503]),
        ("x", ["PT1H20M", "PT45M", "PT3S"], [4800, 2700, 3]),
        ("shift length", ["8:30", "7:45", "9:00"], [30600, 27900, 32400]),
        ("x", ["8:30", "17:45", "9:00"], None),
        ("x", ["1:30 am", "2:45 am", "1:00 am"], None),
        ("woke at", ["4:30", "5:45", "5:00"], None),
    ],
)
def test_durations_are_told_from_times_of_day(name, cells, seconds):
    column = halves(cells * 4, name)
    assert column.kind == ("number" if seconds else "date")
    assert not seconds or (column.values[:3].tolist(), column.unit) == (seconds, "s")


@pytest.mark.parametrize(
    ("levels", "ranked"),
    [
        ([*made.SCALE, "Don't know"], 5),
        (["Very unsafe", "Somewhat unsafe", "Neither", "Somewhat safe", "Very safe"], 5),
        (["Not at all likely", "Slightly likely", "Very likely", "Extremely likely"], 4),
        (["Never", "Rarely", "Sometimes", "Often", "Always"], 5),
        (["Very low", "Low", "Medium", "High", "Very high"], 5),
        (["Poor", "Fair", "Good", "Very good", "Excellent"], 5),
        (["Mon", "Tue", "Wed", "Thu", "Fri"], 0),
        (["Before", "After"], 0),
        (["5-9", "10-14", "15-19"], 0),
        (["high school", "low tide", "medium rare"], 0),
    ],
)
def test_levels_keep_their_order(levels, ranked):
    column = halves(sorted(levels) * 10)
    assert list(column.values.cat.categories) == levels
    assert column.typed(5 * len(levels)).parts[0].ranked == ranked


def test_an_ordered_categorical_and_groups_keep_their_order():
    cells = pd.Categorical(["gold", "tin", "silver"] * 10, ["tin", "silver", "gold"], ordered=True)
    variable = halves(cells).typed(15).parts[0]
    assert (variable.levels, variable.ranked) == (("tin", "silver", "gold"), 3)
    assert list(group_sizes(pd.DataFrame({"g": ["After", "Before"]}), "g")) == ["Before", "After"]


def test_bounds_rank_beyond_the_values_that_equal_them():
    values = halves(["0.5", "<0.5", "900", "> 900", "≤0,5", "7"] * 4).values
    assert values[1] == values[4] < values[0] < values[2] < values[3]


def test_no_note_says_that_a_ranked_column_stays_text():
    table = read_table("\n".join(["level", *map(str, range(3, 99, 2)), "<0.5", "<0.5"]).encode())
    assert "stays text" in " ".join(table.notes)
    assert "stays text" not in " ".join(compare(table, table, n_resamples=19, rng=0).notes)


def test_both_ends_of_a_range_are_told_and_no_mean():
    inside = [f"{value:.1f}" for value in np.linspace(1, 99, 60)]
    words = said(run(inside + ["<0.5"] * 20, inside + [">900"] * 20)).split("; ")
    assert sorted(words) == [
        "above 900 in 25% of B, and in none of A",
        "below 0.5 in 25% of A, and in none of B",
    ]


@pytest.mark.parametrize("code", [-999, -9, -1, 999.9, 9998])
def test_a_code_for_missing_is_missing_and_stands_beside_the_verdict(code):
    depths = np.linspace(40, 70, 45).round(1).tolist()
    plan = planned(depths + [code] * 15, depths + [None] * 15)
    assert plan.columns[0].missing == (0.25, 0.25)
    (caution,) = of_kind(plan.columns[0].notes, "caution")
    assert f"A writes missing values as {code}, and B as blanks" in caution


@pytest.mark.parametrize("cells", [[-1, 0, 1, 2], [99, 5, 80, 45], [999, 499, 19, 799], [0, 99]])
def test_nines_among_their_like_are_numbers(cells):
    assert halves(cells * 10).missing == (0, 0)


@pytest.mark.parametrize("name", ["NO", "index", "No."])
def test_a_short_name_alone_makes_no_id(name):
    rng = np.random.default_rng(0)
    assert halves(rng.normal(25, 6, 120).round(), name).kind == "number"
    assert halves(rng.permutation(5000)[:120], name).kind == "id"
    assert halves(np.arange(120) // 4, name).kind == "id"


@pytest.mark.parametrize("dtype", ["int64[pyarrow]", "uint64[pyarrow]", "category"])
def test_long_whole_numbers_stay_apart_beside_a_blank(dtype):
    cells = pd.Series([2**60, 2**60 + 20, None] * 4, dtype="Int64").astype(dtype)
    assert halves(cells).values[:2].tolist() == [0, 20]


def test_a_mean_that_fell_is_never_higher():
    bulk = np.random.default_rng(0).normal(10, 1, (2, 200))
    a, b = np.r_[bulk[0], [150.0, 160, 170, 180, 190]], bulk[1] + 1
    assert said(run(a, b)).startswith("the median is higher in B (")
    assert "but the mean is lower (" in said(run(a, b))
