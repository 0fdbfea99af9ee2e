import json
from dataclasses import replace
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
import pytest

from lstt_core.tables.plan import plan_columns
from lstt_core.tables.two_tables import TwoTables
from lstt_core.workbench.link import read_link, write_link
from lstt_core.workbench.moves import MAX_MOVES, Move
from lstt_core.workbench.sources import (
    Drawn,
    FromExample,
    Generated,
    Uploaded,
    own_answer,
    own_columns,
)
from lstt_core.workbench.staging import StageRows
from lstt_core.workbench.view import Display, Settings, View

MOVES = (Move(0, 2, (0.5, -1.25)), Move(1, None, (0.1, 0.0)), Move(1, 1, (-0.3, 2.0)))
SHIFT = Generated("shift", 20, 25, 2, 0.3, 1)
BILLS = FromExample("penguins", "year", ("2007", "2009"), ("flipper_length_mm", "bill_depth_mm"))


def rows_of(source, moves=()):
    tables, columns = source.tables(), own_columns(source)
    plan = columns and plan_columns(tables, columns, **own_answer(source).keywords)
    return StageRows(source, tables, plan, moves)


def setting_of(rows, axes=()):
    return rows.scene(Settings().start(rows.samples), axes).setting


@pytest.mark.parametrize(
    "source",
    [
        SHIFT,
        replace(SHIFT, d=1),
        replace(SHIFT, scenario="pairs", n=20),
        Drawn(((1, 2), (300, 700), (41, 999), (555, 3)), ((7, 70), (700, 7), (123, 456))),
        BILLS,
    ],
)
def test_a_link_and_the_code_repeat_the_run_on_the_moved_rows(source, capsys):
    moves = tuple(replace(move, by=move.by[: getattr(source, "d", 2)]) for move in MOVES)
    view = View(source, Settings(shuffles=39), moves=moves)
    assert read_link(parse_qs(write_link(view))) == (view, [])
    rows, names = rows_of(source, moves), {}
    shown = view.settings.start(rows.samples).result(39)
    assert shown.statistic != pytest.approx(view.settings.start(rows.unmoved).observed, 1e-3)
    exec(view.code(rows.plan), names)
    assert float(capsys.readouterr().out.split()[0]) == shown.pvalue
    assert names["result"].to_dict()["statistic"] == pytest.approx(shown.statistic, abs=1e-10)
    json.dumps(setting_of(rows), allow_nan=False)


def test_a_drag_moves_the_drawn_point_though_the_design_drops_rows_and_the_axes_are_swapped():
    rng = np.random.default_rng(0)
    a, b = (pd.DataFrame({"id": range(k, 30), "u": rng.random(30 - k)}) for k in (0, 2))
    a["v"], b["v"] = rng.random(30), np.r_[np.nan, rng.random(27)]
    plan = plan_columns(tables := TwoTables(a, b), paired="id")
    before = setting_of(StageRows(Uploaded(), tables, plan), (1, 0))
    assert before["labels"] == ("v", "u") and before["hand"]["columns"] == [1, 0]
    move = Move(0, before["hand"]["rows"][4], (0.01, 0.0))
    after = setting_of(StageRows(Uploaded(), tables, plan, (move,)), (1, 0))
    assert after["extent"] == before["extent"]
    assert np.argwhere(np.subtract(after["points"], before["points"])).tolist() == [[4, 1]]


def test_the_truth_goes_with_a_move_and_the_axes_grow_for_a_sample_that_leaves_them():
    before, after = (setting_of(rows_of(SHIFT, m)) for m in ((), (Move(1, None, (9.0, 0.0)),)))
    assert before["truth"] and not after["truth"]
    assert after["extent"][0][0] <= before["extent"][0][0] and not after["remark"]


@pytest.mark.parametrize(
    ("source", "move"),
    [
        (SHIFT, Move(0, 20, (1.0, 1.0))),
        (SHIFT, Move(0, 1, (1.0,))),
        (replace(SHIFT, d=3), Move(0, 1, (1.0, 1.0, 1.0))),
        (replace(BILLS, columns=("sex", "bill_depth_mm")), Move(0, 1, (1.0, 1.0))),
    ],
)
def test_moves_that_do_not_fit_are_not_made(source, move):
    rows = rows_of(source, (move,))
    assert rows.made == () and rows.samples is rows.unmoved


def test_cells_that_are_not_the_numbers_compared_cannot_be_dragged():
    texts = pd.DataFrame({"size": [f"{k / 7:.1f} kg" for k in range(40)]})
    counted = pd.DataFrame({"size": np.arange(40) / 7, "times": 2})
    for table, design in ((texts, {"independent": True}), (counted, {"count": "times"})):
        tables = TwoTables(table[::2], table[1::2])
        setting = setting_of(StageRows(Uploaded(), tables, plan_columns(tables, **design)))
        assert setting["hand"] is None and "cannot be dragged" in setting["fixed"]


def test_an_uploads_moves_stay_out_of_its_link_and_a_tab_travels():
    view = View(Uploaded(), display=Display(tab="beside", beside="ks"), moves=MOVES)
    assert "move" not in write_link(view)
    assert read_link(parse_qs(write_link(view))) == (replace(view, moves=()), [])


@pytest.mark.parametrize(
    "bad",
    [
        "p0,1,1",
        "r1,1,1",
        "p1,nan,1",
        "p1,1e200,1",
        "px,1",
        "&move=".join(["p,1,1"] * (MAX_MOVES + 1)),
    ],
    ids=lambda bad: bad[:12],
)
def test_a_damaged_move_is_named_and_spoils_nothing_else(bad):
    view, notes = read_link(parse_qs(f"m=30&move={bad}&v=1"))
    assert view.moves == () and view.source.m == 30 and "(move)" in notes[0]
