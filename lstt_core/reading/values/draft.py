"""One column of text, and what it holds."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lstt_core.base.arrays import BoolArray
from lstt_core.base.wording import quoted
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.values.cells import NO_VALUE, missing_marks
from lstt_core.reading.values.dates import Dates, iso_dates, parse_dates
from lstt_core.reading.values.numbers import Numbers, parse_numbers, plain_numbers
from lstt_core.reading.values.strings import (
    Strings,
    blank_out,
    floats,
    holds,
    mask,
    matches,
    sample,
    tally,
)


@dataclass(eq=False)
class Draft:
    """A column on its way. What is ambiguous in it waits for what the other columns show."""

    name: str
    cells: Strings
    stored: BoolArray | None = None  # the cells that a workbook stores as numbers
    plain: np.ndarray | None = None
    numbers: Numbers | None = None
    dates: Dates | None = None
    missing: dict[str, int] = field(default_factory=dict)
    evidence: str | None = None  # the decimal mark that its text calls for

    def drop(self, where: BoolArray) -> None:
        if where.any():
            self.missing |= tally(self.cells.filter(where))
            self.cells = blank_out(self.cells, where)

    def try_plain(self, probe: Strings, options: ReadOptions) -> bool:
        if self.stored is not None and (self.stored | mask(self.cells.is_null())).all():
            self.plain = floats(self.cells)
        elif options.decimal != "," and (plain := plain_numbers(self.cells, probe)) is not None:
            self.plain = plain
            if self.stored is None and holds(probe, "."):
                self.evidence = "."
        return self.plain is not None

    def examine(self, options: ReadOptions) -> None:
        """Take out the missing cells, and find the numbers or dates."""
        if options.missing:
            self.drop(mask(pc.is_in(self.cells, pa.array(options.missing))))
        probe = sample(self.cells)
        if matches(probe, '^=".*"$').any():  # how exports keep Excel from reformatting a cell
            self.cells = pc.replace_substring_regex(self.cells, '^="(.*)"$', r"\1")
            probe = sample(self.cells)
        if self.try_plain(probe, options):
            return
        if (iso := iso_dates(self.cells, probe)) is not None:
            self.dates = iso
            return
        self.drop(missing_marks(self.cells))
        if self.missing and self.try_plain(probe := sample(self.cells), options):
            return
        if not matches(probe, r"\pN").any():
            return

        no_value = matches(self.cells, NO_VALUE)
        rest = blank_out(self.cells, no_value)
        self.dates = parse_dates(rest)
        numbers = None if self.dates else parse_numbers(rest)
        if numbers is not None and 2 * numbers.valid.sum() > len(rest) - rest.null_count:
            self.numbers = numbers if self.stored is None else numbers.settled(self.stored)
            self.evidence = self.numbers.decimal
        if self.numbers or self.dates:
            self.drop(no_value)

    def example(self, where: BoolArray) -> str:
        return quoted(self.cells[int(where.argmax())].as_py())
