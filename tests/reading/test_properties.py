import contextlib
import csv
import io

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from lstt_core import InputError, read_table
from tests.reading.helpers import FILES, columns, workbook

NAMES = ["durée", "body mass", "Größe", "price, net", "x1", "size;all", 'the "best"', "n"]
WORDS = ["north", "New York", "Paris, TX", "a;b", 'say "hi"', "O'Neil", "café", "two\nlines"]


@st.composite
def tables(draw):
    """A first column of measurements, then measurements, counts or words, with some gaps."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = draw(st.integers(4, 25))
    makers = {
        "measure": lambda: (rng.integers(-300_000, 900_000, rows) * 2 + 1) / 100,
        "count": lambda: rng.integers(0, 900, rows),
        "word": lambda: rng.choice(WORDS, rows),
    }
    kinds = ["measure", *draw(st.lists(st.sampled_from(list(makers)), min_size=1, max_size=4))]
    table = {}
    for name, kind in zip(draw(st.permutations(NAMES)), kinds, strict=False):
        cells = makers[kind]().tolist()
        for row in draw(st.sets(st.integers(0, rows - 1), max_size=2)) if table else ():
            cells[row] = None
        table[name] = cells
    return table


@st.composite
def written(draw, table):
    def choose(*options):
        return draw(st.sampled_from(options))

    marks = str.maketrans(",.", choose(",.", ".,", " ,", "'."))
    number = choose("{:.2f}", "{:,.2f}")
    missing, line_end = choose("", "NA", "n/a", "#N/A"), choose("\n", "\r\n", "\r")
    stream = io.StringIO()
    writer = csv.writer(
        stream,
        delimiter=choose(",", ";", "\t", "|"),
        quoting=choose(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
        lineterminator="\n",
    )
    trailing = choose([], [""])
    writer.writerows(choose([], [["Spring survey"]], [["Spring survey"], []]))
    writer.writerow(table)
    for row in zip(*table.values(), strict=True):
        cells = [number.format(c).translate(marks) if isinstance(c, float) else c for c in row]
        writer.writerow([missing if cell is None else cell for cell in cells] + trailing)
        writer.writerows(choose([], [], [], [], [[]]))
    writer.writerows(choose([], [[], ["Source: field notes"]], [[""] * len(table)]))
    text = stream.getvalue().replace("\n", line_end)
    return text.encode(choose("utf-8", "utf-8-sig", "utf-16"))


@settings(max_examples=200)
@given(st.data())
def test_a_table_in_a_random_dialect_is_read_back(data):
    table = data.draw(tables())
    assert columns(read_table(data.draw(written(table)))) == table


def only_input_errors(data):
    with contextlib.suppress(InputError):
        assert not read_table(data).frame.empty


@settings(max_examples=200)
@given(st.binary(max_size=200))
def test_random_bytes_raise_only_input_errors(data):
    only_input_errors(data)


PIECES = [
    *",;\t |\n\n\n\"'#\\.-%",
    "a",
    "b",
    "1",
    "2",
    "0",
    "1,5",
    "1.234",
    "NA",
    "Total",
    "1/2/24",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_random_text_raises_only_input_errors(pieces):
    only_input_errors("".join(pieces).encode())


def whole_files():
    array = io.BytesIO()
    np.save(array, np.ones((3, 2)))
    return [
        (FILES / "titled.csv").read_bytes(),
        workbook(x=[["a", "b"], [1, "x"], [2, "y"]]),
        pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}).to_parquet(),
        array.getvalue(),
    ]


@settings(max_examples=40)
@given(st.sampled_from(whole_files()), st.floats(0, 1), st.binary(min_size=1, max_size=4))
def test_damaged_files_raise_only_input_errors(data, where, damage):
    start = int(where * len(data))
    only_input_errors(data[:start] + damage + data[start + len(damage) :])
