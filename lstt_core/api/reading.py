"""`read_table`, and the table that it returns."""

from collections.abc import Sequence

from lstt_core.api.results import Shown
from lstt_core.base.wording import printable
from lstt_core.reading import read
from lstt_core.reading.options import ReadOptions
from lstt_core.reading.source import Source, source_name
from lstt_core.report import model
from lstt_core.tables.summary import COLUMN_HEADS, column_row, how_read, size, survey

SURVEYED_COLUMNS = 12


class Table(read.Table, Shown):
    """A file's table. `notes` say what was skipped, and how anything ambiguous was read."""

    def _report(self) -> model.Report:
        columns = survey(self, SURVEYED_COLUMNS)
        table = model.Table(COLUMN_HEADS, [column_row(column) for column in columns])
        more = self.frame.shape[1] - len(columns)
        return model.Report(
            headline=f"{printable(self.name or 'A table')}: {size(self)}",
            opening=" ".join([f"Read as {how_read(self)}.", *self.notes]),
            sections=[model.Section("columns", "", "", [table])],
            about=f"And {more:,} more. " * bool(more) + "The rows are in .frame",
            notes=[note for column in columns for note in column.notes],
        )


def read_table(
    source: Source,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    quote: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    header: bool | None = None,
    row_names: bool | None = None,
    skip_rows: int | None = None,
    skip_footer: int | None = None,
    pad_rows: bool | None = None,
    missing: Sequence[str] = (),
) -> Table:
    """Read delimited text, an Excel or ODS sheet, Parquet, JSON, Stata, SPSS, SAS or .npy.

    Whatever is left at None is worked out from the file. The result has the DataFrame as `.frame`,
    and `.notes` on what was skipped or ambiguous. A file that cannot be read raises `InputError`.

    Args:
        source: A path, bytes or an open file.
        sheet: A sheet's name, or its number from 1.
        encoding: Such as "utf-8" or "cp1252".
        separator: One character, or "whitespace", "aligned" (two or more blanks) or "none".
        quote: '"', "'" or "none".
        decimal: "." or ",". The other is then the thousands mark.
        date_order: "dmy", "mdy" or "ymd", for dates such as 01/02/03.
        header: Whether the table's first row holds the columns' names.
        row_names: Whether the first column holds the rows' names, which become the index.
        skip_rows: How many lines stand above the table.
        skip_footer: How many lines stand below it.
        pad_rows: Whether rows with too few cells are filled up with missing values.
        missing: Further spellings of a missing value, such as "-999". A number matches by value.

    >>> read_table(b"height;weight\\n164,8;83,3\\n168,6;n/a\\n").frame
       height  weight
    0   164.8    83.3
    1   168.6     NaN
    """
    keywords = {name: value for name, value in locals().items() if name != "source"}
    return Table(**vars(read.read_named(source, source_name(source), ReadOptions(**keywords))))
