"""One column of both tables together, seen as numbers, as dates or as levels."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.base.lazy import cached_property
from lstt_core.base.samples import MAX_MAGNITUDE
from lstt_core.base.wording import match_key
from lstt_core.reading.values.cells import NO, NO_VALUE, YES, missing_marks
from lstt_core.reading.values.dates import DateArray, parse_dates, parse_times
from lstt_core.reading.values.numbers import parse_numbers
from lstt_core.reading.values.strings import blank_out, floats, mask, matches

_DAYS_FROM_1900_TO_1970 = 25_569
_NOT_A_DATE = np.datetime64("NaT", "us")


class JointColumn:
    """Each view has one entry for each row of all `sides`, and is made on first use."""

    def __init__(self, sides: Sequence[pd.Series]) -> None:
        self.sides = [_plain(side) for side in sides]
        self.cuts = np.cumsum([len(side) for side in sides])[:-1]
        self.size = sum(map(len, sides))
        self.guessed_date_order = False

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
        for side in self.sides:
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
            return np.concatenate([side.notna().to_numpy() for side in self.sides])
        return self._by_row(mask(self._values.is_valid()), False)

    def _by_row(self, of_texts: np.ndarray, blank: object) -> np.ndarray:
        return np.append(of_texts, np.array([blank], of_texts.dtype))[self.written[0]]

    @cached_property
    def numbers(self) -> FloatArray:
        """NaN where a cell is no finite number. Codes such as 00123 are none."""
        values = np.concatenate([_floats(side) for side in self.sides])
        if not (self.is_numeric or self.is_dated) and (parsed := parse_numbers(self._values)):
            # What is stored as a number is not open to another reading.
            written = self._by_row(parsed.values(parsed.decimal or "."), np.nan)
            values = np.where(np.isnan(values), written, values)
        return np.where(np.abs(values) < MAX_MAGNITUDE, values, np.nan)

    @cached_property
    def forced_numbers(self) -> FloatArray:
        """For a user who says that these are numbers: codes, durations and yes/no count too."""
        if not np.isnan(self.numbers).all():
            return self.numbers
        if self.answers is not None:
            return np.where(self.answers.codes < 0, np.nan, self.answers.codes)
        if (seconds := parse_times(self._values)) is not None:
            return self._by_row(seconds, np.nan)
        digits = blank_out(self._values, ~matches(self._values, "^[0-9]{1,100}$"))
        return self._by_row(floats(digits), np.nan)

    @cached_property
    def dates(self) -> DateArray:
        """NaT where a cell is no date. A time of day falls on 1 January 1970."""
        if self.is_dated:
            return np.concatenate(
                [pd.to_datetime(side).to_numpy("datetime64[us]") for side in self.sides]
            )
        if self.is_numeric:
            return _numbers_as_dates(self.numbers)
        if (parsed := parse_dates(self._values)) is not None:
            self.guessed_date_order = parsed.order is None and bool(parsed.ambiguous.any())
            return self._by_row(parsed.readings[parsed.order or "mdy"], _NOT_A_DATE)
        if (seconds := parse_times(self._values)) is not None:
            return self._by_row((seconds * 1e6).astype("datetime64[us]"), _NOT_A_DATE)
        return np.full(self.size, _NOT_A_DATE)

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
        return [levels[level] for level in sorted(levels)]

    @cached_property
    def levels(self) -> pd.Categorical:
        """Texts that differ only in case or padding are one level."""
        codes, texts = self.written
        level_of = [-1] * (len(texts) + 1)
        for level, same in enumerate(self.spellings):
            for position in same:
                level_of[position] = level
        names = pd.Index([texts[same[0]] for same in self.spellings], dtype=object)
        return pd.Categorical.from_codes(np.array(level_of)[codes], names)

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
        cells = (
            side[part].dropna() for side, part in zip(self.sides, self.split(rows), strict=True)
        )
        return Counter(text for part in cells for text in map(label, part.tolist()) if text)


def label(value: object) -> str:
    """A cell as users would write it: 2007, not 2007.0."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float | np.floating):
        return repr(float(value) + 0.0).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    return str(value).removesuffix(" 00:00:00")


def _plain(side: pd.Series) -> pd.Series:
    """The same cells as numbers, naive dates, or values that can be hashed."""
    if isinstance(side.dtype, pd.CategoricalDtype | pd.SparseDtype):
        side = pd.Series(np.asarray(side))
    if isinstance(side.dtype, pd.ArrowDtype):
        side = pa.array(side).to_pandas()
    if isinstance(side.dtype, pd.PeriodDtype):
        side = side.dt.to_timestamp()
    if side.dtype == object:
        found = types.infer_dtype(side, skipna=True)
        if found in ("floating", "decimal", "mixed-integer-float"):
            return pd.to_numeric(side, errors="coerce").astype("float64")
        if found != "string":
            return side.astype(object).map(label, na_action="ignore")
    if side.dtype.kind == "m":
        return side.dt.total_seconds()
    if isinstance(side.dtype, pd.DatetimeTZDtype):
        return side.dt.tz_convert(None)
    return side


def _floats(side: pd.Series) -> FloatArray:
    if side.dtype.kind not in "iuf":
        return np.full(len(side), np.nan)
    values = side.to_numpy(np.float64, na_value=np.nan)
    if side.dtype.kind == "f" and side.dtype.itemsize == 4:
        # A float32's 0.1 must equal the other table's 0.1, or ranks would tell the two apart.
        codes, distinct = pd.factorize(values)
        shortest = pa.array(distinct.astype(np.float32)).cast(pa.string()).cast(pa.float64())
        return np.append(shortest, np.nan)[codes]
    return values


def _numbers_as_dates(numbers: FloatArray) -> DateArray:
    """20240131, a spreadsheet's days since 1900, or seconds or milliseconds since 1970."""
    known = numbers[~np.isnan(numbers)]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    if low >= 1900_01_01 and high <= 2100_01_01:
        digits = pd.Series(np.nan_to_num(numbers).astype(np.int64)).astype(str)
        return pd.to_datetime(digits, format="%Y%m%d", errors="coerce").to_numpy("datetime64[us]")
    if low >= 15_000 and high < 60_000:  # the years 1941 to 2064
        return ((numbers - _DAYS_FROM_1900_TO_1970) * 86_400e6).astype("datetime64[us]")
    for per_second in (1, 1000):
        if low >= 1e9 * per_second and high <= 2.1e9 * per_second:
            return (numbers * (1e6 / per_second)).astype("datetime64[us]")
    return np.full(len(numbers), _NOT_A_DATE)
