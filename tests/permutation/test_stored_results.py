"""Results as release 1.0 wrote them. The file must never be regenerated."""

import json
from pathlib import Path

import pytest

from tests.compatibility.release import FIXED_FORMULAS, assert_same_form, strict_json
from tests.stats.test_contract import TESTS

STORED = json.loads(Path(__file__).with_name("results-v1.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("stored", STORED["results"], ids=lambda stored: stored["method"])
def test_a_version_1_result_has_its_form_and_a_fixed_formula_its_values(stored):
    options = {"rng": stored["seed"], "n_resamples": stored["n_resamples"], **stored["settings"]}
    fresh = strict_json(TESTS[stored["method"]](STORED["x"], STORED["y"], **options))
    assert_same_form(fresh, stored)
    if stored["method"] in FIXED_FORMULAS:
        assert fresh["pvalue"] == stored["pvalue"]
        assert fresh["null_distribution"] == pytest.approx(stored["null_distribution"], abs=1e-4)
