"""The summary table, and the weights that it judges."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from benchmarks import size as problems
from lstt_core.phrasebook.size import SMDS, warnings
from lstt_core.render.spreadsheets import weights_csv
from lstt_core.render.terminal import to_text
from tests.frames import HOSTILE, hostile, measurements, quick
from tests.real_tables import real


def smd(a, b, weights=None):
    return (np.average(b, weights=weights) - a.mean()) / np.sqrt((a.var() + b.var()) / 2)


def weights_of(result, name):
    return result.weights.loc[result.weights["table"] == name, "weight"].to_numpy()


def test_the_summary_has_the_textbook_values():
    a = pd.DataFrame({"age": [20.5, 30.5, 40.5, np.nan] * 5, "drink": list("tttc") * 5})
    b = pd.DataFrame({"age": [35.5, 45.5, 55.5, 45.5] * 5, "drink": list("tcjj") * 5})
    result = quick(a, b)
    summary, lines = result.summary, result.balance.lines
    assert summary.loc["age", "a"] == "30.50 (8.45); (missing): 25.0%"
    assert summary.loc["drink", "b"] == "c: 25.0%; j: 50.0%; t: 25.0%"
    assert summary.loc["age", "smd"] == pytest.approx(smd(a["age"], b["age"]))
    assert summary.loc["drink", "smd"] == pytest.approx(0.5 / np.sqrt(0.25 / 2))
    assert lines["level"].dropna().tolist() == ["(missing)", "c", "j", "t"]


def test_the_survey_is_weighted_into_the_experiment_but_not_the_reverse():
    a, b = (
        real(f"causaldata/{name}_mixtape").drop(columns=["data_id", "treat"]).astype(float)
        for name in ("nsw", "cps")
    )
    result = quick(a, b, n_resamples=19)
    weights = weights_of(result, "B")
    left = pd.Series({name: smd(a[name], b[name], weights) for name in a})
    assert left.abs().max() < 0.1
    assert result.summary["smd_weighted"].to_dict() == pytest.approx(left.to_dict(), abs=1e-3)
    of_a, of_b = result.to_dict()["weights"]
    assert of_b["effective_rows"] == pytest.approx(weights.sum() ** 2 / (weights @ weights))
    assert of_b["clipped"] == (weights == 50).sum() > 0
    assert (of_a["balances"], of_b["balances"]) == (False, True)
    clipped, failed = warnings(result.balance, result.names)
    assert "make B resemble A" in clipped and "clipped at 50" in clipped
    assert "fail to make A resemble B" in failed


def test_weights_that_work_give_no_warning():
    a, b = measurements(1, 150), measurements(2, 150)
    result = quick(a, b.assign(height=b["height"] + 4))
    assert result.differs and result.summary.loc["height", "smd"] > 0.3
    assert result.summary[["smd_weighted", "smd_weighted_a"]].abs().max(axis=None) < 0.03
    assert not warnings(result.balance, result.names)


def test_tables_that_do_not_overlap_cannot_be_weighted():
    result = quick(measurements(1).assign(site="x"), measurements(2).assign(site="y"))
    assert result.summary.loc["site", ["smd", "smd_weighted"]].tolist() == [np.inf, np.inf]
    assert "'site' keeps an SMD of ∞" in warnings(result.balance, result.names)[0]
    json.dumps(result.to_dict(), allow_nan=False)


def test_within_strata_the_mix_of_strata_is_no_difference():
    a, b, codes = problems.strata(np.random.default_rng(0))
    a, b = (
        pd.DataFrame(rows).rename(columns=str).assign(group=group)
        for rows, group in zip((a, b), np.split(codes["within"], 2), strict=True)
    )
    crude, inside = quick(a, b, exclude=["group"]), quick(a, b, within="group")
    assert crude.summary["smd"].min() > 0.6 and crude.effect.low > 0.05
    assert inside.summary["smd"].abs().max() < 0.25 and inside.effect.low == 0


def test_within_strata_the_files_weights_give_the_summarys_figures():
    rng = np.random.default_rng(0)
    groups = [rng.choice(3, 400, p=mix) for mix in ([0.7, 0.2, 0.1], [0.1, 0.2, 0.7])]
    a, b = (
        pd.DataFrame({"x": rng.normal(shift - group), "group": group})
        for group, shift in zip(groups, (0, 0.5), strict=True)
    )
    result = quick(a, b, within="group", n_resamples=19)
    written = pd.read_csv(io.BytesIO(weights_csv(result.weights, result.plan)))
    of_a, of_b = np.split(written.iloc[:, 3].to_numpy(), 2)
    line = result.balance.lines.iloc[0]
    spread = np.hypot(line["sd_a"], line["sd_b"]) / np.sqrt(2)
    gaps = (
        np.average(b["x"], weights=of_b) - a["x"].mean(),
        b["x"].mean() - np.average(a["x"], weights=of_a),
    )
    assert np.divide(gaps, spread) == pytest.approx(list(line[list(SMDS[1:])]), abs=1e-4)
    assert np.abs(gaps).max() < 0.05
    assert b"'" not in result.summary_csv() and "−".encode() in result.summary_csv()


def test_outputs_by_row_keep_the_rows_that_were_given():
    table = real("datasets/Titanic")
    result = quick(table, group="Survived", count="Freq", n_resamples=19)
    weights = result.weights.set_index("row").join(table)
    assert len(weights) == len(table)
    assert (weights["weight"].isna() == (weights["Freq"] == 0)).all()
    died, lived = (weights[weights["Survived"] == fate].dropna() for fate in ("No", "Yes"))
    women = np.average(died["Sex"] == "Female", weights=died["Freq"] * died["weight"])
    assert women == pytest.approx(np.average(lived["Sex"] == "Female", weights=lived["Freq"]), 0.05)
    for (_, row, _), cells in result.typical_rows.iterrows():
        assert cells["Class"] == table.loc[row, "Class"]
    assert result.typical_rows.index.get_level_values("row").is_unique


def test_small_tables_have_a_summary_without_weights():
    result = quick(measurements(1, 6), measurements(2, 6))
    assert result.summary["smd"].notna().all() and result.summary["smd_weighted"].isna().all()
    assert result.to_dict()["weights"] == []


def test_the_file_and_the_report_hold_text_as_text():
    result = quick(hostile(1, 0), hostile(2, 2), names=("=A1", "<i>"))
    header, *rows = csv.reader(io.StringIO(result.summary_csv().decode("utf-8-sig")))
    assert header[:5] == ["column", "level", "'=A1", "<i>", "SMD"]
    assert {"'=1+1", HOSTILE[0]} <= {row[0] for row in rows}
    assert not any(cell.startswith("=") for row in rows for cell in row)
    page = result.to_html()
    assert "SMD with &lt;i&gt; weighted" in page and HOSTILE[0] not in page


@pytest.mark.parametrize("shift", [0, 8])
def test_no_words_claim_an_upper_bound(shift):
    a, b = measurements(1, 100), measurements(2, 100)
    result = quick(a, b.assign(height=b["height"] + shift))
    words = " ".join(to_text(result._report(), details=True).split("How much")[1].split())
    assert "the true size may be larger" in words
    assert not any(claim in words for claim in ("at most", "interval", "does not grow"))
    assert ("at least" in words) == bool(shift)
