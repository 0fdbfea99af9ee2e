"""The HTML report on many groups, and its verdict, which the screen shows too."""

from lstt_core.comparison.report.page import render_part
from lstt_core.groups.outcome import GroupsOutcome
from lstt_core.groups.plots import groups_figure
from lstt_core.groups.record import python_code
from lstt_core.groups.story import GroupsStory
from lstt_core.plots.offline import render


def render_verdict(story: GroupsStory) -> str:
    return render("groups/verdict.html", story=story)


def render_notes(story: GroupsStory) -> str:
    return render("groups/notes.html", story=story)


def render_report(result: GroupsOutcome, code: str | None = None) -> str:
    return render(
        "groups/report.html",
        story=GroupsStory(result),
        part=render_part,
        figure=groups_figure(result),
        code=code or python_code(result),
    )
