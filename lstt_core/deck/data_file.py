"""An upload's stage as a file: the compared columns, which rows are tied, and the settings.

The columns are stored as the statistics see them, so that reading them again cannot change p.
"""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
from scipy import sparse

from lstt_core.base.arrays import IntArray
from lstt_core.base.errors import InputError
from lstt_core.base.files import read_file
from lstt_core.design.collection import Collection
from lstt_core.samples.samples import Samples
from lstt_core.samples.variables import Extras, TypedColumn, Variable
from lstt_core.tables.two_tables import TwoTables
from lstt_core.version import __version__
from lstt_core.workbench.link import read_link, write_link
from lstt_core.workbench.staging import StageRows
from lstt_core.workbench.view import View

FORMAT, FORMAT_VERSION = "lstt-stage", 1
# What the format keeps of a `Variable`, where that is not the default.
DETAILS = ("levels", "is_date", "unit", "part", "mark", "ranked", "bounds")


@dataclass(frozen=True, eq=False)
class StoredRows(StageRows):
    stored: Samples = field(kw_only=True)

    @property
    def unmoved(self) -> Samples:  # type: ignore[override]
        return self.stored


def write_data(rows: StageRows, view: View) -> str:
    """The rows are stored where they were dragged to."""
    plan, display = rows.moved_plan, view.display
    assert plan is not None
    if display.axes is not None and len(axes := rows.shown_axes(display.axes)) == 2:
        display = replace(display, axes=axes)
    collection = plan.arranged.collection
    record = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "lstt_version": __version__,
        "settings": write_link(View(view.source, view.settings, display)),
        "names": plan.tables.names,
        "m": plan.m,
        "columns": [_column_record(column.typed(plan.m)) for column in plan.used],
        # Ranks tell which rows belong together and which came first, and no name or date.
        "design": {role: _ranks(codes) for role, codes in collection.codes.items()},
        "days": None if collection.days is None else _ranks(collection.days),
    }
    return json.dumps(record, ensure_ascii=False, allow_nan=False)


def read_data(path: Path) -> tuple[StageRows, View]:
    content = read_file(path)
    try:
        record = json.loads(content)
        if record["format"] != FORMAT or record["format_version"] <= FORMAT_VERSION:
            return _read(record)
    except (AttributeError, LookupError, TypeError, ValueError):
        raise InputError(
            f"'{path}' is damaged, or is not a stage's data. To get that, press Export in the "
            "Workbench, and then Data for a deck."
        ) from None
    raise InputError(f"'{path}' is from a newer LSTT. Install that, or export it again.")


def _read(record: dict[str, Any]) -> tuple[StageRows, View]:
    view, notes = read_link(parse_qs(record["settings"]))
    if view is None or notes:
        raise ValueError(notes)
    m, (p, q), days = record["m"], map(str, record["names"]), record["days"]
    typed = [_column(column, m) for column in record["columns"]]
    codes = {role: np.array(own, np.intp) for role, own in record["design"].items()}
    samples = Samples.of_columns(typed).under(Collection(m, codes, days=days and np.array(days)))
    frame = pd.DataFrame({column.name: column.parts[0].values for column in samples.table})
    tables = TwoTables(frame[: samples.m], frame[samples.m :], (p, q))
    return StoredRows(view.source, tables, stored=samples), view


def _column_record(column: TypedColumn) -> dict[str, Any]:
    parts = [
        {"name": part.name}
        | {key: getattr(part, key) for key in DETAILS if getattr(part, key)}
        | {"values": np.where(np.isnan(part.values), np.array(None), part.values).tolist()}
        for part in column.parts
    ]
    record: dict[str, Any] = {"name": column.name, "kind": column.kind, "parts": parts}
    if extras := column.extras:
        # Of many words or options, a row lists those that it has.
        rows = sparse.lil_array(extras.matrix).rows if extras.mark else extras.matrix
        record["extras"] = {"labels": extras.labels, "mark": extras.mark, "rows": rows.tolist()}
    return record


def _column(record: dict[str, Any], m: int) -> TypedColumn:
    parts = (
        Variable(
            part["name"],
            np.array(part["values"], float),
            m,
            **{key: _frozen(part[key]) for key in DETAILS if key in part},
        )
        for part in record["parts"]
    )
    return TypedColumn(record["name"], record["kind"], tuple(parts), _extras(record.get("extras")))


def _extras(record: dict[str, Any] | None) -> Extras | None:
    if record is None:
        return None
    labels, rows = tuple(record["labels"]), record["rows"]
    if not record["mark"]:
        return Extras(labels, np.array(rows, float))
    marks = sparse.lil_array((len(rows), len(labels)))
    for row, own in enumerate(rows):
        marks[row, own] = 1
    return Extras(labels, marks.tocsr(), record["mark"])


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _ranks(codes: IntArray) -> list[int]:
    """−1, for a missing cell, stays."""
    known = np.unique(codes[codes >= 0])
    return list(np.where(codes < 0, -1, np.searchsorted(known, codes)).tolist())
