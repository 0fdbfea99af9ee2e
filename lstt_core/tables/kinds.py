"""The kinds of column: how each is recognised in both tables together, and what it becomes."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from lstt_core.base.errors import InputError
from lstt_core.base.wording import quoted
from lstt_core.reading.values.cells import is_bound
from lstt_core.reading.values.dates import DATE
from lstt_core.reading.values.strings import spread
from lstt_core.samples.variables import TypedColumn, Variable
from lstt_core.tables import identifiers, people, scales, tallies, vectors
from lstt_core.tables.joint_column import MAX_LEVELS, JointColumn
from lstt_core.tables.odd_numbers import HOUR
from lstt_core.tables.precision import MAX_EXACT
from lstt_core.tables.serial_dates import as_seconds
from lstt_core.tables.words import is_text, read_words

# Many levels are IDs of clusters if no more than this share of the rows has one of both tables.
STRAY_ROWS = 0.1

# These match a name's words, in lower case with one blank between them.
_PEOPLE = "subject|subj|patient|participant|respondent|user|customer|person|individual|student"
_THINGS = (
    "row|line|obs|observation|case|record|sample|specimen|order|invoice|serial|account|ticket"
    "|transaction|employee|item|part|phone|reference|tracking|seq|sequence|id"
)
_ID_NAME = re.compile(
    rf"(.* )?(id|uid|uuid|guid|identifier|ssn|isbn|zip|zipcode|postcode)( \d+)?|id (?!score).*"
    rf"|(.* )?({_PEOPLE}|{_THINGS}) ?(id|number|num|no|nr|index|key|code)|(zip|postal) code"
    r"|rownames?|row names?|unnamed 0"
)
# NO is also a gas, and an index a measurement.
_MAYBE_ID_NAME = re.compile("no|nr|index|idx|row|obs|key")
_PERSON_NAME = re.compile(rf"id|({_PEOPLE}) ?(id|number|num|no|nr|code)?")
_DATE_NAME = re.compile(r"(.* )?(date|datum|fecha|datetime|timestamp|birthdate|dob)( .*)?|.* at")
_CLOCK_NAME = re.compile(r"(.* )?(time|epoch|created|updated)( .*)?|ts|day")
_DURATION_NAME = re.compile(r"(.* )?(duration|elapsed|length|pace|lap|wait|spent|runtime)( .*)?")
_MOMENT_NAME = re.compile(r"(.* )?(at|clock|hour|of day|timestamp|start|end|arr|dep|wake|bed).*")
_SPAN = re.compile("to date|since|until")
_DATED = re.compile(rf"(?i)(?<![^\W_])({DATE}|\d\d?\.? (de )?[^\W\d]+ (de )?20\d\d)(?!\d)")
_LIST = re.compile(r"\[.*\]|\{.*\}|\(.*,.*\)", re.DOTALL)
_TEXT_NAME = re.compile(r"(.* )?(comments?|notes?|remarks?|description|feedback)")


class Judgement(NamedTuple):
    kind: str
    objection: str = ""  # why the column is left out unless the user asks for it
    id_like: bool = False  # kept in, though it may be an ID
    doubt: str = ""  # why, if that could decide the verdict


NESTED_ID = Judgement("id", "an ID that repeats, each within one table")
NO_WORDS = Judgement("text", "the same in every row, but for numbers, dates and rare words")
_LISTS = Judgement(
    "text",
    "lists of different lengths, or records: give each item a column of its own, as "
    "pd.DataFrame(table[name].tolist()) does",
)
# A column as its rows may be shown, and as it is compared.
Encoded = tuple[pd.Series, TypedColumn]


class Kind:
    """A kind of column, here with its cells as levels. A new one is a subclass, named in KINDS."""

    def recognise(self, words: str, cells: JointColumn) -> Judgement | None:
        """None leaves it to the kinds before this one. `words` are those of the column's name."""
        return None

    def values(self, name: str, cells: JointColumn) -> pd.Series:
        """The pooled cells, with NaN where one is missing."""
        return pd.Series(cells.levels)

    def parts(self, name: str, values: pd.Series, m: int) -> list[Variable]:
        """What is compared of those values, of which the first m are A's."""
        codes, levels = values.cat.codes.to_numpy(), tuple(map(str, values.cat.categories))
        ranked = len(levels) if values.cat.ordered else len(scales.scale_places(levels))
        ranked *= ranked >= scales.FEWEST_STEPS
        return [Variable(name, np.where(codes < 0, np.nan, codes), m, levels, ranked=ranked)]

    def encode(self, name: str, cells: JointColumn) -> Encoded | None:
        """In place of `values` and `parts` for a column that is used, if it has extras or its
        cells are not fit to be shown."""
        return None


