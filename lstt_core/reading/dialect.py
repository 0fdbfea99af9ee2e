"""Which separator and quotes a text file uses."""

import contextlib
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import clevercsv

from lstt_core.base.wording import quoted
from lstt_core.reading.options import BLANKS, ReadOptions
from lstt_core.reading.trace import Trace
from lstt_core.reading.values.cells import COMMENT, is_prose, is_value, shape
from lstt_core.reading.values.numbers import is_unit

_USUAL, _RARE = "\t;|,", "~^¦:"
_EXCERPT_LINES, _EXCERPT_WIDTH = 30, 300


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None

    def rows(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[list[str]]:
        if self.separator in BLANKS:
            gap = r"\s{2,}|\t" if self.separator == "aligned" else r"\t"
            mark = "\t" if self.separator == "aligned" else " "
            lines = (re.sub(gap, mark, line.strip()) for line in lines)
        else:
            mark = self.separator.replace("none", "\0")
        quote = None if self.quote == "none" else self.quote
        rules = {"quotechar": quote, "escapechar": self.escape, "skipinitialspace": True}
        return csv.reader(lines, delimiter=mark, strict=strict, **rules)  # type: ignore[arg-type]


def detect_dialect(sample: list[str], options: ReadOptions, found: Trace) -> Dialect:
    """CleverCSV finds the quotes. It knows nothing of titles or of runs of blanks."""
    lines = [line[: csv.field_size_limit() // 2] for line in sample if line.strip()]
    lines = [line for line in lines if not re.match(COMMENT, line)] or lines
    quote, separator = options.quote or '"', options.separator
    if separator is None:
        marks = [mark for mark in _USUAL if any(mark in line for line in lines)]
        marks += [*BLANKS, *(mark for mark in _RARE if all(mark in line for line in lines[-20:]))]
        # A long preamble must not outvote a short table.
        rest = [line for line in lines if not is_prose(line)]
        voters = [lines, rest] if 3 < len(rest) < len(lines) else [lines]
        fits = {mark: max(_fit(Dialect(mark, quote), some) for some in voters) for mark in marks}
        separator = max(fits, key=fits.__getitem__)
        if not fits[separator] or _is_one_column(lines, separator, options, found):
            return Dialect("none", quote)
    excerpt = "".join(line[:_EXCERPT_WIDTH].rstrip("\n") + "\n" for line in lines[:_EXCERPT_LINES])
    mark = " " if separator in BLANKS else separator
    if not options.quote and re.search(rf"(?m)(^|{re.escape(mark)})'.*'|\\[\"{mark[0]}]", excerpt):
        guess = clevercsv.Detector().detect(excerpt, delimiters=[mark])
        if guess and guess.quotechar in ("", "'", '"') and guess.escapechar in ("", "\\"):
            return Dialect(separator, guess.quotechar or quote, guess.escapechar or None)
    return Dialect(separator, quote)


def _fit(dialect: Dialect, lines: list[str]) -> float:
    """High when rows are equally wide, cells come out as values, and a header fits them."""
    rows: list[list[str]] = []
    with contextlib.suppress(csv.Error):
        rows.extend(dialect.rows(lines))
    if sum(row[-1:] == [""] and len(row) > 2 for row in rows) > len(rows) / 2:
        # A separator at the end of each row, which the header may lack.
        rows = [row[:-1] if row[-1:] == [""] else row for row in rows]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = max(widths, key=lambda width: (widths[width] - 0.9) * min(width, 10), default=0)
    if not (alike := [row[:40] for row in rows if len(row) == width > 0]):
        return 0.0
    cells = [cell.strip() for row in alike[-_EXCERPT_LINES:] for cell in row if cell]
    values, agreement = sum(map(is_value, cells)) / max(len(cells), 1), len(alike) / len(rows)
    named = values > 0 and not any(is_value(cell.strip()) for cell in alike[0])
    score = agreement + 0.3 * values + 0.2 * named
    if dialect.separator in _USUAL:
        is_table = widths.total() >= len(rows) / 2 or (len(alike) > 2 and values > 0.3)
        return is_table * (score - 0.01 * _USUAL.index(dialect.separator))
    # The others also occur inside cells, so they must do clearly better to win.
    is_table = (len(alike) > 1 or values == 1) and (values > 0.1 or (agreement == 1 and width > 2))
    is_table &= max(agreement, values) > 0.5 and (named or dialect.separator in BLANKS)
    return is_table * (score - 0.15)


def _is_one_column(lines: list[str], separator: str, options: ReadOptions, found: Trace) -> bool:
    """Whether the separator only cuts single values in two: 164,8 or 1 234 or 5 Jan 2024."""
    whole = [line.strip(" \r\n") for line in lines if shape(line.strip()) != "missing"]
    values = [line for line in whole if is_value(line)]
    start = whole.index(values[0]) if values else 0
    if len(values) < max(0.8 * (len(whole) - start), len(whole) / 3, 1):
        return False
    header, *parts = map(len, Dialect(separator).rows([whole[start - 1], *values]))
    if start and 1 < max(parts) == header:
        # A header with a name for each part, unless it reads "Weight, kg".
        name, _, last = whole[start - 1].rpartition(", ")
        if separator != "," or len(name) < 3 or not is_unit(last):
            return False
    elif len(set(parts)) > 1 or shape(values[0]) == "date":
        return True
    if separator != ",":
        return start > 0
    if not start and (parts[0] != 2 or "." in "".join(values) or options.decimal == "."):
        return False
    found.notes.append(
        f"Lines such as {quoted(values[0])} were read as one number each. "
        "If they hold separate columns, set the separator to comma."
    )
    return True
