"""Numbers as people write them: either decimal mark, thousands marks, money, percent, units."""

import contextlib
import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstt_core.base.arrays import BoolArray, FloatArray
from lstt_core.reading.values.strings import (
    Strings,
    blank_out,
    floats,
    holds,
    integers,
    mask,
    matches,
    sample,
)

_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
_BLANKS = " \u00a0\u202f\u2009"
_SIGN = "[-+−–]?"
_CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|kr\.?|zł|Kč"
_HARMLESS = f"%|{_CURRENCY}"
_UNIT = r"%|°[CF]?|[a-zA-Zµμ]{1,5}[²³]?(?:/[a-zA-Z]{1,3}[²³2]?)?"
# East Asian keyboards type full-width digits, and web pages hide direction marks among them.
_ASCII = str.maketrans("０１２３４５６７８９．，－＋％", "0123456789.,-+%", "\u200b\u200e\u200f")
_NOT_ASCII = f"[{''.join(map(chr, _ASCII))}]"
_BARE = rf"^[-+]?[0-9.,]*[0-9]\.?{_EXPONENT}$"
# Both Python and Arrow run this one.
_DRESSED = (
    rf"^'?(?P<open>\(?)(?P<sign>{_SIGN})[{_BLANKS}]*(?P<before>{_CURRENCY}|)[{_BLANKS}]*"
    rf"(?P<inner>\(?{_SIGN})"
    rf"(?P<digits>[0-9]{{1,3}}(?:[{_BLANKS}'’][0-9]{{3}})+(?:[.,][0-9]+)?|[0-9.,]*[0-9]\.?)"
    rf"(?:[eEdD](?P<exponent>[-+−]?[0-9]{{1,3}}))?(?P<minus>-?)"
    rf"[{_BLANKS}]*(?P<after>{_CURRENCY}|{_UNIT}|)(?P<close>\)?)$"
)


def _written_with(decimal: str, thousands: str) -> str:
    # Groups of two are Indian: 12,34,567.
    three, two = (f"(?:[{thousands}][0-9]{{{digits}}})" for digits in (3, 2))
    grouped = f"[1-9][0-9]{{0,2}}(?:{three}+|{two}+{three})"
    return rf"^[-+]?(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+){_EXPONENT}$"


_OTHER = {".": ",", ",": "."}
_VALID = {decimal: _written_with(decimal, thousands) for decimal, thousands in _OTHER.items()}
_INFINITE = r"(?i)^[-+]?inf(inity)?$"
# Postcodes and account numbers: a leading zero, or more digits than a float holds.
_CODE = r"^(0[0-9]{2,}|[0-9]{17,})$"


