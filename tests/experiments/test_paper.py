"""The paper's experiment as it runs today, and whether the stored results still describe it."""

import numpy as np
import pandas as pd
from click.testing import CliRunner

from benchmarks.paper import ETAS, TRIALS, arguments
from lstt_core.cli.main import main
from lstt_core.experiments.paper import stored_results
from lstt_core.experiments.samplers import DIFFERENT, SAME
from lstt_core.experiments.study_file import read_study
from tests.binomial import at_least, at_most


def power(line, out):
    result = CliRunner().invoke(main, [*map(str, line), "--out", str(out)])
    assert result.exit_code == 0, result.output
    return read_study(out).table


def test_the_groups_mixed_hold_the_level_and_the_groups_apart_are_told_apart(tmp_path):
    groups = np.repeat([1, -1], [20, 30])
    x = np.random.default_rng(0).normal(groups)
    pd.DataFrame({"class": groups, "x": x}).to_csv(tmp_path / "table.csv", index=False)
    line = ["power", tmp_path / "table.csv", "--group", "class", "--eta", 0.5, "--method", "mmd"]
    line += ["--trials", 600, "--permutations", 19, "--level", 0.25]
    rejections = power(line, tmp_path / "out.csv").set_index("truth")["rejections"]
    assert at_least(600, 0.25) <= rejections[SAME] <= at_most(600, 0.25)
    assert rejections[DIFFERENT] >= at_least(600, 0.95)


def test_a_stored_point_is_still_what_the_command_gives(shared_data, tmp_path):
    eta, out = ETAS["heart"][2], tmp_path / "heart.csv"
    key = ["method", "truth"]
    now = power(arguments(shared_data / "benchmarks" / out.name, (eta,), out), out).set_index(key)
    then = stored_results()["heart"].table.query(f"eta == {eta}").set_index(key)
    now, then = now["rejections"], then["rejections"]
    for fixed_formula in ("classic", "holdout", "mmd"):
        assert now[fixed_formula].to_dict() == then[fixed_formula].to_dict()
    # The aggregated test may change, as long as it keeps its level and is no weaker than shown.
    assert now["aggregated", SAME] <= at_most(TRIALS, 0.05)
    assert now["aggregated", DIFFERENT] >= at_least(TRIALS, then["aggregated", DIFFERENT] / TRIALS)
