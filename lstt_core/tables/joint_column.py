"""One column of both tables together, seen as numbers, as dates or as levels."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.base.lazy import cached_property
from lstt_core.base.wording import match_key
from lstt_core.reading.values.cells import NO, NO_VALUE, YES, missing_marks
from lstt_core.reading.values.dates import DateArray, parse_dates, parse_times
from lstt_core.reading.values.numbers import parse_numbers
from lstt_core.reading.values.strings import blank_out, floats, mask, matches
from lstt_core.samples.samples import MAX_MAGNITUDE
from lstt_core.tables import odd_numbers, precision, scales, vectors
from lstt_core.tables.serial_dates import (
    NOT_A_DATE,
    as_dates,
    as_seconds,
    dates_alone,
    seconds_beside,
)
from lstt_core.tables.stored_types import declared_order, label, padded_alike, plain, stored_floats

_BARE_NUMBER = r"^-?[0-9]+(\.[0-9]+)?$"
# Up to this many values that repeat are levels, whatever they look like.
MAX_LEVELS = 100


class JointColumn:
    """Each view has one entry for each row of all `sides`, and is made on first use."""

    def __init__(self, sides: Sequence[pd.Series]) -> None:
        self.cuts = np.cumsum([len(side) for side in sides])[:-1]
        self.size = sum(map(len, sides))
        self._declared = declared_order(sides)
        self.vectors = vectors.stacked(sides)
        self.is_abridged = self.vectors is not None and vectors.vary(self.vectors, MAX_LEVELS)
        if self.vectors is not None and self.is_abridged:
            # Written out, long vectors would cost more than all the rest of a comparison.
            sides = list(map(vectors.abridged, self.split(self.vectors)))
        stored = [plain(side) for side in sides]
        self.is_duration = any(side.dtype.kind == "m" for side in stored)
        self.sides = padded_alike(
            [s.dt.total_seconds() if s.dtype.kind == "m" else s for s in stored]
        )
        self.offset = precision.whole_offset(self.sides)  # taken off `numbers`
        self.guessed_date_order = False

    @property
    def m(self) -> int:
        return len(self.sides[0])

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        return np.split(values, self.cuts)

    @cached_property
    def is_numeric(self) -> bool:
        return all(side.dtype.kind in "iuf" or side.isna().all() for side in self.sides)

    @cached_property
    def is_dated(self) -> bool:
        return not self.is_numeric and all(
            side.dtype.kind == "M" or side.isna().all() for side in self.sides
        )

    @cached_property
    def written(self) -> tuple[IntArray, list[str]]:
        """Each row's position among the distinct texts (-1 if blank), and those texts."""
        positions: dict[str, int] = {"": -1}
        parts = []
        for side in self.split(self.numbers) if self.is_numeric and self.rounding else self.sides:
            codes, distinct = pd.factorize(side)
            own = [positions.setdefault(label(v), len(positions) - 1) for v in distinct.tolist()]
            parts.append(np.array([*own, -1], dtype=np.intp)[codes])
        return np.concatenate(parts), list(positions)[1:]

    @cached_property
    def _texts(self) -> pa.Array:
        texts = pa.array([text.encode(errors="replace") for text in self.written[1]], pa.string())
        return blank_out(texts, missing_marks(texts))

    @cached_property
    def _values(self) -> pa.Array:
        return blank_out(self._texts, matches(self._texts, NO_VALUE))

    @cached_property
    def has_value(self) -> BoolArray:
        """Rows with something other than a blank or a mark for "no value"."""
        if self.is_numeric or self.is_dated:
            return np.concatenate([~pd.isna(side.array) for side in self.sides])
        return self._by_row(mask(self._values.is_valid()), False)

    def _by_row(self, of_texts: np.ndarray, blank: object) -> np.ndarray:
        return np.append(of_texts, np.array([blank], of_texts.dtype))[self.written[0]]

    @cached_property
    def _parsed(self) -> FloatArray:
        values = np.concatenate([stored_floats(side, self.offset) for side in self.sides])
        if not (self.is_numeric or self.is_dated) and (parsed := parse_numbers(self._values)):
            # What is stored as a number is not open to another reading.
            written = self._by_row(parsed.values(parsed.shown or "."), np.nan)
            values = np.where(np.isnan(values), written, values)
        return np.where(np.isfinite(values), values, np.nan)

    @cached_property
    def numbers(self) -> FloatArray:
        """NaN where a cell is no finite number. Codes such as 00123 are none."""
        values, parts = self._parsed, self.split(self._parsed)
        stored_single = any(side.dtype in (np.float32, "Float32") for side in self.sides)
        if len(parts) == 2 and (stored_single or any(map(precision.is_widened, parts))):
            values = precision.in_common_digits(*parts)
        is_whole = all(side.dtype.kind in "iu" for side in self.sides)
        return values if is_whole else precision.without_rounding_error(values)

    @cached_property
    def rounding(self) -> tuple[float, float] | None:
        """A value that `numbers` took for rounding error, and what it became."""
        changed = np.flatnonzero((self._parsed != self.numbers) & ~np.isnan(self.numbers))
        return (
            (float(self._parsed[changed[0]]), float(self.numbers[changed[0]]))
            if len(changed)
            else None
        )

    @cached_property
    def exponent(self) -> int:
        """`measured` is in units of this power of ten."""
        return precision.unit_exponent(self.numbers)

    @cached_property
    def measured(self) -> FloatArray:
        """The values of a column of numbers. If the user says so, codes, times and yes/no count."""
        if self.clock is not None:
            return self.clock
        if not (np.isnan(self.numbers).all() and np.isnan(self.bounds[0]).all()):
            values = np.where(
                np.isnan(self.numbers), odd_numbers.beyond(*self.bounds), self.numbers
            )
            values = precision.in_units(values, self.exponent)
            return np.where(np.abs(values) < MAX_MAGNITUDE, values, np.nan)
        if self.answers is not None:
            return np.where(self.answers.codes < 0, np.nan, self.answers.codes)
        digits = blank_out(self._values, ~matches(self._values, "^[0-9]{1,100}$")).to_pylist()
        whole = [int(text) for text in digits if text]
        self.offset = precision.offset(min(whole, default=0), max(whole, default=0))
        counted = [int(text) - self.offset if text else np.nan for text in digits]
        return self._by_row(np.array(counted, float), np.nan)

    @cached_property
    def bounds(self) -> tuple[FloatArray, FloatArray]:
        """Each row's bound if it is written as "<0.5", or NaN; and −1 for below, 1 for above."""
        if self.is_numeric or self.is_dated:
            return np.full(self.size, np.nan), np.ones(self.size)
        numbers, signs = odd_numbers.read_bounds(self._values)
        return self._by_row(numbers, np.nan), self._by_row(signs, 1.0)

    @cached_property
    def missing_codes(self) -> list[float]:
        is_plain = self.clock is None and not (self.is_duration or self.offset or self.exponent)
        return odd_numbers.missing_codes(self.numbers) if is_plain else []

    @cached_property
    def dates(self) -> DateArray:
        """NaT where a cell is no date. A time of day falls on 1 January 1970."""
        if self.is_dated:
            return np.concatenate(
                [pd.to_datetime(side).to_numpy("datetime64[us]") for side in self.sides]
            )
        if self.is_numeric:
            return np.concatenate(
                [dates_alone(part) for part in self.split(self.numbers + self.offset)]
            )
        if (parsed := parse_dates(self._worded)) is not None:
            self.guessed_date_order = parsed.shown is None and bool(parsed.ambiguous.any())
            dates = self._by_row(parsed.values(parsed.shown or "mdy"), NOT_A_DATE)
            seconds = self._with_serials(as_seconds(dates))
            if seconds is not None:
                return np.where(np.isnat(dates), as_dates(seconds), dates)
        return np.full(self.size, NOT_A_DATE) if self.clock is None else as_dates(self.clock)

    @cached_property
    def clock(self) -> FloatArray | None:
        """Times of day and durations, in seconds."""
        if self.is_numeric or self.is_dated or (seconds := parse_times(self._worded)) is None:
            return None
        seconds = odd_numbers.in_minutes(self._worded, seconds)
        return self._with_serials(self._by_row(seconds, np.nan))

    @property
    def spans_time(self) -> bool | None:
        """Whether the cells are written as durations; None if times of day look the same."""
        if self.clock is None or np.isnan(self.clock).all():
            return False
        written = blank_out(self._worded, ~matches(self._worded, r"\d:\d"))
        return odd_numbers.spans_time(written, self.clock)

    @cached_property
    def _worded(self) -> pa.Array:
        return blank_out(self._values, matches(self._values, _BARE_NUMBER))

    def _with_serials(self, seconds: FloatArray) -> FloatArray | None:
        """Plain numbers among dates are dates too. None unless one table has mostly dates."""
        found, filled = self.split(~np.isnan(seconds)), self.split(self.has_value)
        if not any(2 * own.sum() > cells.sum() for own, cells in zip(found, filled, strict=True)):
            return None
        bare = floats(blank_out(self._values, mask(self._worded.is_valid())))
        serials = seconds_beside(self._by_row(bare, np.nan), seconds)
        return np.where(np.isnan(seconds), serials, seconds)

    @cached_property
    def spellings(self) -> list[list[int]]:
        """For each level in order, the texts that spell it, the most frequent first."""
        codes, texts = self.written
        counts = np.bincount(codes + 1, minlength=len(texts) + 1)[1:].tolist()
        known = np.flatnonzero(mask(self._texts.is_valid())).tolist()
        keys = {position: match_key(texts[position]) for position in known}
        # In short codes that one table writes both ways, case has meaning: AA, Aa and aa.
        ways = (Counter(map(keys.get, pd.unique(part).tolist())) for part in self.split(codes))
        cased = {key for side in ways for key in side if key and len(key) <= 2 and side[key] > 1}
        levels: dict[tuple[float, str, str], list[int]] = defaultdict(list)
        for position in sorted(known, key=lambda position: (-counts[position], texts[position])):
            key = keys[position]
            level = (
                float(key) if self.is_numeric else 0,
                key,
                texts[position] if key in cased else "",
            )
            levels[level].append(position)
        ordered = sorted(levels)
        if self._declared:
            place = {match_key(text): at for at, text in enumerate(self._declared)}
            ordered.sort(key=lambda level: place.get(level[1], len(place)))
        elif len(ordered) <= scales.MOST_LEVELS:
            ordered = [ordered[at] for at in scales.usual_order([key for _, key, _ in ordered])]
        return [levels[level] for level in ordered]

    @cached_property
    def levels(self) -> pd.Categorical:
        """Texts that differ only in case or padding are one level."""
        codes, texts = self.written
        level_of = [-1] * (len(texts) + 1)
        for level, same in enumerate(self.spellings):
            for position in same:
                level_of[position] = level
        names = pd.Index([texts[same[0]] for same in self.spellings], dtype=object)
        return pd.Categorical.from_codes(np.array(level_of)[codes], names, bool(self._declared))

    @cached_property
    def answers(self) -> pd.Categorical | None:
        """The levels "no" and "yes", if every cell is a way to write one of them."""
        if len(self.written[1]) > 20:
            return None
        keys = [match_key(level) for level in self.levels.categories]
        if not keys or not set(keys) <= YES | NO | {"0", "1"}:
            return None
        answer = np.array([*(int(key in YES or key == "1") for key in keys), -1])
        names = ["0", "1"] if self.is_numeric else ["no", "yes"]
        return pd.Categorical.from_codes(answer[self.levels.codes], names)

    def tally(self, rows: BoolArray) -> Counter[str]:
        """What is written on these rows, blanks aside."""
        found = Counter[str]()
        for side, part in zip(self.sides, self.split(rows), strict=True):
            codes, distinct = pd.factorize(side[part].dropna())
            for text, times in zip(
                map(label, distinct.tolist()), np.bincount(codes).tolist(), strict=True
            ):
                found[text] += times
        del found[""]
        return found
