"""What release 1.1 added: the tabular test, study designs and groups. Never regenerate it."""

import pytest

from lstt_core import compare, compare_groups, read_table
from tests.compatibility.release import STORED, assert_same_form, close, stored

TRIAL = STORED.with_name("stored-1.1") / "trial.csv"


def fields(record, part, *keys):
    return [[entry[key] for key in keys] for entry in record[part]]


@pytest.mark.parametrize("old", stored("../stored-1.1/comparisons"))
def test_a_comparisons_settings_give_its_pvalues(old):
    now = compare(read_table(TRIAL), group="arm", **old["settings"]).to_dict()
    assert_same_form(now, old)
    assert (now["pvalue"], now["statistic"]) == (old["pvalue"], close(old["statistic"]))
    assert fields(now, "columns", "name", "pvalue") == fields(old, "columns", "name", "pvalue")


@pytest.mark.parametrize("old", stored("../stored-1.1/groups"))
def test_the_settings_of_groups_give_their_pvalues(old):
    now = compare_groups(read_table(TRIAL), **old["settings"]).to_dict()
    keys = "first", "second", "pvalue", "unadjusted_pvalue", "differs"
    assert_same_form(now, old)
    assert fields(now, "comparisons", *keys) == fields(old, "comparisons", *keys)
