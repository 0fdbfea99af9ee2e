from urllib.parse import parse_qs

import pytest

from tests.compatibility.internals import open_screen, workbench_result
from tests.compatibility.release import close, stored

LINKS = stored("links")


@pytest.mark.parametrize("case", LINKS["links"], ids=lambda case: case["link"][:50])
def test_a_link_opens_whole_and_gives_its_p(case):
    screen = open_screen("workbench", case["link"])
    assert not screen.warning
    result = workbench_result(screen, int(parse_qs(case["link"])["shuffles"][0]))
    assert (result.pvalue, result.statistic) == (case["pvalue"], close(case["statistic"]))


def test_an_uploads_link_holds_its_settings():
    screen = open_screen("workbench", LINKS["upload"])
    assert {59, 3} <= {field.value for field in screen.number_input}


@pytest.mark.parametrize("step", LINKS["steps"])
def test_a_step_of_the_lesson(step):
    screen = open_screen("learn", f"step={step}")
    assert not screen.warning
    assert screen.query_params["step"] in (step, [step])
