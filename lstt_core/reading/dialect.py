"""Which separator and quotes a text file uses."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from lstt_core.base.wording import quoted
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.trace import Trace
from lstt_core.reading.values.cells import is_unit, is_value, shape

# In order of preference. Blanks also occur inside cells, so they must do clearly better to win.
_HANDICAPS = {"\t": 0.0, ";": 0.01, "|": 0.02, ",": 0.03, "whitespace": 0.15, "aligned": 0.16}
_UNUSUAL = ":~^¦."
BLANKS = ("whitespace", "aligned")
_JUDGED_ROWS, _JUDGED_CELLS = 30, 40
COMMENT = r"^(#($|[ #!a-z]|[A-Z][a-z])|// |% )"


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None

    def reader(self, lines: Iterable[str], *, strict: bool = False) -> Any:
        delimiter = self.separator
        if delimiter == "whitespace":
            lines, delimiter = (line.replace("\t", " ").strip() for line in lines), " "
        elif delimiter == "aligned":
            lines, delimiter = (re.sub(r"\s{2,}|\t", "\t", line.strip()) for line in lines), "\t"
        return csv.reader(
            lines,
            delimiter="\0" if delimiter == "none" else delimiter,
            quotechar=None if self.quote == "none" else self.quote,
            quoting=csv.QUOTE_NONE if self.quote == "none" else csv.QUOTE_MINIMAL,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )

    def rows(self, lines: list[str]) -> Iterator[list[str]]:
        """As much of a sample as can be read."""
        try:
            for row in self.reader(lines):
                yield [cell.strip() for cell in row]
        except csv.Error:
            return


def detect_dialect(sample: list[str], options: ReadOptions, found: Trace) -> Dialect:
    """`sample` holds the file's first lines."""
    lines = [line for line in sample if line.strip()]
    lines = [line for line in lines if not re.match(COMMENT, line)] or lines
    dialect = Dialect(options.separator or _separator(lines, options, found), options.quote or '"')
    return dialect if options.quote else _with_quotes(dialect, lines)


def _separator(lines: list[str], options: ReadOptions, found: Trace) -> str:
    scores = {
        separator: score - handicap
        for separator, handicap in _HANDICAPS.items()
        if (separator in BLANKS or any(separator in line for line in lines))
        and (score := _score(Dialect(separator, options.quote or '"'), lines))
    }
    best = max(scores, key=scores.__getitem__, default="none")
    if best == "none":
        return _unusual_separator(lines)
    if best in (",", *BLANKS) and _is_one_column(lines, best, options, found):
        return "none"
    return best


def _unusual_separator(lines: list[str]) -> str:
    """One such as ~ or : counts only if it splits a header and numbers under it alike."""
    marks = [mark for mark in _UNUSUAL if all(mark in line for line in lines[:20])]
    guess = _ask_clevercsv(lines, marks) if marks else None
    return guess.separator if guess and _score(guess, lines) > 1.2 else "none"


def _ask_clevercsv(lines: list[str], separators: list[str]) -> Dialect | None:
    import clevercsv  # slow to import, and seldom needed

    guess = clevercsv.Detector().detect(_excerpt(lines), delimiters=separators)
    if guess is None or guess.delimiter not in separators:
        return None
    dialect = Dialect(guess.delimiter, guess.quotechar or '"', guess.escapechar or None)
    return dialect if dialect.quote in "\"'" and dialect.escape in (None, "\\") else None


def _excerpt(lines: list[str]) -> str:
    return "".join(line[:500].rstrip("\n") + "\n" for line in lines[:100])


def _score(dialect: Dialect, lines: list[str]) -> float:
    """High when rows are equally wide, cells come out as values, and a header fits them."""
    rows = list(dialect.rows(lines))
    if sum(row[-1:] == [""] and len(row) > 2 for row in rows) > len(rows) / 2:
        # A separator at the end of each row, which the header may lack.
        rows = [row[:-1] if row[-1:] == [""] else row for row in rows]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width = max(widths, key=lambda width: (widths[width] - 0.9) * min(width, 10))
    alike = [row[:_JUDGED_CELLS] for row in rows if len(row) == width]
    cells = [cell for row in alike[-_JUDGED_ROWS:] for cell in row if cell]
    values = sum(map(is_value, cells)) / max(len(cells), 1)
    agreement = len(alike) / len(rows)
    if dialect.separator in BLANKS:
        is_table = (len(alike) > 1 or values == 1) and (
            values > 0.1 or (agreement == 1 and width > 2)
        )
        is_table &= agreement > 0.5 or values > 0.5
    else:
        is_table = widths.total() >= len(rows) / 2 or (len(alike) > 2 and values > 0.3)
    has_header = values > 0 and not any(map(is_value, alike[0]))
    return agreement + 0.3 * values + 0.2 * has_header if is_table else 0.0


def _is_one_column(lines: list[str], separator: str, options: ReadOptions, found: Trace) -> bool:
    """Whether the separator only cuts single values in two: 164,8 or 1 234 or 5 Jan 2024."""
    whole = [line.strip() for line in lines]
    start = next((i for i, line in enumerate(whole) if is_value(line)), len(whole))
    body = [line for line in whole[start:] if shape(line) != "missing"]
    values = [line for line in body if is_value(line)]
    if len(values) < max(0.8 * len(body), len(whole) / 3, 1):
        return False
    dialect = Dialect(separator)
    widths = {len(row) for row in dialect.rows(values)}
    if start and 1 < max(widths, default=1) == len(next(dialect.rows([whole[start - 1]]), [])):
        # A header with a name for each part, unless it reads "Weight, kg".
        name, _, last = whole[start - 1].rpartition(", ")
        if separator != "," or len(name) < 3 or not is_unit(last):
            return False
    elif len(widths) > 1 or shape(values[0]) == "date":
        return True
    if separator in BLANKS:
        return bool(start)
    if not start and (widths != {2} or "." in "".join(values) or options.decimal == "."):
        return False
    found.notes.append(
        f"Lines such as {quoted(values[0])} were read as one number each. "
        "If they hold separate columns, set the separator to comma."
    )
    return True


def _with_quotes(dialect: Dialect, lines: list[str]) -> Dialect:
    """Single quotes and backslash escapes, where the sample shows signs of them."""
    mark = " " if dialect.separator in BLANKS else dialect.separator
    edge = re.escape(mark)
    signs = rf"""(?m)(^|{edge})'[^'\n]*'($|{edge})|\\["{edge}]"""
    if mark == "none" or not re.search(signs, _excerpt(lines)):
        return dialect
    guess = _ask_clevercsv(lines, [mark])
    other = replace(guess or dialect, separator=dialect.separator)
    return other if _score(other, lines) >= _score(dialect, lines) else dialect
