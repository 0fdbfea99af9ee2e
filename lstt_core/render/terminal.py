"""A report as text."""

from collections.abc import Iterator

from lstt_core.base.wording import printable, wrapped
from lstt_core.report.model import Block, Cards, Fold, Report, Table, Text

MOST_CARDS, MOST_RULES, MOST_NOTES = 4, 1, 3
MOST_ROWS = 60
NAME_WIDTH = 32


def to_text(report: Report, details: bool = False) -> str:
    """`details` adds what other media keep one click away."""
    parts = [list(_verdict(report))]
    # Without a verdict, p-values and sizes would only pass for one.
    for section in report.sections if report.decided or details or not report.names else ():
        title = f"{section.title} ({section.brief})" if section.brief else section.title
        parts.append([title, *(line for one in section.blocks for line in _block(one, details))])
    notes = list(report.notes)
    if not details and report.names and (more := len(notes[MOST_NOTES:])) > 1:
        notes[MOST_NOTES:] = [f"And {more} more, which --details and the report show."]
    parts.append(["Notes", *(wrapped(note, "  - ") for note in notes)])
    return "\n\n".join("\n".join(lines) for lines in parts if len(lines) > 1)


def _verdict(report: Report) -> Iterator[str]:
    yield report.headline
    yield wrapped(report.opening)
    if not report.decided:
        yield from (wrapped(f"{title}: {words}", "  * ") for title, words in report.highlights)
    for doubt in filter(None, [report.basis, *report.doubts]):
        yield wrapped(doubt.text, "  " if doubt is report.basis else "  ! ")
        if doubt.cure:
            # Unwrapped, so that they can be copied.
            flags = printable(doubt.flags, len(doubt.flags))
            yield f"    To {doubt.cure}: {flags}   (in Python: {doubt.python})"
    yield wrapped("; ".join([*(f"{name}: {rows}" for name, rows in report.sides), report.about]))


def _block(block: Block, details: bool) -> Iterator[str]:
    match block:
        case Text():
            yield wrapped(block.text, "  ! " if block.is_warning else "  ")
        case Cards():
            most = MOST_CARDS if any(card.chart for card in block.cards) else MOST_RULES
            yield from _cards(block, len(block.cards) if details else most)
        case Table():
            yield from table_lines(block, len(block.rows) if details else MOST_ROWS)
        case Fold() if details or block.is_open:
            yield from [] if block.is_open else ["", wrapped(block.title)]
            yield from (line for inner in block.blocks for line in _block(inner, details))
    if details and block.caption and block.kind != "picture":
        yield wrapped(block.caption)


def _cards(block: Cards, most: int) -> Iterator[str]:
    shown = block.marked[:most] or block.leading(most)
    titles = [printable(card.title.replace(" × ", " & "), 3 * NAME_WIDTH) for card in shown]
    width = max((len(title) for title in titles if len(title) <= NAME_WIDTH), default=0)
    for title, card in zip(titles, shown, strict=True):
        start = f"  {'*' if card.differs else ' '} {title:<{width}}"
        if len(title) > width:
            yield start
            start = " " * (4 + width)
        words = f"{card.words}. {card.aside}" if card.aside else card.words
        yield wrapped(words, f"{start}  p = {card.pvalue:<6} ")
    if more := len(block.marked[most:]):
        yield f"  and {more:,} more that differ, which --details and the report show"


def table_lines(table: Table, most: int) -> Iterator[str]:
    rows = [table.heads, *table.rows[:most]]
    widths = [min(max(map(len, column)), NAME_WIDTH) for column in zip(*rows, strict=True)]
    for place, (*cells, last) in enumerate(rows, -1):
        if place in table.headings:
            yield wrapped(table.headings[place][0])
        mark = "*" if place >= 0 and table.marked and table.marked[place] else " "
        fitted = (printable(cell, w).ljust(w) for cell, w in zip(cells, widths, strict=False))
        start = f"  {mark} {'  '.join(fitted)}  "
        yield wrapped(last, start) if len(last) > NAME_WIDTH else start + printable(last)
    if more := len(table.rows) - len(rows) + 1:
        yield f"  and {more:,} more, which the JSON lists"
