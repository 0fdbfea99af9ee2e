"""The rows of a view with their moves, and the scene in which the stage shows them."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.arrays import IntArray
from lstt_core.base.lazy import cached_property
from lstt_core.permutation.run import PermutationRun
from lstt_core.plots.field import Extent, extent_of
from lstt_core.plots.plane import (
    Plane,
    axis_column,
    column_plane,
    measured_columns,
    principal_plane,
)
from lstt_core.plots.playback.scene import Scene
from lstt_core.samples.samples import Samples, as_samples
from lstt_core.scenarios.examples import EXAMPLES
from lstt_core.tables.plan import ColumnPlan, plan_columns
from lstt_core.tables.two_tables import TwoTables
from lstt_core.workbench.moves import MAX_MOVES, Moves, moved
from lstt_core.workbench.sources import PAD_SIZE, Drawn, FromExample, Generated, Source, own_columns

# The axes hold still under the hand, unless they would keep less than this share of the rows.
LEAST_IN_VIEW = 0.9


@dataclass(frozen=True, eq=False)
class StageRows:
    """Tables need their `plan`. The `moves` are made only if all of them fit these rows."""

    source: Source
    tables: TwoTables
    plan: ColumnPlan | None = None
    moves: Moves = ()

    @cached_property
    def unmoved(self) -> Samples:
        return self.plan.samples() if self.plan else as_samples(self.tables.a, self.tables.b)

    @cached_property
    def made(self) -> Moves:
        sizes = len(self.tables.a), len(self.tables.b)
        fit = (len(m.by) == len(self._names) and (m.row or 0) < sizes[m.side] for m in self.moves)
        return self.moves if self.moves and not self.why_fixed and all(fit) else ()

    @cached_property
    def samples(self) -> Samples:
        if not self.made:
            return self.unmoved
        if self.moved_plan:
            return self.moved_plan.samples()
        tables = moved(self.tables, self._names, self.made)
        return as_samples(tables.a, tables.b)

    @cached_property
    def moved_plan(self) -> ColumnPlan | None:
        if not (self.plan and self.made):
            return self.plan
        return plan_columns(moved(self.tables, self._names, self.made), **self.plan.settings)

    @cached_property
    def why_fixed(self) -> str:
        """Empty if a drag can be written as a sum on the tables' own cells."""
        variables, origin = self.unmoved.variables, self.tables.origin
        if len(variables) > 2 or any(one.levels or one.is_date for one in variables):
            return "To drag the points, compare one or two columns of numbers."
        rows, frames = self._table_rows, (self.tables.a, self.tables.b)
        is_plain = (
            (origin is None or not (origin.columns or origin.every))
            and len(np.unique(rows)) == len(rows)
            and all(set(self._names) <= set(frame.select_dtypes("number")) for frame in frames)
            and np.array_equal(
                pd.concat([frame[self._names] for frame in frames]).astype(float).to_numpy()[rows],
                np.column_stack([one.values for one in variables]),
                equal_nan=True,
            )
        )
        if is_plain:
            return ""
        return "These points cannot be dragged, because they are not plain rows of two tables."

    @cached_property
    def default_axes(self) -> tuple[int, ...]:
        """Measurements make a better picture than categories; an example names its best first."""
        samples, measured = self.unmoved, measured_columns(self.unmoved)
        if samples.d <= 2:
            return tuple(measured)
        used = self.plan.used if self.plan else ()
        liked = [*(own_columns(self.source) or ()), *(c.name for c in used if c.kind == "number")]
        named = [samples.columns.index(name) for name in liked if name in samples.columns]
        return tuple(dict.fromkeys([*named, *measured]))[:2]

    @property
    def are_pixels(self) -> bool:
        """Two pixels say little of a picture, so these open on their principal components."""
        return isinstance(self.source, FromExample) and bool(EXAMPLES[self.source.example].pixels)

    def shown_axes(self, axes: tuple[int, ...]) -> tuple[int, ...]:
        """The array columns that stand for these, or the default ones if they make no picture."""
        own = {axis_column(self.unmoved, j): j for j in axes if j < self.unmoved.d}
        fits = len(own) == len(self.default_axes) and self.unmoved.d > 2
        return tuple(own) if fits else self.default_axes

    def scene(self, run: PermutationRun, axes: tuple[int, ...] | None = ()) -> Scene:
        """`run` is a run on `samples`, and `axes` are those of a `Display`."""
        source, samples, settings = self.source, run.statistic.samples, run.statistic.settings
        if (axes is None or (self.are_pixels and not axes)) and samples.d > 2:
            plane = principal_plane(samples)
        else:
            plane = column_plane(samples, *self.shown_axes(axes or ()))
        p, q = self.tables.names
        names = (p, q) if (p, q) == ("P", "Q") else (f"P: {p}", f"Q: {q}")
        truth = None
        if isinstance(source, Generated) and not self.made:
            # The other tests show the true ratio as the classic test's defaults would.
            relative, reverse = settings.get("relative", 0.0), settings.get("direction") == "q/p"
            truth = partial(source.true_ratio, relative=relative, reverse=reverse)
        return Scene(run, plane, self._extent(plane), names, truth, self._hand(plane))

    @cached_property
    def _names(self) -> list[str]:
        return [column.name for column in self.unmoved.table]

    @cached_property
    def _table_rows(self) -> IntArray:
        """The place of each pooled row in the two tables, A's first."""
        if self.plan is None:
            return np.arange(len(self.unmoved.pooled))
        return self.plan.input_rows[self.plan.arranged.collection.informative()[0]]

    def _hand(self, plane: Plane) -> dict[str, Any] | str:
        measured = measured_columns(self.unmoved)
        if self.why_fixed or sorted(plane.columns) != measured:
            return self.why_fixed or "To drag the points, show their own columns under View."
        rows, first = self._table_rows, len(self.tables.a)
        return {
            "rows": np.where(rows < first, rows, rows - first),
            "columns": [measured.index(column) for column in plane.columns],
            "moves": [asdict(move) for move in self.made],
            "most": MAX_MOVES,
        }

    def _extent(self, plane: Plane) -> Extent | None:
        extent = ((0.0, PAD_SIZE), (0.0, PAD_SIZE)) if isinstance(self.source, Drawn) else None
        if not (self.made and plane.columns):
            return extent
        before = np.array(extent or extent_of(self.unmoved, plane))
        points = plane.project(self.samples.pooled)
        if ((points >= before[:, 0]) & (points <= before[:, 1])).all(axis=1).mean() < LEAST_IN_VIEW:
            both = np.hstack([before, extent_of(self.samples, plane)])
            before = np.column_stack([both.min(axis=1), both.max(axis=1)])
        return tuple(map(tuple, before.tolist()))
