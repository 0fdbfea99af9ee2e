"""Columns of text as columns of numbers, dates, yes/no or words."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lstt_core.base.arrays import BoolArray
from lstt_core.base.notes import Note
from lstt_core.base.wording import count, listing, names, quoted
from lstt_core.reading.options import DATE_ORDERS, ReadOptions, Trace
from lstt_core.reading.values import strings
from lstt_core.reading.values.cells import NO_VALUE, missing_marks, missing_numbers
from lstt_core.reading.values.dates import CLOCKS, clock_of, iso_dates, parse_dates
from lstt_core.reading.values.numbers import parse_numbers, plain_numbers
from lstt_core.reading.values.readings import Readings
from lstt_core.reading.values.strings import Strings, holds, mask, matches, sample, tally


@dataclass(eq=False)
class Draft:
    """A column on its way. What is ambiguous in it waits for what the other columns show."""

    name: str
    cells: Strings
    stored: BoolArray | None = None  # the cells that a workbook stores as numbers
    plain: np.ndarray | None = None  # numbers or dates that leave no doubt
    parsed: Readings | None = None
    shown: str | None = None  # the decimal mark or date order that its text calls for
    missing: dict[str, int] = field(default_factory=dict)

    def examine(self, options: ReadOptions) -> None:
        """Take out the missing cells, and find the numbers or dates."""
        if self.cells.type != pa.string():  # the parser has converted it
            whole = self.cells.type == pa.int64()
            dtype = np.int64 if whole and not self.cells.null_count else np.float64
            self.plain, self.shown = strings.floats(self.cells, dtype), None if whole else "."
            return
        if options.missing:
            self._drop(mask(pc.is_in(self.cells, pa.array(options.missing))))
        if self._is_plain(options):
            return
        if holds(self.cells, "="):  # ="12" is how exports keep Excel from reformatting a cell
            self.cells = pc.replace_substring_regex(self.cells, '^="(.*)"$', r"\1")
        self._drop(missing_marks(self.cells))
        if self._is_plain(options) or not matches(sample(self.cells), r"\pN").any():
            return
        no_value = matches(self.cells, NO_VALUE)
        rest = strings.blank_out(self.cells, no_value)
        parsed = parse_dates(rest, options.date_order) or parse_numbers(rest)
        if parsed and 2 * parsed.valid.sum() > len(rest) - rest.null_count:
            if self.stored is not None and "," in parsed.readings:  # these have a decimal point
                parsed.readings[","][self.stored] = parsed.readings["."][self.stored]
            self.parsed, self.shown = parsed, parsed.shown
            self._drop(no_value)

    def without(self, values: np.ndarray, missing: list[float]) -> np.ndarray:
        """The column's values, with NaN for the numbers that stand for a missing one."""
        if not missing or values.dtype.kind not in "if":
            return values
        self._drop(where := np.isin(values, missing))
        return np.where(where, np.nan, values) if where.any() else values

    def _drop(self, where: BoolArray) -> None:
        if where.any():
            self.missing |= tally(self.cells.filter(where))
            self.cells = strings.blank_out(self.cells, where)

    def _is_plain(self, options: ReadOptions) -> bool:
        """Try the quick ways, which take a column only if every cell is written alike."""
        probe = sample(self.cells)
        mark = options.decimal or ("," if holds(probe, ",") else ".")
        if self.stored is not None and (self.stored | mask(self.cells.is_null())).all():
            self.plain = strings.floats(self.cells)
        elif self.stored is None and (plain := plain_numbers(self.cells, probe, mark)) is not None:
            self.plain, self.shown = plain, mark if holds(probe, mark) else None
        else:
            self.plain = iso_dates(self.cells, probe)
        return self.plain is not None


def convert(drafts: list[Draft], options: ReadOptions, found: Trace) -> pd.DataFrame:
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        list(pool.map(lambda draft: draft.examine(options), drafts))
    decimal = _settle("decimal", {".", ","}, drafts, found)
    order = _settle("date_order", set(DATE_ORDERS), drafts, found)
    columns = {draft.name: _series(draft, (decimal, order), found) for draft in drafts}
    if spellings := sum((Counter(draft.missing) for draft in drafts), Counter[str]()):
        shown = (f"{quoted(text)} ({count(n, 'cell')})" for text, n in spellings.most_common())
        where = names(draft.name for draft in drafts if draft.missing)
        found.notes.append(f"Read as missing: {listing(shown)}, in {where}.")
    frame = pd.DataFrame(columns, copy=False)
    for draft in (draft for draft in drafts if columns[draft.name].dtype.kind == "M"):
        if clock := clock_of(draft.cells, columns[draft.name].to_numpy()):
            frame.attrs.setdefault(CLOCKS, {})[draft.name] = clock
    return frame


