"""Change over time: a click on a cell draws its column, and one more opens its two periods."""

from functools import partial

import streamlit as st

from lstt_core.findings.groups import GroupsOutcome
from lstt_core.findings.shifts import Change, Track
from lstt_core.phrasebook import periods as say
from lstt_core.render.html import part
from lstt_core.report.model import Cards, Picture, Report
from lstt_core.report.periods import BAND, cell_report, cells, course_chart
from pages.ui.common.state import remember
from pages.ui.common.text import plain
from pages.ui.compare import screen

COURSE_PIXELS, MOST_CARDS = 300, 9


class Choice:
    """Buttons hold on to this, so it holds no table."""

    def __init__(self) -> None:
        self.cell: int | None = None
        self.is_open = False

    def open(self, is_open: bool) -> None:
        self.is_open = is_open


def controls(result: GroupsOutcome) -> screen.Controls:
    return {
        ("picture", "changes"): partial(_changes, result),
        ("cards", "courses"): _stories,
        ("table", "comparisons"): lambda table: st.html(part("table", table)),
    }


def show_opened(result: GroupsOutcome) -> bool:
    """The two periods of the chosen cell, if they were opened."""
    if not (choice := _choice(result)).is_open:
        return False
    report = remember(
        "periods-cell", (result, choice.cell), partial(cell_report, *_cell(result), result)
    )
    back = f"Back to all {result.plan.every}s"
    st.button(
        back, icon=":material/arrow_back:", type="tertiary", on_click=choice.open, args=(False,)
    )
    st.html(part("verdict", report))
    screen.body(report, {("cards", ""): partial(_columns, report)})
    return True


def _columns(report: Report, shown: Cards) -> None:
    screen.cards(shown.leading(MOST_CARDS), report, "periods", lambda *_: None)


def _choice(result: GroupsOutcome) -> Choice:
    return remember("periods-choice", result, Choice)


def _cell(result: GroupsOutcome) -> tuple[Track, Change]:
    """Until one is clicked, the clearest change of the leading column."""
    every, chosen = cells(result), _choice(result).cell
    if chosen is not None:
        return every[chosen]
    own = (cell for cell in every if cell[0] is result.tracks[0])
    return min(own, key=lambda cell: (cell[1].pvalue, -abs(cell[1].shift.score)))


def _changes(result: GroupsOutcome, picture: Picture) -> None:
    choice = _choice(result)

    def choose() -> None:
        for point in st.session_state[picture.key].selection.points[:1]:
            choice.cell = point.get("customdata", choice.cell)

    hint = "Click a cell to see its column over time."
    screen.picture(picture, hint, on_select=choose, selection_mode="points")
    track, change = _cell(result)
    title = f"{say.title(track.measure)} over time"
    with st.container(border=True, key="periods-cell"):
        words = say.cell_headline(change, track, result), say.cell_verdict(change, track, result)
        st.html(part("heading", title, ". ".join(words)))
        chart = partial(course_chart, track, result, COURSE_PIXELS, change.pair[1])
        screen.picture(Picture(title, chart, key="course", caption=BAND))
        first, second = (say.period(name, result.plan) for name in change.pair)
        if st.button(plain(f"Open {first} and {second} as two tables"), icon=":material/table:"):
            choice.open(True)
            st.rerun()


def _stories(shown: Cards) -> None:
    """The verdict has told the first."""
    if len(shown.cards) > 1:
        lines = (f"- {plain(card.sentence)}. {plain(card.aside)}" for card in shown.cards[1:])
        st.markdown("\n".join(["**Also changed**", *lines]))
