import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lstt_core.base.errors import InputError
from lstt_core.deck.data_file import read_data, write_data
from lstt_core.deck.page import one_slide
from lstt_core.deck.stages import Stage, read_stage, stage_values
from lstt_core.tables.plan import plan_columns
from lstt_core.tables.two_tables import TwoTables
from lstt_core.workbench.link import write_link
from lstt_core.workbench.moves import Move
from lstt_core.workbench.sources import Drawn, Uploaded
from lstt_core.workbench.staging import StageRows
from lstt_core.workbench.view import Display, Settings, View
from tests.compatibility.internals import open_screen, workbench_result

SHUFFLES = 19
DRAWING = Drawn(((1, 2), (300, 40), (500, 900)), ((700, 20), (10, 400), (650, 650)))


def values_of(stage):
    return stage_values(stage, stage.view.settings.start(stage.rows.samples))


@pytest.mark.parametrize(
    ("query", "is_live"),
    [
        ("scenario=scale&m=20&n=15&d=1&seed=5&direction=both&move=q,0.5&v=1", True),
        ("scenario=blobs&m=20&n=20&v=1", True),
        (write_link(View(DRAWING)).replace("shuffles=999&", ""), True),
        ("scenario=pairs&m=12&n=12&v=1", False),
        ("scenario=classes&m=20&n=20&design=free&v=1", True),
        ("data=example&example=penguins&test=mmd&tab=beside&beside=energy&v=1", False),
        ("scenario=shift&m=12&n=12&d=3&tab=tuning&v=1", False),
    ],
)
def test_a_stage_has_the_null_of_its_link_in_the_app(query, is_live):
    query = f"shuffles={SHUFFLES}&{query}"
    values = values_of(read_stage(f"https://class.example/lstt/?{query}", [], Path()))
    expected = workbench_result(open_screen("workbench", query), SHUFFLES)
    np.testing.assert_allclose(values["frames"]["value"], expected.null_distribution, atol=1e-9)
    assert values["frames"]["pvalue"][-1] == expected.pvalue
    assert ("stored" not in values["setting"]) == is_live == ("1" not in values["pictures"])
    assert ("4,4" in values["pictures"]) == ("tab=tuning" in query)
    assert values["view"]["beside"] in values["besides"]
    json.dumps(values, allow_nan=False)


def upload(columns, method="classic", moves=(), **design):
    rng, rows = np.random.default_rng(0), 80
    words = [f"word{letter}" for letter in "abcdefghijklmnopqrst"]
    table = pd.DataFrame(
        {
            "</script><b>size": rng.normal(size=rows),
            "weight": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
            "colour": rng.choice(["red", "grün", "blue", None], rows),
            "born": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(999, size=rows), "D"),
            "remark": [" ".join(rng.choice(words, 9)) for _ in range(rows)],
            "embedding": list(rng.normal(size=(rows, 40))),
            "secret_name": [f"secret {k % 41}" for k in range(rows)],
            "secret_ward": rng.choice(["secret east", "secret west"], rows),
            "secret_time": pd.date_range("1977-01-01", periods=rows, freq="h"),
            "secret_count": rng.integers(1, 3, rows),
        }
    )
    tables = TwoTables(table[:40], table[40:], ("<i>old", "new"))
    plan = plan_columns(tables, columns, **(design or {"independent": True}))
    settings = Settings(method, Settings.model if method == "classic" else None, SHUFFLES, seed=3)
    view = View(Uploaded(), settings, Display(histogram="linear"), moves=moves)
    return Stage(StageRows(Uploaded(), tables, plan, moves), view)


NUMBERS = ["</script><b>size", "weight"]
UPLOADS = {
    "dragged": lambda: upload(NUMBERS, moves=(Move(0, None, (1.0, 0.5)), Move(1, 3, (2.0, 0.0)))),
    "kinds": lambda: upload(["colour", "born", *NUMBERS, "remark", "embedding"], "tabular"),
    "pairs": lambda: upload(NUMBERS, paired="secret_name"),
    "counts within": lambda: upload(
        NUMBERS, "aggregated", within="secret_ward", count="secret_count"
    ),
    "series": lambda: upload(NUMBERS, "mmd", time="secret_time"),
}


@pytest.mark.parametrize("name", UPLOADS)
def test_an_uploads_file_gives_the_same_stage_and_holds_no_other_column(name, tmp_path):
    stage = UPLOADS[name]()
    (tmp_path / "my rows.json").write_text(text := write_data(stage.rows, stage.view), "utf-8")
    before, after = values_of(stage), values_of(read_stage("my rows.json", [], tmp_path))
    assert after["frames"]["value"] == before["frames"]["value"]
    for key in ("labels", "names", "ties", "live"):
        assert after["setting"][key] == before["setting"][key]
    assert after["look"] == before["look"]
    assert bool(after["setting"]["hand"]) or name != "dragged"
    page = one_slide(stage, stage.view.settings.start(stage.rows.samples))
    assert "secret" not in text and "1977-" not in text and "secret" not in page
    assert "size" in page and "<b>size" not in page and "<i>old" not in page


def test_the_first_version_of_the_file_opens():
    """Never regenerate the file: speakers keep theirs."""
    rows, view = read_data(Path(__file__).with_name("version-1.json"))
    assert rows.samples.columns == ("dose", "dose is missing", "sex = m")
    assert rows.samples.pooled[:, 0].tolist() == [1.5, 2, 2.5, 1, 2.5, 3, 4, 3.5]
    assert rows.samples.design.account.parts == ("paired",)
    assert (rows.tables.names, view.settings.seed) == (("before", "after"), 7)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda record: record | {"format_version": 2}, "newer LSTT"),
        (lambda record: record | {"columns": []}, "is damaged"),
        (lambda record: record | {"design": {"paired": [0]}}, "is damaged"),
        (lambda record: record | {"settings": "seed=x&v=1"}, "is damaged"),
        (lambda record: {"pvalue": 0.5}, "Data for a deck"),
        (lambda record: [record], "Data for a deck"),
    ],
)
def test_another_file_is_refused(change, cause, tmp_path):
    record = json.loads(Path(__file__).with_name("version-1.json").read_text())
    (tmp_path / "a.json").write_text(json.dumps(change(record)))
    with pytest.raises(InputError, match=cause):
        read_data(tmp_path / "a.json")
