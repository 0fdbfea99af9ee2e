"""Study designs and groups."""

import json

import numpy as np
import pandas as pd
import pytest

import lstt_core
from lstt_core import compare, compare_groups, read_table
from tests.compatibility.internals import lstt_command
from tests.compatibility.release import (
    STORED_1_1,
    assert_choices_hold,
    assert_same_form,
    assert_same_question,
    close,
    stored,
    strict_json,
)

TRIAL = STORED_1_1 / "trial.csv"
FIXED = stored("designs", STORED_1_1)
RUN = {key: FIXED[key] for key in ("n_resamples", "rng")}
ROLES = ("paired", "cluster", "within", "time", "count")


def each(cases):
    return pytest.mark.parametrize("old", cases, ids=lambda old: f"{old['method']}-{old['design']}")


@each(FIXED["results"])
def test_a_fixed_formula_keeps_its_p(old):
    test = getattr(lstt_core, old["function"])
    result = test(FIXED["x"], FIXED["y"], **RUN, **FIXED["designs"][old["design"]])
    assert (result.pvalue, result.statistic) == (old["pvalue"], close(old["statistic"]))
    assert result.null_distribution[:5].tolist() == close(old["first_null_values"])


@each([old for old in FIXED["results"] if old["method"] == "energy"])
def test_a_table_of_those_arrays_gives_their_p(old):
    table = pd.DataFrame(FIXED["x"] + FIXED["y"], columns=["u", "v"])
    table["arm"] = np.repeat(["a", "b"], len(table) // 2)
    design = {}
    for role, labels in FIXED["designs"][old["design"]].items():
        table[role] = np.concatenate([range(len(table) // 2)] * 2 if labels is True else labels)
        design[role] = role
    result = compare(table, group="arm", method="energy", **RUN, **design)
    assert (result.pvalue, result.test.statistic) == (old["pvalue"], close(old["statistic"]))


def assert_same_design(fresh, old):
    """Where the old run named no design, a later release may read one from the table."""
    if old["design"]:
        assert fresh["design"]["parts"] == old["design"]["parts"]


@pytest.mark.parametrize("old", stored("comparisons", STORED_1_1))
def test_a_comparisons_settings_ask_the_same(old):
    fresh = strict_json(compare(read_table(TRIAL), group="arm", **old["settings"]))
    assert_same_question(fresh, old)
    assert_choices_hold(fresh, **old["settings"])
    assert_same_design(fresh, old)


@pytest.mark.parametrize("old", stored("comparisons", STORED_1_1)[1:])
def test_a_designs_flag_means_its_keyword(old):
    (role,) = old["settings"].keys() & ROLES
    flags = f"--group arm --columns x,y,drink --permutations 99 --seed 1 --json --{role}".split()
    printed = lstt_command("compare", TRIAL, *flags, *np.atleast_1d(old["settings"][role]))
    fresh = json.loads(printed.stdout)
    assert_same_question(fresh, old)
    assert_same_design(fresh, old)


def assert_same_groups(fresh, old):
    assert_same_form(fresh, old)
    for key in ("format", "format_version", "level", "groups"):
        assert fresh[key] == old[key], key
    for key in old["settings"].keys() - {"kinds"}:
        assert fresh["settings"][key] == old["settings"][key], key
    assert [(one["first"], one["second"]) for one in fresh["comparisons"]] == [
        (one["first"], one["second"]) for one in old["comparisons"]
    ]


@pytest.mark.parametrize(
    ("old", "flags"),
    list(
        zip(
            stored("groups", STORED_1_1),
            ["--group site", "--group day --every month --reference 2024-01"],
            strict=True,
        )
    ),
    ids=["sites", "months"],
)
def test_the_settings_and_flags_of_groups_ask_the_same(old, flags):
    fresh = strict_json(compare_groups(read_table(TRIAL), **old["settings"]))
    assert_same_groups(fresh, old)
    assert_choices_hold(fresh, **old["settings"])
    flags += " --columns x,y,drink --permutations 999 --seed 1 --json"
    assert_same_groups(json.loads(lstt_command("groups", TRIAL, *flags.split()).stdout), old)
