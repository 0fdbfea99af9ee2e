import csv
import html
import io
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lstt_core import read_table
from lstt_core.base.notes import Note
from lstt_core.phrasebook import formats
from lstt_core.render.html import part
from lstt_core.render.spreadsheets import weights_csv
from lstt_core.render.terminal import to_text
from tests.frames import HOSTILE, figure_of, hostile, measurements, quick


def readable(page):
    return re.sub(r"<script.*?</script>", "", page, flags=re.DOTALL)


@pytest.fixture(scope="module")
def awkward():
    return quick(hostile(1, 0), hostile(2, 2), names=("=A()", "<i>B</i>"))


def test_the_reports_code_reproduces_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    hostile(1, 0).to_csv("may.csv", index=False)
    hostile(2, 2).to_csv("june's.csv", index=False, sep=";")
    result = quick(read_table("may.csv"), read_table("june's.csv", separator=";"), rng=None)
    code = html.unescape(re.search(r'<code id="code">(.*?)</code>', result.to_html(), re.S)[1])
    scope = {}
    exec(code, scope)
    assert scope["result"].test.statistic == result.test.statistic
    assert scope["result"].effect == result.effect
    assert scope["result"].columns.equals(result.columns)
    assert "may.csv and june's.csv differ" in capsys.readouterr().out


def test_the_report_holds_the_whole_result():
    a, b = (measurements(seed).assign(site="x") for seed in (1, 2))
    result = quick(a, b.assign(height=b["height"] + 9), rng=4321)
    text = html.unescape(readable(result.to_html()))
    for piece in (
        result.verdict(),
        result.columns["description"].iloc[0][1:],
        "Most typical of B",
        f"{result.effect.size:.2f} on a scale from 0 to 1",
        "Left out: the same in every row",
        "assumes independent rows",
        "rng=4321",
        *result.notes,
    ):
        assert piece in text
    assert not re.search(r"\b(src|href)=|url\(|@import", text)


def test_users_text_stays_text_in_the_report(awkward):
    page = awkward.to_html()
    assert page.count("</script>") == 3
    assert "<i>B" not in page and "<b>%" not in page
    assert all(html.escape(name) in readable(page) for name in HOSTILE)
    figures = json.loads(re.search(r'id="figures">(.*?)</script>', page, re.S)[1])
    drawn = json.dumps(figures)
    assert "&lt;/script&gt;&lt;b&gt;&#37;{x}" in drawn
    assert "<b>" not in drawn and "<i>" not in drawn and "<script>" not in drawn


def test_the_weights_file_is_labelled_and_runs_no_formula(awkward):
    written = weights_csv(awkward.weights, awkward.plan)
    header, *rows = csv.reader(io.StringIO(written.decode("utf-8-sig")))
    assert all("clipped at 0" in name for name in header[2:])
    assert len(rows) == 60
    assert rows[0][:2] == ["'=A()", "0"]


def test_a_terminal_gets_no_control_characters():
    a, b = (measurements(seed).rename(columns={"height": "\x1b[2Jh"}) for seed in (1, 2))
    text = str(quick(a, b + 9, names=("\x1b[31mx", "y\a")))
    assert "[2Jh" in text
    assert text.replace("\n", "").isprintable()


def test_a_columns_picture_accounts_for_every_row():
    a, b = measurements(1, 40), measurements(2, 100)
    a.loc[0, "height"], b.loc[:24, "height"] = 1e6, np.nan
    result = quick(a, b, columns=["height"])
    figure = figure_of(result, result.column_findings[0])
    steps, blanks = figure.data[:2], figure.data[2:]
    assert [sum(trace.y) / 2 for trace in steps] == pytest.approx([1, 0.75])
    assert [trace.y[0] for trace in blanks] == [0, 0.25]
    assert max(steps[0].x) < 300
    assert "far-out" in figure.layout.xaxis.title.text


def test_a_pairs_picture_shows_each_tables_trend():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 300))
    result = quick(np.column_stack([x, noise + x]), np.column_stack([x, noise - x]))
    lines = figure_of(result, result.findings[0]).data[2:]
    slopes = [np.polyfit(line.x, line.y, 1)[0] for line in lines]
    assert slopes == pytest.approx([1, -1], abs=0.2)


