"""A comparison for a terminal."""

import shlex
import textwrap
from collections.abc import Iterator

from lstt_core.base.wording import count, printable
from lstt_core.comparison.outcome import Outcome
from lstt_core.comparison.report.story import Story
from lstt_core.comparison.report.where_words import WhereWords

WIDTH = 96
MOST_CHANGES = 5
NAME_WIDTH = 32


def to_text(result: Outcome, details: bool = False) -> str:
    """`details` adds every change, the typical rows, and what the size means."""
    story = Story(result)
    sections = [
        _whether(story),
        _which(story, details),
        _where(story.where),
        _typical(story.where) if details else [],
        ["How much", _wrapped(story.size.paragraph if details else story.size.sentences[0])],
        ["Notes", *(_wrapped(note, "  - ") for _, note in story.notes)],
    ]
    return "\n\n".join("\n".join(lines) for lines in map(list, sections) if len(lines) > 1)


def _wrapped(text: str, first: str = "  ") -> str:
    wrapper = textwrap.TextWrapper(WIDTH, first, " " * len(first), break_on_hyphens=False)
    return wrapper.fill(printable(text, len(text)))


def _argument(name: str) -> str:
    """The command reads a list of names as a line of CSV."""
    text = printable(name, len(name))
    return shlex.quote('"' + text.replace('"', '""') + '"' if "," in text else text)


def _whether(story: Story) -> Iterator[str]:
    result = story.result
    yield story.headline
    yield _wrapped(story.opening)
    if names := list(result.plan.separating):
        yield _wrapped(story.separation, "  ! ")
        # On lines of their own and unwrapped, so that they can be copied.
        flags = " ".join(f"--exclude {_argument(name)}" for name in names)
        yield f"    To compare the rest, add: {flags}"
        yield f"    or in Python: exclude={names!r}"
    designs = {str(advice.note): advice.design for advice in result.plan.advice}
    for caution in story.cautions:
        yield _wrapped(caution, "  ! ")
        if design := designs.get(caution):
            yield f"    To do so, add: {printable(design.flags, len(design.flags))}"
            yield f"    or in Python: {', '.join(f'{k}={v!r}' for k, v in design.settings.items())}"
    for label, rows in zip(story.labels, result.test.sizes, strict=True):
        yield f"  {printable(label, WIDTH)}: {count(rows, 'row')}"
    yield f"  {story.method}, {count(result.test.n_resamples, 'shuffle')}, seed {result.seed}"


def _which(story: Story, details: bool) -> Iterator[str]:
    yield f"Which ({story.column_tally} columns differ; p is adjusted for all columns and pairs)"
    shown = story.cards if details else story.changes[:MOST_CHANGES]
    titles = [printable(card.title.replace(" × ", " & "), 2 * NAME_WIDTH) for card in shown]
    width = min(max(map(len, titles), default=0), NAME_WIDTH)
    for title, card in zip(titles, shown, strict=True):
        mark = "*" if card.finding.differs else " "
        if len(title) > width:
            yield f"  {mark} {title}"
            mark, title = " ", ""
        start = f"  {mark} {title:<{width}}  p = {story.pvalue(card.finding):<6} "
        yield _wrapped(card.words, start)
    if (more := len(story.changes) - len(shown)) > 0:
        yield f"  and {more:,} more that differ, which --details and the report show"


def _where(where: WhereWords) -> Iterator[str]:
    yield "Where (p is adjusted for all rules)"
    for region in where.regions:
        line = f"{where.rule(region)}: {where.shares(region)} (p = {where.pvalue(region)})."
        yield _wrapped(" ".join([line, *where.remarks(region)]), "  * ")


def _typical(where: WhereWords) -> Iterator[str]:
    header, rows = where.typical_cells()
    if not rows:
        return
    yield f"The most typical rows (the density ratio is {' / '.join(where.names)})"
    lines = [["Table", *header], *([where.names[side], *cells] for side, cells in rows)]
    widths = [min(max(map(len, column)), 20) for column in zip(*lines, strict=True)]
    for cells in lines:
        fitted = (printable(c, w).ljust(w) for c, w in zip(cells, widths, strict=True))
        yield "  " + "  ".join(fitted).rstrip()
