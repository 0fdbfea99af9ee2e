"""Numbers as people write them: either decimal mark, thousands marks, money, percent, units."""

import contextlib
import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lstt_core.base.arrays import FloatArray
from lstt_core.reading.values.readings import Readings
from lstt_core.reading.values.strings import Strings, floats, holds, mask, matches, sample

_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
_BLANKS = " \u00a0\u202f\u2009"
_CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|kr\.?|zł|Kč"
_HARMLESS = re.compile(f"%|{_CURRENCY}").fullmatch
_UNIT = r"%|°[CF]?|[a-zA-Zµμ]{1,5}[²³]?(?:/[a-zA-Z]{1,3}[²³2]?)?"
is_unit = re.compile(
    r"[(\[{].*[)\]}]|[%‰°$€£].?|[kcmµμnd]?[gmlLsVAWNJ][²³23]?|(\w{1,5}/\w{1,5})"
    r"|h|min|sec|K|Hz|[khM]?Pa|bar|ppm|mmHg|lbs?|oz|in|ft|years?|days?|deg ?[CF]?|USD|EUR"
).fullmatch
# After a number, a footnote's mark or a few letters say how it was obtained, and not how large it
# is, unless the letters multiply it.
_MARK = r"[*#†‡§!?¹²³⁰⁴-⁹ᵃ-ᶻʰ-ʸ⁽⁾]{1,4}|\([a-zA-Z]{1,3}\)|\[\w{1,3}\]"
_POWERS = {
    letters: power
    for power, spellings in {3: "k tsd", 6: "m mn mio mln mil", 9: "b bn bln", 12: "t tn"}.items()
    for letters in spellings.split()
}
_is_flag = re.compile("(?!([kKmMBGT]|st|nd|rd|th)$)([a-z]{1,3}|[A-Z])").fullmatch
# East Asian keyboards type full-width digits, and web pages hide direction marks among them.
_ASCII = str.maketrans(
    f"０１２３４５６７８９．，－＋％−–’{_BLANKS}", "0123456789.,-+%--'    ", "\u200b\u200e\u200f"
)
_BARE = rf"^[-+]?[0-9.,]*[0-9]\.?{_EXPONENT}$"
_DRESSED = re.compile(
    rf"'?(?P<open>\(?[-+]?) *(?P<before>{_CURRENCY}|) *(?P<inner>\(?[-+]?)"
    r"(?P<digits>[0-9]{1,3}(?:[ '][0-9]{3})+(?:[.,][0-9]+)?|[0-9.,]*[0-9]\.?)"
    r"(?:[eEdD](?P<exponent>[-+]?[0-9]{1,3}))?(?P<minus>-?)"
    rf"(?P<gap> *)(?P<after>{_CURRENCY}|{_UNIT}|)(?P<close>\)?) *(?P<mark>{_MARK}|)"
).fullmatch


def _written_with(decimal: str, thousands: str) -> str:
    # Groups of two are Indian: 12,34,567.
    three, two = (f"(?:[{thousands}][0-9]{{{digits}}})" for digits in (3, 2))
    grouped = f"[1-9][0-9]{{0,2}}(?:{three}+|{two}+{three})"
    return rf"^[-+]?(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+){_EXPONENT}$"


_OTHER = {".": ",", ",": "."}
_VALID = {decimal: _written_with(decimal, thousands) for decimal, thousands in _OTHER.items()}
_is_valid = re.compile("|".join(_VALID.values())).match
_is_infinite = re.compile("(?i)[-+]?inf(inity)?").fullmatch
# Postcodes and account numbers: a leading zero, or more digits than a float holds.
_CODE = r"^(0[0-9]{2,}|[0-9]{17,})$"


class Undressed(NamedTuple):
    text: str  # sign, digits and exponent, still with the cell's points and commas
    symbol: str = ""
    unit: bool = False  # the symbol is not money, percent or a flag
    flag: bool = False  # the symbol may be a flag
    mark: str = ""  # of a footnote
    multiplied: "Undressed | None" = None  # the same, if its letters stand for a power of ten
    is_amount: bool = False  # they do: 1.5M or $2m, but not 300 K, seat 12B or 6M of age