class Category(Kind):
    def values(self, name: str, cells: JointColumn) -> pd.Series:
        levels = cells.levels
        names = levels.categories.tolist()
        is_loose = not (levels.ordered or cells.is_numeric or len(names) > MAX_LEVELS)
        if (
            is_loose
            and any(map(re.compile(r"\d").search, names))
            and not scales.scale_places(names)
        ):
            levels = levels.reorder_categories(sorted(names, key=scales.counting_order))
        return pd.Series(levels)

    def encode(self, name: str, cells: JointColumn) -> Encoded | None:
        values = self.values(name, cells)
        if len(values.cat.categories) > MAX_LEVELS:
            return values, tallies.many_levels(name, cells.levels, cells.m)
        if not tallies.separator_of(cells.levels):
            return None
        ticks, number, shown = tallies.answers(name, cells.levels, cells.m)
        values = _shown(shown, cells)
        return values, ticks.typed(
            "category", [number, *self.parts(name, values, cells.m)], "option"
        )


class Answers(Kind):
    def encode(self, name: str, cells: JointColumn) -> Encoded:
        ticks, number, shown = tallies.answers(name, cells.levels, cells.m)
        return _shown(shown, cells), ticks.typed("answers", [number], "option")


class Text(Kind):
    def encode(self, name: str, cells: JointColumn) -> Encoded:
        words, length, shown = read_words(name, cells.levels, cells.m)
        return _shown(shown, cells), words.typed("text", [length], "word")


class Vector(Kind):
    def recognise(self, words: str, cells: JointColumn) -> Judgement | None:
        return Judgement("vector") if cells.is_abridged else None

    def encode(self, name: str, cells: JointColumn) -> Encoded:
        if cells.vectors is None:
            raise InputError(
                f"The cells of {quoted(name)} are not lists of numbers of one length. Choose "
                "another kind for it."
            )
        return self.values(name, cells), vectors.typed_vectors(name, cells.vectors, cells.m)


class Number(Kind):
    def recognise(self, words: str, cells: JointColumn) -> Judgement | None:
        if not _mostly_numbers(cells, int(cells.has_value.sum())):
            return None
        return constant(pd.Series(cells.numbers)) or _judge_numbers(words, cells)

    def values(self, name: str, cells: JointColumn) -> pd.Series:
        values = np.where(np.isin(cells.measured, cells.missing_codes), np.nan, cells.measured)
        return _some(pd.Series(values), "number", name, cells)

    def parts(self, name: str, values: pd.Series, m: int) -> list[Variable]:
        return [Variable(name, values.to_numpy(float), m)]


class YesNo(Kind):
    def values(self, name: str, cells: JointColumn) -> pd.Series:
        if cells.answers is None and len(cells.levels.categories) > 2:
            raise InputError(f"{quoted(name)} has more than two values. Make it a category.")
        return pd.Series(cells.levels if cells.answers is None else cells.answers)


