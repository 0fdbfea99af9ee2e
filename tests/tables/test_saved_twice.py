"""One table, saved twice, each time in its own way, is the same table by every path."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from lstt_core import compare, read_table
from lstt_core.cli.main import main
from lstt_core.findings.two_tables import Job
from lstt_core.render.record import comparison_record
from lstt_core.tables.from_files import two_tables_of
from lstt_core.tables.plan import plan_columns
from pages.ui.data.upload_slot import Slot

ROWS, SHUFFLES = 40, 39
KINDS = {
    "amount": "number",
    "dose": "number",
    "visits": "number",
    "town": "category",
    "member": "yes/no",
    "date": "date",
    "code": "id",
}
SHIFTS = {
    "amount": lambda cells: cells + 3000,
    "dose": lambda cells: (cells + 0.3).round(1),
    "visits": lambda cells: cells + 5,
    "town": lambda cells: cells.where(cells.index < 4, "Zürich"),
    "member": lambda cells: cells.index > 1,
}
SERIAL = "days since 1900"


def table(seed):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "amount": rng.normal(5000, 1000, ROWS).round(2),
            "dose": np.where(np.arange(ROWS) % 9 == 4, np.nan, rng.integers(1, 4, ROWS) / 10),
            "visits": rng.poisson(3, ROWS),
            "town": rng.choice(["Zürich", "Bath, UK", "Le Mans"], ROWS),
            "member": rng.permutation(ROWS) < ROWS / 3,
            "date": pd.Timestamp("2024-01-13") + pd.to_timedelta(rng.permutation(ROWS) * 3, "D"),
            "code": [f"K{number:03}" for number in rng.permutation(ROWS)],
        }
    )


@dataclass
class Way:
    format: str
    library: str
    separator: str
    encoding: str
    marks: str  # for thousands, then for decimals
    dates: str | None
    answers: tuple | None
    computed: bool
    order: list[str]

    def save(self, frame, path):
        frame = self.spelt(frame)[self.order]
        if self.format == "xlsx":
            frame.to_excel(path, index=False, engine="openpyxl")
        elif self.format == "parquet" and self.library == "polars":
            pl.from_pandas(frame).write_parquet(path)
        elif self.format == "parquet":
            frame.to_parquet(path)
        elif self.library == "polars":
            path.write_text(
                pl.from_pandas(frame).write_csv(separator=self.separator), self.encoding
            )
        else:
            frame.to_csv(path, index=False, sep=self.separator, encoding=self.encoding)

    def spelt(self, frame):
        frame = frame.copy()
        if self.computed:
            frame["dose"] = frame["dose"] + 0.2 - 0.2
        if self.dates == SERIAL:
            frame["date"] = (frame["date"] - pd.Timestamp("1899-12-30")).dt.days
        elif self.dates:
            frame["date"] = frame["date"].dt.strftime(self.dates)
        if self.answers:
            frame["member"] = np.where(frame["member"], *self.answers)
        if self.marks and self.format == "csv":
            marks = str.maketrans(",.", self.marks)
            for name in ("amount", "dose"):
                frame[name] = frame[name].map(lambda x: f"{x:,}".translate(marks), "ignore")
        return frame


ways = st.builds(
    Way,
    format=st.sampled_from(["csv", "csv", "xlsx", "parquet"]),
    library=st.sampled_from(["pandas", "polars"]),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    marks=st.sampled_from(["", ",.", ".,", " ,", "'."]),
    dates=st.sampled_from(
        [None, SERIAL, "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%b %d, %Y", "%Y%m%d"]
    ),
    answers=st.sampled_from([None, ("yes", "no"), ("Y", "N"), ("TRUE", "FALSE"), (1, 0)]),
    computed=st.booleans(),
    order=st.permutations(list(KINDS)),
)


def by_every_path(paths):
    """The library's result, once the command and the app's path have given the same."""
    result = compare(*map(read_table, paths), n_resamples=SHUFFLES, rng=0)
    flags = ["--json", "--seed", "0", "--permutations", str(SHUFFLES)]
    printed = CliRunner().invoke(main, ["compare", *map(str, paths), *flags]).stdout
    slots = Slot("A"), Slot("B")
    for slot, path in zip(slots, paths, strict=True):
        slot.load(path.name, path.read_bytes())
    job = Job(
        plan_columns(two_tables_of(*(slot.table for slot in slots))), n_resamples=SHUFFLES, rng=0
    )
    assert json.loads(printed) == result.to_dict() == comparison_record(job.result())
    return result


@settings(max_examples=6, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 1000), ways, ways, st.sampled_from(list(SHIFTS)))
def test_a_table_saved_twice(seed, first, second, shifted):
    frame = table(seed)
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, f"a.{first.format}"), Path(folder, f"b.{second.format}")
        first.save(frame, paths[0])
        second.save(frame, paths[1])
        same = by_every_path(paths)
        second.save(frame.assign(**{shifted: SHIFTS[shifted](frame[shifted])}), paths[1])
        changed = by_every_path(paths)

    assert {column.name: column.kind for column in same.plan.columns} == KINDS
    for column in same.plan.columns:
        values = column.values.isin(["yes", "1"]) if column.kind == "yes/no" else column.values
        expected = np.tile(frame[column.name], 2)
        if column.kind == "number":
            np.testing.assert_allclose(values, expected, rtol=1e-14)
        else:
            assert values.tolist() == pd.Series(expected).tolist()
    assert not same.differs
    assert not same.columns["distance"].any()
    assert changed.differs
    assert changed.columns.index[0] == shifted