def undress(cell: str) -> Undressed | None:
    """None if the cell is no number."""
    found = _DRESSED(cell.translate(_ASCII)) if len(cell) <= 64 else None
    if found is None:
        return Undressed(cell[0].strip("iI") + "1e999") if _is_infinite(cell) else None
    # Accountants write a loss as (12) or 12-. One sign at most, and brackets in pairs.
    signs = "".join(found.group("open", "inner", "minus", "close"))
    digits = found["digits"].replace(" ", "").replace("'", "")
    if signs not in ("", "+", "-", "()") or not _is_valid(digits):
        return None
    symbol = found["before"] + found["after"]
    # Moving the exponent gives 12.3% the very same float as 0.123, which dividing would not.
    power = int(found["exponent"] or 0) - 2 * (symbol == "%")
    text = f"{'-' if signs.strip('+') else ''}{digits}e"
    money, letters = found.group("before", "after")
    multiplied, is_amount = None, False
    if letters.lower() in _POWERS and (money or letters not in "mbtT"):
        multiplied = Undressed(f"{text}{power + _POWERS[letters.lower()]}", money)
        attached = not found["gap"] and (letters == "K" or not digits.isdigit())
        is_amount = bool(money or attached or not letters.isupper())
    # 12a is a label, and 12 a and 12.5a are numbers.
    flag = bool(_is_flag(symbol) and not multiplied and (found["gap"] or not digits.isdigit()))
    unit = bool(symbol and not _HARMLESS(symbol) and (is_unit(symbol) or not flag))
    return Undressed(f"{text}{power}", symbol, unit, flag, found["mark"], multiplied, is_amount)


def plain_numbers(cells: Strings, probe: Strings, decimal: str = ".") -> np.ndarray | None:
    """The quick way, for a column whose cells all have this decimal mark beyond doubt, or none."""
    doubt = matches(probe, _VALID[_OTHER[decimal]]).all() and holds(cells, decimal)
    if doubt or _are_codes(probe) or not matches(probe, _BARE).all():
        return None
    if decimal == ",":
        if holds(cells, "."):
            return None
        cells = pc.replace_substring(cells, ",", ".")
    # Arrow would take 0x1F for a whole number.
    whole = not (cells.null_count or holds(probe, decimal) or any(holds(cells, x) for x in "xX"))
    for dtype in (np.int64, np.float64) if whole else (np.float64,):
        with contextlib.suppress(pa.ArrowInvalid):
            return floats(cells, dtype)
    return None


def parse_numbers(cells: Strings) -> Readings | None:
    """None for a column of codes, and for one in which no sampled cell is a number."""
    probe = sample(cells)
    if _are_codes(probe) or not any(map(undress, probe.to_pylist())):
        return None
    dressed = ~matches(cells, _BARE) & mask(cells.is_valid())
    readings = {mark: _read(cells, mark) for mark in _OTHER}
    codes, texts = pd.factorize(cells.filter(dressed).to_pandas())
    parts = [undress(text) for text in texts]
    lettered = [part for part in parts if part and part.unit]
    if multiplied := all(p.multiplied for p in lettered) and any(p.is_amount for p in lettered):
        parts = [part and (part.multiplied or part) for part in parts]
    lacking = int(np.count_nonzero(np.nan_to_num(Readings(readings).values("."))))
    lacking += int(np.array([bool(part and not part.symbol) for part in parts], bool)[codes].sum())
    # A unit must stand on every number: 5 g among plain numbers is not 5, and neither is 5 lb among
    # kilograms. Such cells stay text, and are counted.
    numbers = [part for part in parts if part]
    flagged = lacking and any(part.flag and not part.unit for part in numbers)
    flags = {n.symbol for n in numbers if flagged and n.flag and (not n.unit or len(n.symbol) == 1)}
    symbols = {part.symbol for part in numbers} - {"", *flags}
    symbols = set(filter(_HARMLESS, symbols)) or (set() if lacking else symbols)
    symbol = symbols.pop() if len(symbols) == 1 else ""
    digits = [part.text if part and part.symbol in {"", symbol, *flags} else None for part in parts]
    for mark, reading in readings.items():
        reading[dressed] = _read(pa.array(digits, pa.string()), mark)[codes]
    flags |= {part.mark for part in numbers if part.mark}
    return Readings(readings, symbol, lacking if symbol else 0, tuple(sorted(flags)), multiplied)


def _are_codes(probe: Strings) -> bool:
    return bool(matches(probe, _CODE).any() and not matches(probe, r"^[-+]?[0-9]*[.,][0-9]").any())


def _read(cells: Strings, decimal: str) -> FloatArray:
    valid = matches(cells, _VALID[decimal])
    text = pc.replace_substring(cells.filter(valid), _OTHER[decimal], "")
    values = np.full(len(cells), np.nan)
    values[valid] = floats(pc.replace_substring(text, ",", "."))
    return values