def test_a_column_that_alone_tells_the_tables_apart_is_named_beside_the_verdict():
    may, june = (measurements(month).assign(**{"the month": month}) for month in (5, 6))
    result = quick(may, june)
    opening, verdict = str(result).split("\n\n")[0], part("verdict", result._report())
    for text in (opening, html.unescape(verdict)):
        assert "'the month' alone tells the tables apart" in text
    assert "--exclude 'the month'" in opening
    assert "use exclude=['the month']" in html.unescape(readable(result.to_html()))
    assert "alone tells" not in str(quick(may, june, exclude=["the month"]))


def test_cautions_stand_beside_the_verdict_and_none_is_lost():
    result = quick(measurements(1), measurements(2))
    notes = ("A remark.", *(Note(f"Doubt {number}.", "caution") for number in range(5)))
    result = replace(result, remarks=notes)
    for opening in (str(result).split("\n\n")[0], part("verdict", result._report())):
        assert "Doubt 0." in opening and "2 more warnings" in opening and "remark" not in opening
    for whole in (str(result), readable(result.to_html())):
        assert [whole.count(note) for note in notes] == [1] * len(notes)


def test_a_typical_row_has_the_number_of_its_weight():
    a, b = (measurements(seed) for seed in (1, 2))
    both = pd.concat([a, b.assign(height=(b["height"] + 9).round(1))], ignore_index=True)
    _, table = quick(both[:60], both[60:])._report().sections[1].blocks[-1].blocks
    assert table.heads[:3] == ["Row", "Ratio", "height"] and table.rows
    for row, _, height, *_ in table.rows:
        assert both.loc[int(row), "height"] == float(height)


def test_the_first_screen_says_what_changed_and_by_how_much():
    a, b = measurements(1, 200), measurements(2, 200)
    b.loc[:79, "height"] += 40
    result = quick(a, b)
    rule, share_a, share_b = result.regions.iloc[0, :3]
    shares = "{1} of B, {0} of A".format(*formats.two_shares(share_a, share_b))
    amount = "+{:.1f} ({:.1f} to {:.1f})".format(
        *result.columns.iloc[0][["difference", "low", "high"]]
    )
    verdict = html.unescape(part("verdict", result._report(), True))
    for text in (verdict, " ".join(str(result).split())):
        assert f"higher in B: {amount}" in text
        assert rule not in text  # which only repeats that finding
    assert rule in readable(result.to_html()) and shares in readable(result.to_html())
    assert len(str(result).splitlines()) <= 15
    assert "typical" not in str(result) and "typical" in to_text(result._report(), details=True)
    assert "  weight " not in str(result) and "  weight " in to_text(result._report(), details=True)


def test_a_rule_says_when_its_shares_are_flattered_or_adjusted():
    a, b = measurements(1), measurements(2)
    result = quick(a, b.assign(height=b["height"] + 20))
    region = replace(
        result.found_regions[0], shares=(0.2, 0.5), crude_shares=(0.6, 0.4), flattered=True
    )
    result = replace(result, found_regions=(region,))
    for text in (" ".join(to_text(result._report(), True).split()), readable(result.to_html())):
        assert "50% of B, 20% of A, inside the groups" in text and "flatters" in text
        assert "Ignoring the groups, it is 40% of B, 60% of A" in text
    unmarked = replace(result, found_regions=(replace(region, differs=False),))
    assert "20% of A" not in str(unmarked) + readable(unmarked.to_html())


def test_the_pairs_of_one_column_share_a_card():
    rng = np.random.default_rng(0)
    a, b = (rng.normal(size=(300, 1)) + 0.3 * rng.normal(size=(300, 4)) for _ in "ab")
    rng.shuffle(b[:, 0])
    cards = quick(a, b)._report().sections[0].blocks[1].marked
    (card,) = (card for card in cards if "tied" in card.words)
    assert card.title == "x1" and card.words.startswith("less closely tied to")
    assert "rank correlation with" in card.words
