"""How a text file is written: its encoding, its separator and its quotes."""

import codecs
import contextlib
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import chardet

from lstt_core.base.errors import InputError
from lstt_core.base.wording import quoted
from lstt_core.reading.options import BLANKS, ReadOptions, Trace
from lstt_core.reading.values.cells import COMMENT, is_prose, is_value, shape
from lstt_core.reading.values.numbers import is_unit

# Left to choose among all that it knows, chardet takes a short Western file for Hebrew.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "mac_roman", "cp850", "cp1251", "cp1253", "cp1254"),
    *("cp932", "gb18030", "cp949", "big5hkscs"),
)
_NOT_TEXT = (
    "The file is not text in a known encoding, nor a table of a known format. Save it as CSV."
)
_USUAL, _RARE = "\t;|,", "~^¦:"
_TYPED_ROWS = 30  # the last rows, whose cells are looked at for values


def to_utf8(data: bytes, given: str | None, found: Trace) -> bytes:
    seven_bit = data.isascii()  # then the end has nothing to add to the beginning
    size = 4096 if seven_bit else len(data)
    guess = given or chardet.detect(data, max_bytes=size, include_encodings=_ENCODINGS)["encoding"]
    try:
        encoding = (
            codecs.lookup(guess or "utf-8").name.replace("ascii", "utf-8").replace("mac-", "mac_")
        )
        if not (seven_bit and encoding == "utf-8"):
            data = data.decode(encoding).replace("\ufeff", "").encode(errors="replace")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        invalid = f"Line {line:,} is not valid {guess}. Set another encoding."
        raise InputError(invalid if guess else _NOT_TEXT) from None
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{given!r} is not a known encoding. Try utf-8 or cp1252.") from None
    found.options["encoding"] = encoding = given or encoding.removesuffix("-sig")
    if not given and not encoding.startswith("utf"):
        found.notes.append(
            f"The file is not UTF-8, and was read as {encoding}. "
            "If letters look wrong, set the encoding."
        )
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Old programs end a file with Ctrl-Z, and loggers pad it with zeros.
    data = data.rstrip(b"\x1a\0")
    if (zero := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, zero) + 1
        raise InputError(f"Line {line:,} holds a NUL byte: the file is damaged, or is not text.")
    return data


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
    """From a file's first lines, among which may be titles and comments."""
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
    return Dialect(separator, quote) if options.quote else _quoting(lines, separator)


def _quoting(lines: list[str], separator: str) -> Dialect:
    """Of the quotes and escapes that the lines show signs of, those that leave most rows whole."""
    mark = r"\s" if separator in BLANKS else re.escape(separator)

    def enclosed(quote: str) -> int:
        cell = rf"(?:^|{mark}) ?{quote}(?:[^{quote}\\]|\\.|{quote}{quote})*+{quote}(?={mark}|$)"
        return sum(len(re.findall(cell, line)) for line in lines)

    # In order of preference. A backslash is text, as in a path, unless it stands before a quote.
    ways = []
    for quote in ("'", '"') if enclosed("'") > enclosed('"') else ('"',):
        escapes = ("\\", None) if any(f"\\{quote}" in line for line in lines) else (None, "\\")
        ways += [Dialect(separator, quote, escape) for escape in escapes]
    return max(ways, key=lambda way: _whole_rows(way, lines))


def _whole_rows(dialect: Dialect, lines: list[str]) -> int:
    """How many rows have the usual width, up to the first with a misplaced quote."""
    widths: Counter[int] = Counter()
    with contextlib.suppress(csv.Error):
        widths.update(map(len, dialect.rows(lines, strict=True)))
    return max(widths.values(), default=0)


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
    cells = [cell.strip() for row in alike[-_TYPED_ROWS:] for cell in row if cell]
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