def number_unit(cell: str) -> str | None:
    """None if the cell is no number; otherwise its unit, which is blank for money and percent."""
    found = re.match(_DRESSED, cell.translate(_ASCII))
    if found is None:
        return "" if re.match(_INFINITE, cell) else None
    digits = re.sub(f"[{_BLANKS}'’]", "", found["digits"])
    if not any(re.match(pattern, digits) for pattern in _VALID.values()):
        return None
    return "" if re.fullmatch(_HARMLESS, found["after"]) else found["after"]


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column read both ways. A cell that is no number under a decimal mark is NaN there."""

    readings: dict[str, FloatArray]
    symbol: str = ""  # the currency, unit or percent sign that was taken off
    bare: int = 0  # how many numbers other than 0 lacked that symbol
    plain: bool = False  # every number is written as a program would write it

    @property
    def valid(self) -> BoolArray:
        return ~(np.isnan(self.readings["."]) & np.isnan(self.readings[","]))

    @property
    def ambiguous(self) -> BoolArray:
        """Cells such as 1,234."""
        point, comma = self.readings["."], self.readings[","]
        return (point < comma) | (point > comma)

    def only_with(self, decimal: str) -> BoolArray:
        return ~np.isnan(self.readings[decimal]) & np.isnan(self.readings[_OTHER[decimal]])

    @property
    def decimal(self) -> str | None:
        """The mark that most cells call for, if any does."""
        votes = {mark: int(self.only_with(mark).sum()) for mark in _OTHER}
        return max(votes, key=votes.__getitem__) if any(votes.values()) else None

    def settled(self, stored: BoolArray) -> "Numbers":
        """With no doubt about the `stored` cells, which a program wrote with a decimal point."""
        comma = np.where(stored, self.readings["."], self.readings[","])
        return replace(self, readings={".": self.readings["."], ",": comma})

    def values(self, decimal: str) -> FloatArray:
        """With `decimal` where a cell allows it, and with the other mark where it does not."""
        first = self.readings[decimal]
        return np.where(np.isnan(first), self.readings[_OTHER[decimal]], first)


def plain_numbers(cells: Strings, probe: Strings) -> np.ndarray | None:
    """The quick way, for a column whose cells all have a decimal point beyond doubt, or no mark."""
    if _are_codes(probe):
        return None
    with contextlib.suppress(pa.ArrowInvalid):
        integers(probe)
        return integers(cells)
    try:
        floats(probe)
        values = floats(cells)
    except pa.ArrowInvalid:
        return None
    return values if not matches(probe, _VALID[","]).all() or not holds(cells, ".") else None


def parse_numbers(cells: Strings) -> Numbers | None:
    """None for a column of codes, and for one in which no sampled cell is a number."""
    probe = _in_ascii(sample(cells))
    if _are_codes(probe) or not matches(probe, _DRESSED).any():
        return None
    if (quick := _with_decimal_commas(cells, probe)) is not None:
        return Numbers({".": np.full(len(quick), np.nan), ",": quick})
    bare = matches(cells, _BARE)
    dressed = ~bare & mask(cells.is_valid())
    readings = {mark: _read(blank_out(cells, dressed), mark) for mark in _OTHER}
    symbol, lacking, undressed = "", 0, False
    if dressed.any():
        rest = _in_ascii(cells.filter(dressed))
        digits, symbols = _undress(rest)
        others = int(np.count_nonzero(np.nan_to_num(Numbers(readings).values("."))))
        symbol, accepted = _common_symbol(symbols, mask(digits.is_valid()), others)
        lacking = others + int((accepted & (symbols == "")).sum()) if symbol else 0
        undressed = bool(accepted.any())
        infinite = matches(rest, _INFINITE)
        for mark, reading in readings.items():
            values = _read(blank_out(digits, ~accepted), mark)
            values[infinite] = np.where(matches(rest, "^-")[infinite], -np.inf, np.inf)
            reading[dressed] = values
    plain = not undressed and not (bare & mask(pc.match_substring(cells, ","))).any()
    return Numbers(readings, symbol, lacking, plain)


def _with_decimal_commas(cells: Strings, probe: Strings) -> FloatArray | None:
    """The quick way, for a column whose only marks are decimal commas beyond doubt."""
    if holds(cells, ".") or matches(probe, _VALID["."]).all():
        return None
    if not matches(probe, _VALID[","]).all():
        return None
    try:
        return floats(pc.replace_substring(cells, ",", "."))
    except pa.ArrowInvalid:
        return None


def _in_ascii(cells: Strings) -> Strings:
    if not matches(cells, _NOT_ASCII).any():
        return cells
    return pa.array([cell.translate(_ASCII) for cell in cells.to_pylist()], pa.string())


def _are_codes(probe: Strings) -> bool:
    return bool(matches(probe, _CODE).any() and not matches(probe, r"^[-+]?[0-9]*[.,][0-9]").any())


def _read(cells: Strings, decimal: str) -> FloatArray:
    valid = matches(cells, _VALID[decimal])
    text = pc.replace_substring(cells.filter(valid), _OTHER[decimal], "")
    values = np.full(len(cells), np.nan)
    values[valid] = pc.replace_substring(text, ",", ".").cast(pa.float64())
    return values


def _undress(cells: Strings) -> tuple[Strings, np.ndarray]:
    """Each cell as sign, digits and exponent (null if it is no number), and its symbol."""
    parts = pc.extract_regex(cells, _DRESSED)

    def joined(*groups: str) -> Strings:
        fields = [pc.struct_field(parts, group).cast(pa.string()) for group in groups]
        return pc.binary_join_element_wise(*fields, "")

    # Accountants write a loss as (12) or 12-. One sign at most, and brackets in pairs.
    signs = joined("open", "sign", "inner", "minus", "close")
    symbols = pc.fill_null(joined("before", "after"), "").to_numpy(zero_copy_only=False)
    exponent = pc.replace_substring_regex(
        pc.replace_substring(joined("exponent"), "−", "-"), r"^\+|^$", "0"
    )
    # Moving the exponent gives 12.3% the very same float as 0.123, which dividing would not.
    power = pc.subtract(exponent.cast(pa.int64()), np.where(symbols == "%", 2, 0))
    digits = pc.binary_join_element_wise(
        pa.array(np.where(matches(signs, r"^\+?$"), "", "-"), pa.string()),
        pc.replace_substring_regex(joined("digits"), f"[{_BLANKS}'’]", ""),
        "e",
        power.cast(pa.string()),
        "",
    )
    return blank_out(digits, ~matches(signs, rf"^({_SIGN}|\(\))$")), symbols


def _common_symbol(symbols: np.ndarray, numbers: BoolArray, others: int) -> tuple[str, BoolArray]:
    """The one symbol that may be dropped, and the cells that are numbers without it.

    A unit must stand on every number: 5k among plain numbers is not 5, and neither is 5 lb among
    kilograms. Such cells stay text, and are counted.
    """
    without = numbers & (symbols == "")
    found = set(symbols[numbers]) - {""}
    harmless = {symbol for symbol in found if re.fullmatch(_HARMLESS, symbol)}
    if len(harmless) != 1 and (len(found) != 1 or others or without.any()):
        return "", without
    symbol = (harmless or found).pop()
    return symbol, without | (numbers & (symbols == symbol))
