"""What the stage draws of a run: the rows, how they are tied, and each split's surface."""

import base64
import time
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.lazy import cached_property
from lstt_core.permutation.picture import Picture
from lstt_core.permutation.run import PermutationRun
from lstt_core.plots.field import (
    ALONE_CHANCE,
    LEAST_LEAN,
    REACH,
    SHOWN_ROWS,
    SUPPORTED,
    Extent,
    Field,
    Ratio,
    ratio_field,
    rows_in_view,
)
from lstt_core.plots.live.problem import live_problem
from lstt_core.plots.marks import P_COLOR, Q_COLOR
from lstt_core.plots.plane import Plane, column_plane, measured_columns, missing_flags
from lstt_core.plots.scale import BELOW_ZERO, COLORED, FLOOR, Scale
from lstt_core.ratio.density_ratio import FittedRatio
from lstt_core.stats.classic import ClassicStatistic

# A subsample that ignores the labels is used if it keeps about this many rows of either sample.
FEWEST_DRAWN = 30
# The colours of a witness function end no lower than this many times a shuffle's peak.
SHUFFLE_ROOM = 2
RAMP_COLORS = 129
TRUTH_WORDS = "We know the true ratio only because the computer generated these samples."

Cell = tuple[int, int]


class Scene:
    """One run, seen on one plane. `truth` is the true ratio, where it is known.

    `hand` is the `Grasp` of hand.js with `rows` for all pooled rows, or says why there is none.
    """

    def __init__(
        self,
        run: PermutationRun,
        plane: Plane | None = None,
        extent: Extent | None = None,
        names: tuple[str, str] = ("P", "Q"),
        truth: Ratio | None = None,
        hand: dict[str, Any] | str = "",
    ) -> None:
        self.run, self.samples, self.hand = run, run.statistic.samples, hand
        self.plane = plane or column_plane(self.samples)
        self.observed = run.statistic.picture(0)
        ground = ratio_field(self.observed.function, self.samples, self.plane, None, extent, names)
        self.ground, self._grid, self._values = ground, ground.grid, ground.values.ravel()
        self._supported = ground.support.ravel() > SUPPORTED
        self.scale = Scale(self._limit(), self.observed.reverse)
        # A true ratio cannot be laid beside a witness function.
        self.truth = None if self.observed.is_witness else truth
        self.drawn = self._drawn()

    @cached_property
    def setting(self) -> dict[str, Any]:
        """All that stays the same from one shuffle to the next."""
        ground, observed, hand = self.ground, self.observed, self.hand
        points = self.plane.places(self.samples.pooled, self.drawn)
        ties, tie_words = self._ties()
        span = self.scale.span(self._values[self._supported])
        about = [self.run.statistic.meaning, observed.explanation, self.plane.description]
        return {
            "title": observed.title,
            "about": " ".join(filter(None, about)),
            "labels": ground.labels,
            "names": ground.names,
            "colors": [P_COLOR, Q_COLOR],
            "extent": ground.extent,
            "remark": rows_in_view(points, ground.extent, len(self.samples.pooled)),
            "levels": ground.levels,
            "points": self._shares(points),
            "ties": ties,
            "tieWords": tie_words,
            "size": len(ground.axes[0]),
            "support": _packed(ground.support),
            "supported": SUPPORTED,
            "reach": REACH,
            "alone": {"chance": ALONE_CHANCE, "lean": LEAST_LEAN},
            "scale": _scale(self.scale, span)
            | {"relative": observed.relative, "signed": isinstance(observed.function, FittedRatio)},
            "observed": self._frame(observed, self._values, 0),
            "truth": self.truth and TRUTH_WORDS,
            "map": self.loss_table,
            **self._live(),
            "hand": None
            if isinstance(hand, str)
            else hand | {"rows": hand["rows"][self.drawn].tolist()},
            "fixed": hand if isinstance(hand, str) else "",
        }

    @cached_property
    def loss_table(self) -> dict[str, Any] | None:
        test = self.run.statistic
        if not isinstance(test, ClassicStatistic) or test.observed_ratio.cv_scores is None:
            return None
        return loss_table(test.observed_ratio, bool(test.settings["sigma"]))

    def shuffle(self, index: int) -> dict[str, Any]:
        """The labels and the surface of a split, and the processor time that they took."""
        started = time.thread_time()
        picture = self.run.statistic.picture(index)
        frame = self._frame(picture, picture.function(self._grid), index)
        return frame | {"seconds": time.thread_time() - started}

    def preview(self, cell: Cell) -> dict[str, Any]:
        """The observed samples, fitted at another cell of `loss_table`."""
        assert isinstance(self.run.statistic, ClassicStatistic)
        picture = self.run.statistic.picture(0, cell)
        return self._frame(picture, picture.function(self._grid), 0)

    def true_frame(self) -> dict[str, Any]:
        assert self.truth is not None
        frame: dict[str, Any] = self.setting["observed"]
        return frame | {"values": _packed(self.truth(self._grid)), "detail": "", "exact": True}

    def field(self, index: int = 0, function: Ratio | None = None) -> Field:
        """For a still of split `index`, with its own surface unless another is given."""
        surface = function or self.run.statistic.picture(index).function
        rows, ground = self.run.rows(index), self.ground
        field = ratio_field(
            surface, self.samples, self.plane, rows, ground.extent, ground.names, self.scale
        )
        return field if function else field.readable()

    def _live(self) -> dict[str, Any]:
        """The browser's problem, with the axes as its first columns and only flags after them."""
        test, shown, flags = self.run.statistic, self.plane.columns, missing_flags(self.samples)
        if sorted(shown) != measured_columns(self.samples) or not (live := live_problem(test)):
            return {"live": None}
        order = [*shown, *flags.values()]
        rows, scale = self.samples.pooled[:, order].tolist(), [live["scale"][j] for j in order]
        blanks = [
            {
                "axis": shown.index(j),
                "flag": order.index(flag),
                "scaled": test.settings["standardize"],
            }
            for j, flag in flags.items()
        ]
        live |= {"rows": rows, "scale": scale}
        return {"live": live, "drawn": self.drawn.tolist(), "blanks": blanks}

    def _shares(self, points: FloatArray) -> Any:
        """Places as shares of each axis."""
        low, high = np.array(self.ground.extent).T
        return np.round((points - low) / (high - low), 4).tolist()

    def _frame(self, picture: Picture, values: FloatArray, index: int) -> dict[str, Any]:
        in_q = np.ones(len(self.samples.pooled), dtype=bool)
        in_q[self.run.rows(index).a] = False
        sides = "".join(np.where(in_q[self.drawn], "1", "0"))
        frame = {"sides": sides, "values": _packed(values), "detail": picture.detail}
        return frame if index else frame | {"bumps": self._bumps(picture.function)}

    def _bumps(self, ratio: Ratio) -> dict[str, Any] | None:
        """The `Bumps` of bumps.js."""
        test, columns = self.run.statistic, list(self.plane.columns)
        if not (isinstance(ratio, FittedRatio) and isinstance(test, ClassicStatistic) and columns):
            return None
        placed, spans = self.plane.has_place(ratio.centers), np.ptp(self.ground.extent, axis=1)
        return {
            "centres": self._shares(self.plane.project(ratio.centers[placed])),
            "weights": ratio.coef[1:][placed].tolist(),
            "radii": (ratio.sigma * test.model.scaling.scale[columns] / spans).tolist(),
            "constant": float(ratio.coef[0]),
            "sigma": float(ratio.sigma),
            "count": len(ratio.centers),
        }

    def _limit(self) -> float | None:
        """A witness has no natural unit, so one is chosen in which chance looks pale."""
        if not self.observed.is_witness:
            return None
        shuffled = self.run.statistic.picture(1).function(self._grid)
        peaks = np.abs([self._values, SHUFFLE_ROOM * shuffled])[:, self._supported]
        return float(f"{peaks.max(initial=0.0):.1g}") or 1.0

    def _drawn(self) -> IntArray:
        """The same rows in every shuffle. Under a design, they are whole units."""
        samples, most = self.samples, 2 * SHOWN_ROWS
        expected = most * min(samples.m, samples.n) / len(samples.pooled)
        if expected >= FEWEST_DRAWN:
            rows = samples.design.whole_units(self.run.seed, most)
        else:
            rows = self.run.rows(0).at_most(most).both
        rows = np.sort(rows)
        return rows[self.plane.has_place(samples.pooled[rows])]

    def _ties(self) -> tuple[dict[str, Any] | None, str]:
        """Each drawn row's unit, swap and stratum, or −1 where it has none, and their key."""
        design = self.samples.design
        ties = design.ties(self.drawn) if len(self.drawn) else {}
        words = {
            "unit": f"Lines join the rows of a {design.noun}. A shuffle gives them all one label.",
            "swap": "A grey line joins two partners. A shuffle can only swap their labels.",
            "stratum": "A shuffle moves labels only inside each dashed outline.",
        }
        key = " ".join(words[name] for name, codes in ties.items() if (codes >= 0).any())
        return {name: codes.tolist() for name, codes in ties.items()} or None, key