class Date(Kind):
    def recognise(self, words: str, cells: JointColumn) -> Judgement | None:
        filled = int(cells.has_value.sum())
        if cells.is_numeric:
            # A time of 45,000 may be milliseconds, but one of 1,700,000,000 is read off a clock.
            clock = _CLOCK_NAME.fullmatch(words) and cells.numbers[0] > 1e9
            named = (_DATE_NAME.fullmatch(words) or clock) and not _SPAN.search(words)
            is_date = named and pd.notna(cells.dates).sum() == filled > 0
        else:
            is_date = 2 * pd.notna(cells.dates).sum() > filled
        if is_date and _is_duration(words, cells):
            return Judgement("number")
        reason = "a date or time: tables from different periods always differ in it"
        return Judgement("date", reason) if is_date else None

    def values(self, name: str, cells: JointColumn) -> pd.Series:
        return _some(pd.Series(cells.dates), "date", name, cells)

    def parts(self, name: str, values: pd.Series, m: int) -> list[Variable]:
        return [Variable(name, as_seconds(values.to_numpy()), m, is_date=True)]


class Id(Kind):
    def values(self, name: str, cells: JointColumn) -> pd.Series:
        is_exact = cells.is_numeric and not (np.abs(cells.numbers + cells.offset) > MAX_EXACT).any()
        return pd.Series(cells.numbers if is_exact else cells.levels)


KINDS: dict[str, Kind] = {
    "number": Number(),
    "category": Category(),
    "yes/no": YesNo(),
    "date": Date(),
    "id": Id(),
    "text": Text(),
    "answers": Answers(),
    "vector": Vector(),
    "constant": Kind(),
}


def infer_kind(name: str, cells: JointColumn) -> Judgement:
    words = " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    for kind in reversed(KINDS.values()):
        if judged := kind.recognise(words, cells):
            return judged
    judged = constant(pd.Series(cells.levels)) or _judge_levels(words, cells)
    may_be_lists = judged.kind in ("id", "text") and not _ID_NAME.fullmatch(words)
    return _LISTS if may_be_lists and all(map(_LIST.fullmatch, cells.levels.categories)) else judged


def constant(values: pd.Series) -> Judgement | None:
    """A single value with blanks beside it is not constant: where the blanks are may differ."""
    blank = pd.isna(values.array)
    if blank.all():
        return Judgement("constant", "blank in every row")
    if not blank.any() and values.iloc[0] == values.iloc[-1] and len(values.unique()) == 1:
        return Judgement("constant", "the same in every row")
    return None


def _some(values: pd.Series, kind: str, name: str, cells: JointColumn) -> pd.Series:
    if pd.isna(values.array).all() and cells.has_value.any():
        raise InputError(f"No cell of {quoted(name)} is a {kind}. Choose another kind for it.")
    return values


def _shown(texts: list[str], cells: JointColumn) -> pd.Series:
    """The column with these texts in place of its levels."""
    codes, distinct = pd.factorize(np.array(texts, object), sort=True)
    rows = np.append(codes, -1)[cells.levels.codes]
    return pd.Series(pd.Categorical.from_codes(rows, pd.Index(distinct, dtype=object)))


def _is_duration(words: str, cells: JointColumn) -> bool:
    if (written := cells.spans_time) is not None or cells.clock is None:
        return bool(written)
    if _DURATION_NAME.fullmatch(words) or _MOMENT_NAME.fullmatch(words):
        return bool(_DURATION_NAME.fullmatch(words))
    # Little happens only in the small hours, except in a log, whose clock runs on with two digits.
    is_log = all(len(text.split(":")[0]) == 2 for text in cells.written[1][:100]) and all(
        not (np.diff(part) < 0).any() for part in cells.split(cells.clock)
    )
    middle, late = np.nanquantile(cells.clock, [0.5, 0.95])
    return bool(middle < 6 * HOUR and late < 12 * HOUR and not is_log)


