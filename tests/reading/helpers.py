import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from lstt_core import read_table
from lstt_core.stats.methods import start_run
from lstt_core.tables.plan import plan_columns
from lstt_core.tables.two_tables import TwoTables

FILES = Path(__file__).parent / "files"


def read(text, **options):
    return read_table(text.encode(), **options)


def columns(table):
    """The frame as plain lists, with None for missing."""
    frame = table.frame.astype(object)
    return frame.where(frame.notna(), None).to_dict("list")


def noted(thing, *words):
    return any(all(word in note for word in words) for note in thing.notes)


def workbook(merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def measurements(seed, rows=50):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, 2)), columns=["x", "y"])


def plan(a, b, *args, **choices):
    return plan_columns(TwoTables(pd.DataFrame(a), pd.DataFrame(b)), *args, **choices)


def pvalue(plan, method="classic", shuffles=39, rng=1):
    run = start_run(method, plan.samples(), rng)
    run.extend_to(shuffles)
    return run.result().pvalue