def _settle(option: str, ways: set[str], drafts: list[Draft], found: Trace) -> str:
    """The decimal mark or date order for the columns that cannot show theirs."""
    shown = {draft.shown for draft in drafts} & ways
    way = found.given.get(option) or (shown.pop() if len(shown) == 1 else None)
    unsure = {
        draft.name: (draft.cells[int(where.argmax())].as_py(), draft.parsed, where)
        for draft in drafts
        if draft.parsed and not draft.shown and draft.parsed.readings.keys() <= ways
        if (where := draft.parsed.ambiguous).any()
    }
    if unsure and option not in found.given:
        example, parsed, where = max(unsure.values(), key=lambda case: "," in case[0])
        european = found.options.get("separator") == ";" or found.options.get("decimal") == ","
        if way is None:
            found.guessed.add(option)
        if option == "decimal":
            way = way or ("," if european and "," in example else ".")
            reading, remedy = f"as {parsed.readings[way][where][0]:.15g}", "decimal mark"
            # Nobody needs telling that 1.234 in a comma-separated file is a little over one.
            tell = european or "," in way + example
        else:
            likely = [
                way,
                "dmy" if european or re.match(r"\d+\.", example) else "mdy",
                *parsed.best,
            ]
            tell, way = way not in parsed.best, next(w for w in likely if w in parsed.best)
            reading, remedy = DATE_ORDERS[way], "date order"
        if tell:
            cells = f"{quoted(example)} were read {reading}"
            text = f"In {names(unsure)}, cells such as {cells}; if that is wrong, set the {remedy}."
            found.notes.append(Note(text, cells=cells, of=unsure))
    found.options[option] = way
    return way or ("." if option == "decimal" else "dmy")


def _series(draft: Draft, settled: tuple[str, str], found: Trace) -> pd.Series:
    spellings = found.given.get("missing", ())
    if draft.parsed is None:
        if draft.plain is None:
            return _words(draft.cells)
        return _values(draft.without(draft.plain, missing_numbers(spellings, settled[0])))
    parsed, name, numeric = draft.parsed, quoted(draft.name), "." in draft.parsed.readings
    given = found.given.get("decimal" if numeric else "date_order")
    likely = [way for way in settled if way in parsed.best] + parsed.best
    way = given if given in parsed.readings else likely[0]
    values = parsed.values(way) if numeric and not given else parsed.readings[way]
    if (np.isnan(parsed.readings[way]) & ~np.isnan(values)).any():
        found.notes.append(f"{name} mixes decimal points and commas. Both were read as numbers.")
    values = draft.without(values, missing_numbers(spellings, way if numeric else "."))
    if draft.shown == "ymd" and not given:
        found.notes.append(
            f"In {name}, dates were read year first; if that is wrong, set the date order."
        )
    if not numeric and (old := values < np.datetime64("1969")).any():
        cell, year = draft.cells[int(old.argmax())].as_py(), str(values[old][0])[:4]
        if year not in cell:
            cells = f"{quoted(cell)} was read as in {year}"
            text = f"In {name}, {cells}; if that is wrong, save the years with four digits."
            found.notes.append(Note(text, cells=cells, of=[draft.name]))
    if parsed.flags:
        found.notes.append(f"In {name}, flags were taken off the numbers: {names(parsed.flags)}.")
    if parsed.multiplied:
        found.notes.append(f"In {name}, letters were read as multiples: 1.5K is 1,500.")
    if parsed.symbol:
        found.units[draft.name] = parsed.symbol
    if parsed.symbol == "%":
        rest = (
            f" {count(parsed.bare, 'number')} without % stayed as written." if parsed.bare else ""
        )
        found.notes.append(f"In {name}, percentages were read as fractions: 50% is 0.5.{rest}")
    elif parsed.symbol:
        found.notes.append(f"In {name}, {quoted(parsed.symbol)} was taken off the numbers.")
    others = np.isnan(values) & mask(draft.cells.is_valid())
    if not others.any():
        return _values(values)
    cells = names(tally(draft.cells.filter(others)), 5)
    text = (
        f"{name} stays text, for {count(int(others.sum()), 'cell')} that cannot be read as a "
        f"{'number' if numeric else 'date'}: {cells}."
    )
    found.notes.append(Note(text, "unread", cells, of=[draft.name]))
    # The column plan decides what this column is, and must not meet this file's marks again.
    kept = np.isnan(values) | (matches(draft.cells, r"^-?[0-9.]+$") & (way == "."))
    texts = pa.array(values if numeric else np.datetime_as_string(values, "s"))
    return _words(pc.if_else(kept, draft.cells, texts.cast(pa.string())))


def _values(values: np.ndarray) -> pd.Series:
    parts = (values[:100], values)
    if values.dtype.kind == "f" and all(
        ((p == np.rint(p)) & (abs(p) <= 2**53)).all() for p in parts
    ):
        values = values.astype(np.int64)
    return pd.Series(values, copy=not values.flags.writeable)


def _words(cells: Strings) -> pd.Series:
    flags = (
        matches(part.drop_null(), "(?i)^(true|false)$").all() for part in (sample(cells), cells)
    )
    if cells.null_count == len(cells) or not all(flags):
        return pd.Series(cells, dtype="str")
    truth = pc.equal(pc.ascii_lower(cells), "true").to_pandas()
    return truth.astype("boolean") if cells.null_count else truth
