"""Where two tables differ, in words: the rules, the map's caption and the typical rows."""

from lstt_core.base.wording import count, listing, printable, quoted
from lstt_core.comparison.effect.model import MAX_RATIO
from lstt_core.comparison.effect.surface import Surface
from lstt_core.comparison.outcome import Outcome
from lstt_core.comparison.search.regions import Region
from lstt_core.phrasebook import formats
from lstt_core.phrasebook.verdict import format_pvalue

TYPICAL_COLUMNS = 4
FLATTERED = "Chance came near this rule, so being chosen as the best flatters its shares."


class WhereWords:
    """All text is plain, and may hold a user's words: escape it where it is shown."""

    def __init__(self, result: Outcome) -> None:
        self.result = result
        self.names = formats.short_names(result.plan.tables)
        self.regions = [region for region in result.found_regions if region.differs]

    @property
    def opening(self) -> str:
        if self.regions:
            return (
                "Kinds of row that are commoner in one table. Each p allows for the whole search."
            )
        if self.result.differs:
            return "No short rule marks out the rows that differ."
        return "Since no difference was found, no kind of row is singled out."

    def rule(self, region: Region) -> str:
        return printable(region.rule, len(region.rule))

    def pvalue(self, region: Region) -> str:
        return format_pvalue(region.pvalue, self.result.level)

    def shares(self, region: Region) -> str:
        """Such as "60% of B, 9% of A"."""
        text = self._both(region.shares)
        return f"{text}, inside the groups" if self._adjusted(region) else text

    def remarks(self, region: Region) -> list[str]:
        remarks = [FLATTERED] if region.flattered else []
        if self._adjusted(region):
            remarks.insert(0, f"Ignoring the groups, it is {self._both(region.crude_shares)}.")
        return remarks

    def _adjusted(self, region: Region) -> bool:
        return formats.two_shares(*region.shares) != formats.two_shares(*region.crude_shares)

    def _both(self, shares: tuple[float, float]) -> str:
        a, b = formats.two_shares(*shares)
        return f"{b} of {self.names[1]}, {a} of {self.names[0]}"

    def map_caption(self, surface: Surface) -> str:
        (a, b), columns = self.names, listing(quoted(axis.name) for axis in surface.axes)
        text = (
            f"The density ratio on {columns} alone. Above 1, rows are more common in {a}; below 1, "
            f"in {b}. The tables' sizes are evened out."
        )
        if surface.incomplete:
            text += f" Not shown, for a missing value: {count(surface.incomplete, 'row')}."
        if not self.result.differs:
            text += " Since no difference was found, any pattern here may be chance."
        return text

    @property
    def typical(self) -> str:
        a, b = self.names
        text = (
            f"The rows whose values point most to their own table. The ratio says how many times "
            f"more common such rows are in {a} than in {b}, by a model that did not see the row."
        )
        pair = self.result.plan.tables
        if pair.origin is not None and pair.a.index.dtype.kind == "i":
            text += " Rows are counted from 0, as in the preview and the weights."
        return text

    def typical_cells(self) -> tuple[list[str], list[tuple[int, list[str]]]]:
        """A header, and each row's side and cells. There are no rows if they would show chance."""
        table, effect = self.result.typical_rows, self.result.effect
        if table is None or effect is None or not (self.result.differs and effect.size):
            return [], []
        shown = table.iloc[:, :TYPICAL_COLUMNS]
        # An ID, if there is one, leads the table's columns. It belongs beside the row's number.
        ids = int(
            any(c.kind == "id" and c.name == shown.columns[0] for c in self.result.plan.columns)
        )
        header = ["Row", *(printable(name, 40) for name in shown.columns)]
        header.insert(1 + ids, "Ratio")
        units = {column.name: column.unit for column in self.result.plan.columns}
        rows = []
        for (name, row, ratio), *values in shown.itertuples(name=None):
            cells = [printable(row, 30), *map(formats.cell, values, map(units.get, shown.columns))]
            cells.insert(1 + ids, _ratio(ratio))
            rows.append((self.result.names.index(name), cells))
        return header, rows


def _ratio(value: float) -> str:
    if value >= MAX_RATIO:
        return f"{MAX_RATIO:g}+"
    return f"<{1 / MAX_RATIO:g}" if value < 1 / MAX_RATIO else formats.number(value)
