"""Links that a release wrote, in a real browser. test_deep_links.py opens its addresses."""

import pytest

from tests.browser.workbench import Workbench
from tests.compatibility.release import stored


@pytest.mark.parametrize("position", [0, -4, -1])
def test_a_link_shows_its_p(visit, position):
    case = stored("links")["links"][position]
    assert Workbench(visit(f"/?{case['link']}")).finish() == case["pvalue"]
