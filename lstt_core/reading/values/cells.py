"""What the text of one cell looks like: blank, missing, a number, a date, yes or no, or text."""

import functools
import re
from collections.abc import Sequence
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from lstt_core.base.arrays import BoolArray
from lstt_core.reading.values.dates import DATE, TIME
from lstt_core.reading.values.numbers import parse_numbers, undress
from lstt_core.reading.values.strings import Strings, mask, matches, sample

Shape = Literal["blank", "missing", "number", "quantity", "date", "yes/no", "text"]

# Missing wherever they stand. Case counts: "Na" is sodium and "Nan" a name.
MISSING = (
    *("NA", "N/A", "n/a", "N/a", "n.a.", "N.A.", "NaN", "nan", "NAN", "NaT", "<NA>"),
    *("NULL", "null", "Null", "(null)", "\\N", "?", ".", '""'),
    *("#N/A", "#NA", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#NV", "#WERT!"),
)
# Missing among numbers and dates, in any case. Among words, "none" and "-" can be real answers.
NO_VALUE = (
    r"(?i)^([-–—−.…*?_/#]+|:( ?[a-z]{1,3})?|-?nan|n[./]?a\.?|none|null|nil|missing|unknown|"
    r"\(?blank\)?|k\.\s?a\."
    r"|not available|no data|[$€£]\s*-)$"
)
COMMENT = r"^(#($|[ #!a-z]|[A-Z][a-z])|//($| )|% )"
YES = frozenset({"yes", "y", "true", "t", "ja", "oui", "si", "sí", "wahr", "vrai"})
NO = frozenset({"no", "n", "false", "f", "nein", "non", "falsch", "faux"})

_bound = re.compile(r"[<>≤≥~≈]=?\s*[-\d.]").match
_no_value = re.compile(NO_VALUE).match
_date = re.compile(f"(?i)^(?:{DATE}(?:[T ,]+{TIME})?|{TIME})$").match


def shape(cell: str) -> Shape:
    return _shape(cell) if len(cell) <= 64 else "text"


@functools.lru_cache(maxsize=4096)
def _shape(cell: str) -> Shape:
    if not cell:
        return "blank"
    if cell in MISSING or _no_value(cell):
        return "missing"
    if _date(cell):
        return "date"
    if number := undress(cell):
        # "24h" is a value among its like, and a heading above plain numbers.
        return "quantity" if number.unit else "number"
    return "yes/no" if cell.casefold() in ("yes", "no", "true", "false") else "text"


def is_value(cell: str) -> bool:
    return shape(cell) in ("number", "quantity", "date")


def is_prose(line: str) -> bool:
    """Whether it reads as a sentence: several words with blanks between them, and little else."""
    words = [word.strip(",.:;()'\"\n") for word in line[:500].split(" ")]
    return len(words) > 5 and 4 * sum(map(str.isalpha, words)) > 3 * len(words)


def missing_marks(cells: Strings) -> BoolArray:
    """The cells that spell "missing" in a column of any type."""
    probe = pc.unique(sample(cells))
    # Among codes such as DE and EMEA, NA is Namibia or North America.
    codes = len(probe) > 2 and matches(probe, "^([A-Z]{2}|EMEA|APAC|LATAM)$").all()
    spellings = [text for text in MISSING if not (codes and text == "NA")]
    return mask(pc.is_in(cells, pa.array(spellings)))


def missing_numbers(spellings: Sequence[str], decimal: str) -> list[float]:
    """Those of the user's spellings of a missing value that are numbers, under either mark."""
    numbers = parse_numbers(pa.array(spellings, pa.string()))
    return numbers.values(decimal)[numbers.valid].tolist() if numbers else []


def is_bound(cell: str) -> bool:
    """Such as "<0.5": no number, but a sign that the column holds numbers."""
    return _bound(cell) is not None
