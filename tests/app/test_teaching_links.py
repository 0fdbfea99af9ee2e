"""Every link in docs/teaching.md must open cleanly, and give the p that is printed after it."""

import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from pages.ui.lesson.outline import CARDS, find_card

PAGE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
LINK = r"\]\((http://127\.0\.0\.1:8501/[^)]*)\)"
LINKS = list(dict.fromkeys(re.findall(LINK, PAGE)))
PRINTED = dict(re.findall(LINK + r"[^\[\n]*\bp = (\d\.\d+)", PAGE))


def test_the_page_is_read_whole():
    assert len(re.findall(LINK, PAGE)) == PAGE.count("](http")
    assert len(PRINTED) == len(re.findall(r"\bp = \d", PAGE)) > 0
    assert [card.key for card in CARDS if f"`{card.key}`" not in PAGE] == []


@pytest.mark.parametrize("link", LINKS)
def test_a_link_opens_cleanly_with_its_p(open_screen, link):
    address = urlsplit(link)
    query = parse_qs(address.query)
    screen = open_screen(address.path.strip("/") or "workbench", query=query)
    assert not screen.warning
    assert not screen.error
    if "step" in query:
        assert screen.header[0].value == find_card(query["step"][0]).title
    if link in PRINTED:
        live = screen.session_state["remembered"]["workbench"][1]
        assert live.run.result(int(query["shuffles"][0])).pvalue == float(PRINTED[link])
