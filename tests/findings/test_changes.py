import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lstt_core.design.free import Design
from lstt_core.findings.changes import column_changes, distance
from lstt_core.phrasebook import formats
from lstt_core.phrasebook.findings import Phrases
from lstt_core.samples.variables import Variable
from lstt_core.tables.two_tables import TwoTables

BELL = stats.norm.ppf((np.arange(300) + 0.5) / 300)


def variable(a, b, levels=None):
    return Variable("x", np.concatenate([a, b]) * 1.0, len(a), levels)


def column_change(variable, names):
    changes = column_changes(variable)
    words = Phrases(names, Design(variable.m, variable.m)).changes(changes, variable)
    return SimpleNamespace(aspects=tuple(change.aspect for change in changes), words=words)


def change(a, b, levels=None):
    return column_change(variable(a, b, levels), ("old", "new"))


@pytest.mark.parametrize(
    ("other", "aspects", "words"),
    [
        (BELL + 0.5, ("location",), "higher in new (median 10.5 against 10.0)"),
        (BELL - 6, ("location",), "lower in new (median 4 against 10)"),
        (BELL * 2, ("spread",), "more spread out in new (SD 2 against 1)"),
        (BELL / 2 + 1, ("location", "spread"), "; less spread out in new (SD 0.5 against 1.0)"),
        (np.sign(BELL) * 0.8 + BELL / 9, ("shape",), "another shape in new: "),
    ],
)
def test_a_number_is_described_by_what_happened_to_it(other, aspects, words):
    found = change(BELL + 10, other + 10)
    assert found.aspects == aspects
    assert words in found.words


def test_ratings_are_described_by_their_mean():
    found = change(np.repeat([2, 3, 4], [40, 50, 10]), np.repeat([2, 3, 4], [10, 50, 40]))
    assert found.words == "higher in new (mean 3.3 against 2.7)"


def test_a_yes_no_column_is_described_by_its_yes():
    found = change(np.repeat([0, 1], [80, 20]), np.repeat([0, 1], [50, 50]), ("no", "yes"))
    assert (found.aspects, found.words) == (("share",), "more common in new (x: 50% against 20%)")


def test_a_zero_one_column_is_called_by_its_name():
    married = Variable("married", np.repeat([0.0, 1, 0, 1], [49, 51, 81, 19]), 100, ("0", "1"))
    words = column_change(married, ("treat = 0", "treat = 1")).words
    assert words == "less common in treat = 1 (married: 19% against 51%)"


def test_a_pile_of_zeros_is_named_as_such():
    earnings = np.exp(BELL + 8)
    old, new = (np.r_[np.zeros(zeros), np.resize(earnings[::3], 100 - zeros)] for zeros in (27, 71))
    assert "0 in 71% against 27%" in change(old, new).words


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(
    "values", [BELL, BELL[::6], np.round(BELL)], ids=["many", "few", "ratings"]
)
def test_one_stray_code_does_not_hide_a_shift(values, side):
    both = [values + 10, values + 11]
    both[side][0] = -999
    found = change(*both)
    assert found.aspects == ("location",) and ("but the mean is lower" in found.words) == side
    assert re.match("(the median is )?higher in new|more often above 10 in new", found.words)


def test_durations_have_their_unit():
    laps = Variable("lap", np.r_[BELL * 20 + 300, BELL * 20 + 360], len(BELL), unit="s")
    assert column_change(laps, ("A", "B")).words == "1 min longer in B (median 6 min against 5 min)"
    assert formats.two_durations(40, 55.5) == ("40.0 s", "55.5 s")


def test_correlations_show_their_change():
    assert formats.two_correlations(0.9991, 0.9912) == ("0.999", "0.991")
    assert formats.two_correlations(0.53, -0.58) == ("0.53", "-0.58")


def test_the_gap_is_the_usual_distance_of_each_kind():
    assert distance(variable(BELL, 2 * BELL[::2])) == pytest.approx(
        stats.ks_2samp(BELL, 2 * BELL[::2], method="asymp").statistic
    )
    assert distance(variable([0, 0, 1, 2], [0, 1, np.nan, np.nan], tuple("abc"))) == 0.5


def test_figures_that_differ_never_read_alike():
    assert formats.two_numbers(1e9 + 1, 1e9 + 4) == ("1,000,000,001", "1,000,000,004")
    assert formats.two_numbers(2e-9, 3e-9) == ("2e-09", "3e-09")
    assert formats.two_shares(0.501, 0.504) == ("50.1%", "50.4%")
    assert (formats.share(0.9996), formats.share(0.0004)) == ("99.96%", "0.04%")


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (("2007", "2009"), ("2007", "2009")),
        (("0", "1"), ("arm = 0", "arm = 1")),
        (("Adelie (Pygoscelis adeliae)", "Gentoo (Pygoscelis papua)"), ("Adelie", "Gentoo")),
        (("a very long name for the first", "b"), ("A", "B")),
    ],
)
def test_tables_get_names_that_fit_a_sentence(names, short):
    frame = pd.DataFrame({"x": [1, 2]})
    assert formats.short_names(TwoTables(frame, frame, names, group="arm")) == short