def _scale(scale: Scale, span: tuple[float, float]) -> dict[str, Any]:
    return {
        **vars(scale),
        "colored": COLORED,
        "floor": FLOOR,
        "below": np.rint(scale.colors(np.array([BELOW_ZERO]))[0]).astype(int).tolist(),
        "span": span,
        "ticks": list(scale.ticks(*span).items()),
        "labels": scale.labels,
        "ramp": np.rint(scale.ramp(RAMP_COLORS)).astype(int).tolist(),
    }


def _packed(values: ArrayLike) -> str:
    """Little-endian 32-bit floats in Base64."""
    return base64.b64encode(np.clip(values, -1e30, 1e30).astype("<f4").tobytes()).decode()


def loss_table(ratio: FittedRatio, absolute: bool = False) -> dict[str, Any]:
    """The cross-validation map: the held-out loss of every cell, indexed [σ][λ].

    σ is in median distances, or with `absolute` in the units the kernel sees.
    """
    if (scores := ratio.cv_scores) is None:
        raise ValueError("A grid of one cell has no cross-validation map.")
    widths = ratio.sigma_grid if absolute else ratio.sigma_grid / ratio.median_distance
    # Losses can span orders of magnitude, so the shade shows the share of cells that are worse.
    worse = (scores[..., None] < scores.ravel()).mean(axis=-1)
    return {
        "across": "kernel width σ" if absolute else "kernel width σ (× median)",
        "sigmas": widths.tolist(),
        "lams": ratio.lam_grid.tolist(),
        "losses": scores.clip(-1e300, 1e300).tolist(),
        "shades": (0.06 + 0.46 * worse**2).tolist(),
        "chosen": ratio.cell,
    }
