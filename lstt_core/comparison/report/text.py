"""A comparison for a terminal."""

import shlex
import textwrap
from collections.abc import Iterator

from lstt_core.base.wording import count, printable
from lstt_core.comparison.outcome import Outcome
from lstt_core.comparison.report.story import Story

WIDTH = 96
MOST_FINDINGS = 20
NAME_WIDTH = 32


def to_text(result: Outcome) -> str:
    story = Story(result)
    sections = [
        _whether(story),
        _which(story),
        _where(story),
        ["How much", _wrapped(story.size.paragraph)],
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
    yield _wrapped(" ".join(story.summary))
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


def _which(story: Story) -> Iterator[str]:
    yield f"Which ({story.column_tally} columns differ; p is adjusted for all columns and pairs)"
    shown = story.pictured(MOST_FINDINGS)
    titles = [printable(" & ".join(f.names), NAME_WIDTH * len(f.names)) for f in shown]
    width = min(max(map(len, titles)), NAME_WIDTH)
    for title, finding in zip(titles, shown, strict=True):
        mark = "*" if finding.differs else " "
        if len(title) > width:
            yield f"  {mark} {title}"
            mark, title = " ", ""
        start = f"  {mark} {title:<{width}}  p = {story.pvalue(finding):<6} "
        yield _wrapped(finding.change.words, start)
    if (more := len(story.flagged) - len(shown)) > 0:
        yield f"  and {more:,} more that differ, which the JSON lists"


def _where(story: Story) -> Iterator[str]:
    header, rows = story.typical_cells()
    if not rows:
        return
    yield f"Where (each table's most typical rows; the density ratio is {' / '.join(story.names)})"
    lines = [["Table", *header], *([story.names[side], *cells] for side, cells in rows)]
    widths = [min(max(map(len, column)), 20) for column in zip(*lines, strict=True)]
    for cells in lines:
        fitted = (printable(c, w).ljust(w) for c, w in zip(cells, widths, strict=True))
        yield "  " + "  ".join(fitted).rstrip()