def _mostly_numbers(cells: JointColumn, filled: int) -> bool:
    if cells.is_numeric:
        return True
    is_number = ~np.isnan(cells.numbers)
    if not is_number.any():
        return False
    others = cells.tally(cells.has_value & ~is_number)
    words = [times for text, times in others.items() if not is_bound(text)]
    # Ticket numbers come with letters of many sorts, and "1, 2, 3+" are levels.
    varied = len(words) > max(10, filled / 20)
    few_levels = sum(words) > filled / 10 and len(pd.unique(cells.numbers[is_number])) <= 10
    return 2 * sum(words) < filled and not varied and not few_levels


def _judge_numbers(words: str, cells: JointColumn) -> Judgement:
    known = cells.numbers[~np.isnan(cells.numbers)]
    if (known != np.rint(known)).any():
        return Judgement("number")
    distinct = len(pd.unique(known))
    if judgement := _named_id(words, cells, distinct, len(known), numbered=True):
        return judgement
    if identifiers.counts_rows(cells, known, distinct):
        return Judgement("id", "an ID: it numbers the rows")
    may_be_id = 3 * distinct > len(known) and not cells.is_duration
    if may_be_id and identifiers.avoids_ties(cells):
        return Judgement("id", "an ID: whole numbers that lie close together, yet do not repeat")
    if may_be_id and identifiers.may_be_issued(cells):
        return Judgement("number", id_like=True, doubt="its whole numbers never repeat")
    if distinct == 2 and known.min() == 0 and known.max() == 1 and cells.answers is not None:
        return Judgement("yes/no")
    return Judgement("number")


def _named_id(
    words: str, cells: JointColumn, distinct: int, filled: int, *, numbered: bool
) -> Judgement | None:
    person = _PERSON_NAME.fullmatch(words) and distinct > (2 if numbered else 10)
    maybe = _MAYBE_ID_NAME.fullmatch(words) and cells.is_numeric
    if not (person or _ID_NAME.fullmatch(words) or (maybe and identifiers.are_handed_out(cells))):
        return None
    # A store_id with five values names five stores: a category, though written in digits.
    if person or distinct > 20 or 5 * distinct > filled:
        return Judgement("id", "an ID, going by its name")
    return NESTED_ID if identifiers.nested(cells, 2) else Judgement("category", id_like=True)


def _judge_levels(words: str, cells: JointColumn) -> Judgement:
    if cells.answers is not None:
        return Judgement("yes/no")
    levels, codes = cells.levels.categories, cells.levels.codes
    distinct, filled = len(levels), int((codes >= 0).sum())
    some = levels[spread(distinct, 200)]
    length = np.mean([len(level.split()) for level in some])
    numbered = all(re.search(r"\d", level) for level in some)
    if judgement := _named_id(words, cells, distinct, filled, numbered=numbered):
        return judgement
    if what := people.personal(words, cells.levels):
        return Judgement("id", f"an ID: {what}")
    once_a_side = all(
        len(np.unique(part[part >= 0])) > 0.9 * (part >= 0).sum() for part in cells.split(codes)
    )
    hardly_repeats = (once_a_side and distinct >= 6) or distinct > max(20, filled / 2)
    sentences = length >= 4 and distinct > max(5, filled / 10)
    is_many = hardly_repeats or distinct > MAX_LEVELS
    if tallies.separator_of(cells.levels):
        return Judgement("answers" if is_many or sentences else "category")
    if _TEXT_NAME.fullmatch(words) and distinct > min(20, filled / 10):
        return Judgement("text")
    if (is_many or sentences) and is_text(people.probe(cells.levels)):
        return Judgement("text")
    if hardly_repeats:
        return Judgement("id", "an ID: most values occur only once in a table")
    if (shared := identifiers.shared_rows(cells)) < 1 and people.share(_DATED, list(some)) > 0.5:
        # Its levels would tell any two periods apart, so only its words are compared.
        return Judgement("text")
    if (is_many or sentences) and shared <= STRAY_ROWS:
        return NESTED_ID
    if identifiers.nested(cells, 3):
        if identifiers.are_codes(levels):
            return NESTED_ID
        if numbered:
            return Judgement("category", id_like=True, doubt="each value lies in one table")
    return Judgement("category")
