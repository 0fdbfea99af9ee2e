"""Which cells may be in which output."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from lstt_core import compare_groups, read_table
from lstt_core.render.spreadsheets import weights_csv
from lstt_core.render.terminal import to_text
from lstt_core.tables.from_files import split_table
from lstt_core.workbench.choices import Choices
from lstt_core.workbench.link import write_compare_link
from lstt_core.workbench.sources import Uploaded
from lstt_core.workbench.view import CompareView, Settings
from tests.frames import quick

ROWS = 80
# Each cell of a secret column holds this, however it is read, cut or rounded.
MARK = "73917"
SECRETS = {
    "ID": lambda row: f"{MARK}-{row:03d}",
    "whole numbers": lambda row: f"{MARK}{row:03d}",
    "a few levels": lambda row: f"w{MARK}{'abcd'[row % 4]}",
    "a level for each side": lambda row: f"w{MARK}{'ab'[2 * row // ROWS]}",
    "sentences": lambda row: f"{MARK} said so on day {row} of it",
    "measurements": lambda row: f"{MARK}.{row}5",
    "numbers, but for a few": lambda row: f"{MARK}{row}" if row % 9 else f"see {MARK}",
}


def table_with(cell, name="ssn"):
    x = np.random.default_rng(0).normal(np.arange(ROWS) >= ROWS // 2, 0.3).round(2)
    sides = np.repeat(["a", "b"], ROWS // 2)
    return pd.DataFrame({name: map(cell, range(ROWS)), "side": sides, "x": x})


def for_sharing(result):
    # Plotly's script, in the page's head, is long enough to hold any five digits.
    page = result.to_html()
    page = page[page.rindex("<body") :]
    assert 'id="figures"' in page
    texts = json.dumps(result.to_dict()), result._repr_html_(), to_text(result._report(), True)
    return "\n".join([page, *texts, result.summary_csv().decode()])


def weights_file(result):
    return weights_csv(result.weights, result.plan).decode("utf-8-sig")


@settings(max_examples=12, phases=[Phase.generate])
@given(
    secret=st.sampled_from(list(SECRETS)),
    name=st.sampled_from(["ssn", "Patient ID", "ward", "row"]),
    how=st.sampled_from(["exclude", "columns"]),
    source=st.sampled_from(["file", "frame", "index"]),
)
def test_no_value_of_an_excluded_column_is_in_any_output(secret, name, how, source):
    frame = table_with(SECRETS[secret], name)
    table = {
        "file": read_table(frame.to_csv(index=False).encode()),
        "frame": frame,
        "index": frame.set_index(name, drop=False),
    }[source]
    choice = {"exclude": [name.upper()]} if how == "exclude" else {"columns": ["x"]}
    result = quick(table, group="side", n_resamples=39, **choice)
    assert result.differs and len(result.typical_rows)
    choices = Choices().without([name])
    link = write_compare_link(CompareView(Uploaded(), Settings("tabular", None), choices))
    outputs = for_sharing(result), weights_file(result), result.typical_rows.to_csv(), link
    assert not any(MARK in output for output in outputs)


def test_notes_on_a_file_quote_no_excluded_cell():
    table = table_with(SECRETS["numbers, but for a few"], "pay").assign(born="01/02/1980")
    table = read_table(table.to_csv(index=False).encode())
    cells, choice = (MARK, "01/02/1980"), {"exclude": ["pay", "born"], "n_resamples": 19}
    assert all(cell in " ".join(table.notes) for cell in cells)
    for result in (
        quick(table, table, **choice),
        quick(table, group="side", **choice),
        quick(table, table, rename={"pay": "wage"}, exclude=["wage", "born"], n_resamples=19),
        compare_groups(table, "side", rng=1, **choice),
    ):
        written = json.dumps(result.to_dict())
        assert "stays text" in written and not any(cell in written for cell in cells)


def test_an_excluded_column_does_not_name_the_subgroups_even_in_a_repeat():
    table = table_with(SECRETS["a few levels"], "ward")
    table["x"] += np.random.default_rng(1).normal(size=ROWS) / 2
    assert MARK in for_sharing(quick(table, group="side", within="ward", n_resamples=39))
    result = quick(table, group="side", within="ward", exclude=["ward"], n_resamples=39)
    assert MARK not in for_sharing(quick(table, group="side", **result.settings))


@pytest.mark.parametrize("indexed", [False, True])
def test_an_id_is_in_the_weights_and_not_in_a_file_for_sharing(indexed):
    table = table_with(SECRETS["ID"])
    result = quick(table.set_index("ssn") if indexed else table, group="side", n_resamples=39)
    assert MARK not in for_sharing(result) and result.to_dict()["typical_rows"]
    written = pd.read_csv(io.StringIO(weights_file(result)))
    assert written["row" if indexed else "ssn"].tolist() == table["ssn"].tolist()


def test_an_id_that_is_asked_for_is_shared():
    result = quick(table_with(SECRETS["ID"]), group="side", include=["ssn"], n_resamples=39)
    assert MARK in json.dumps(result.to_dict()["typical_rows"])


def test_the_weights_have_the_id_of_rows_that_the_design_left_out():
    a = table_with(lambda row: 10**15 + row, "row").drop(columns="side")
    result = quick(a, a[5:].rename(columns=str.upper), paired="row", n_resamples=19)
    written = pd.read_csv(io.StringIO(weights_file(result)))
    assert written["row (ID)"].tolist() == [*a["row"], *a["row"][5:]]


def test_excluding_an_id_is_another_plan():
    tables = split_table(read_table(table_with(SECRETS["ID"]).to_csv().encode()), "side", None)
    default, excluding = (Choices().without(names).plan(tables)[0] for names in ([], ["ssn"]))
    assert default.fingerprint != excluding.fingerprint
