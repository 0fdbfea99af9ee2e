from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from lstt_core.design.collection import Collection
from lstt_core.samples.samples import as_samples
from lstt_core.stats.aggregated import rules
from lstt_core.stats.aggregated.rules import RuleSearch
from lstt_core.tables.plan import plan_columns
from lstt_core.tables.two_tables import TwoTables


def plain_strength(samples, search, rule, labels):
    inside = np.all([search.conditions[place].met(samples) for place in rule], axis=0)
    if min(inside.sum(), (~inside).sum()) < rules.MIN_RULE_ROWS:
        return 0.0
    return abs(np.corrcoef(inside, labels)[0, 1]) * np.sqrt(len(labels) - 1)


@pytest.mark.parametrize("paired_conditions", [150, 0])
def test_the_search_matches_the_plain_formula(monkeypatch, paired_conditions):
    monkeypatch.setattr(rules, "PAIRED_CONDITIONS", paired_conditions)
    monkeypatch.setattr(rules, "CHUNK_ROWS", 64)
    samples = as_samples(*np.random.default_rng(0).normal(size=(2, 80, 3)))
    search, labels = RuleSearch(samples, 0), samples.design.splits(0, range(3)).labels()
    found = search(labels)
    for split, in_x in enumerate(labels.of()):
        for best in found:
            plain = [plain_strength(samples, search, rule, in_x) for rule in best.rules[split]]
            assert best.strength[split] == pytest.approx(plain)
            assert min(plain) > 0
        if paired_conditions:
            pairs = combinations(range(search.count), 2)
            most = max(plain_strength(samples, search, pair, in_x) for pair in pairs)
            assert max(best.strength[split, 0] for best in found[:2]) == pytest.approx(most)


def test_cuts_are_round_and_a_missing_number_meets_none():
    pay = np.random.default_rng(1).uniform(0, 2000, 800).round(2)
    table = pd.DataFrame({"pay": np.where(np.arange(800) % 10, pay, np.nan)})
    samples = plan_columns(TwoTables(table[:400], table[400:])).samples()
    cuts = [one for one in RuleSearch(samples, 0).conditions if one.column == 0]
    assert {one.value for one in cuts} == {500, 1000, 1500}
    assert not any(one.met(samples)[::10].any() for one in cuts)


def test_a_subsample_is_stated_and_keeps_pairs_together(monkeypatch):
    monkeypatch.setattr(rules, "SMALLER_ROWS", 50)
    samples = as_samples(*np.random.default_rng(2).normal(size=(2, 300, 2)))
    search = RuleSearch(samples.under(Collection(300, {"paired": np.tile(np.arange(300), 2)})), 0)
    assert "100 random rows" in search.notes[0]
    assert (search.rows[:50] + 300 == search.rows[50:]).all()
