"""What a seed deals, what is said of each case, and the teacher's command."""

from collections import Counter
from urllib.parse import parse_qs

import numpy as np
import pytest
from click.testing import CliRunner

from lstt_core.base.errors import InputError
from lstt_core.cli.main import main
from lstt_core.lesson import practice
from lstt_core.lesson.practice import CLEAR, PAIRS, TESTS, TINY, Mystery, deal
from lstt_core.lesson.simulations import LEVEL
from lstt_core.workbench.link import read_link
from tests.binomial import at_most


def test_every_seed_deals_equal_pairs_tiny_differences_and_clear_ones():
    deals = [deal(str(seed)) for seed in range(40)]
    for pairs in deals:
        kinds = Counter(pair.case.kind for pair in pairs)
        assert len(pairs) == PAIRS
        assert kinds["equal"] in (2, 3)
        assert kinds["tiny"] in (1, 2)
        assert all((pair.case.effect == 0) == (pair.case.kind == "equal") for pair in pairs)
    # Neither a neighbour's answers nor the pairs so far tell the next truth.
    assert len({tuple(pair.case for pair in pairs) for pairs in deals}) == len(deals)
    assert all(len({pairs[place].case.kind for pairs in deals}) == 3 for place in range(PAIRS))


def test_a_seed_deals_the_pairs_that_its_stored_answers_belong_to():
    dealt = [(pair.case.scenario, pair.case.effect, pair.seed) for pair in deal("s1234567")]
    assert (practice.VERSION, practice.ROWS, practice.SHUFFLES) == (1, 80, 199)
    assert dealt == [
        ("scale", 0.6, 399965214),
        ("none", 0.0, 3644797048),
        ("correlation", 0.85, 1522680594),
        ("banana", 0.0, 1064673244),
        ("shift", 0.1, 571942678),
        ("shift", 0.6, 532692979),
        ("shift", 0.0, 851729993),
        ("banana", 0.7, 488484349),
    ]


def test_a_seed_is_the_same_however_it_is_typed():
    assert deal(" S 1234567\n") == deal("ｓ１２３４５６７") == deal("s1234567") != deal("s1234568")


@pytest.mark.parametrize("text", ["", "  ", "x" * 61, "a\x1b[2J", "\ud800"])
def test_a_seed_that_cannot_be_one_is_refused(text):
    with pytest.raises(InputError, match="student number"):
        deal(text)


def found(case, test, trials):
    return sum(Mystery(case, seed).run(test).rejects(LEVEL, 19) for seed in range(trials))


@pytest.mark.parametrize("case", TINY, ids=lambda case: case.scenario)
def test_every_test_usually_misses_a_tiny_difference(case):
    assert all(20 - found(case, test, 20) > at_most(20, 0.3) for test in TESTS)


@pytest.mark.parametrize("case", CLEAR, ids=lambda case: case.scenario)
def test_the_advice_on_a_clear_difference_is_true(case):
    if case.scenario == "shift":
        assert found(case, "means", 20) > at_most(20, 0.5)
    else:
        assert found(case, "classic", 10) > at_most(10, 0.2)
    blind = {"scale": ["means"], "ring": ["means"], "correlation": ["means", "ks"]}
    assert all(found(case, test, 60) <= at_most(60, LEVEL) for test in blind.get(case.scenario, []))


@pytest.mark.parametrize("test", TESTS)
def test_each_link_names_the_rows_the_shuffles_and_the_test(test):
    for pair in deal("s1234567"):
        view, notes = read_link(parse_qs(pair.link(test)))
        tables, settings, display = view.source.tables(), view.settings, view.display
        assert not notes
        np.testing.assert_array_equal(np.vstack([tables.a, tables.b]), pair.samples.pooled)
        assert (settings.seed, settings.shuffles) == (pair.seed, practice.SHUFFLES)
        assert (display.beside if display.tab == "beside" else settings.method) == test


def test_the_teacher_sees_each_truth_and_the_p_of_each_test(monkeypatch):
    monkeypatch.setattr("lstt_core.cli.practice.SHUFFLES", 9)
    title, heads, *rows = CliRunner().invoke(main, ["practice", "S1234567"]).output.splitlines()
    assert (title, heads.split()[1:-1]) == ("Seed s1234567", list(TESTS))
    for row, pair in zip(rows, deal("s1234567"), strict=True):
        assert row.endswith(pair.case.truth)
        assert (row.split()[4] == "same:") == (pair.case.effect == 0)
        assert float(row.split()[1]) == pair.run("means").result(9).pvalue
    refused = CliRunner().invoke(main, ["practice", "1", " "])
    assert (refused.exit_code, refused.stdout) == (2, "")
