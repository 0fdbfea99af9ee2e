from urllib.parse import parse_qs, parse_qsl

import numpy as np
import pytest

from tests.compatibility.internals import open_screen, workbench_result
from tests.compatibility.release import FIXED_FORMULAS, STORED_1_1, close, stored

LINKS = stored("links")


@pytest.mark.parametrize(
    "case",
    LINKS["links"] + stored("designs", STORED_1_1)["links"],
    ids=lambda case: case["link"][:60],
)
def test_a_link_opens_whole_and_a_fixed_formula_gives_its_p(case):
    screen = open_screen("workbench", case["link"])
    assert not screen.warning
    keys = {"test": "classic", "seed": 1} | dict(parse_qsl(case["link"]))
    result = workbench_result(screen, int(keys["shuffles"]))
    assert (result.method, result.seed) == (keys["test"], int(keys["seed"]))
    assert list(result.design.parts) == case.get("design", [])
    if result.method in FIXED_FORMULAS:
        assert (result.pvalue, result.statistic) == (case["pvalue"], close(case["statistic"]))


@pytest.mark.parametrize(
    "link",
    [
        "column=tip&column=size&column=day&exclude=day&kind=category,size",
        "group=day&column=tip&groups=all&against=Sun",
    ],
)
def test_a_link_to_a_comparison_stays_in_the_address(link):
    link = f"data=example&example=tips&{link}&test=energy&shuffles=99&level=0.1&seed=3&v=1"
    address = open_screen("compare", link).query_params
    for key, values in parse_qs(link).items():
        assert set(np.atleast_1d(address[key])) == set(values), key


def test_an_uploads_link_holds_its_settings():
    screen = open_screen("workbench", LINKS["upload"])
    assert {59, 3} <= {field.value for field in screen.number_input}


@pytest.mark.parametrize("step", LINKS["steps"])
def test_a_step_of_the_lesson(step):
    screen = open_screen("learn", f"step={step}")
    assert not screen.warning
    assert screen.query_params["step"] in (step, [step])
