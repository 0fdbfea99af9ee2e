"""How the rows were collected, and the design that follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from lstt_core.base.arrays import BoolArray, FloatArray, IntArray
from lstt_core.base.blocks import FEWEST_BLOCKS, cut_blocks
from lstt_core.base.design import Account
from lstt_core.base.errors import InputError
from lstt_core.base.notes import Note
from lstt_core.base.samples import MIN_ROWS, Samples
from lstt_core.base.units import UnitDesign, renumbered
from lstt_core.base.wording import count, listing, quoted

PARTS = ("paired", "cluster", "within", "time")
COMBINATIONS = (
    {"cluster", "within"},
    {"paired", "cluster"},
    {"count", "within"},
    {"count", "cluster"},
)
# Sizes differ systematically when they lean this many standard errors, and by this share.
CLEAR_LEAN, LEAST_LEAN = 3.3, 0.1
# With fewer swaps than this, no verdict is given at the usual level anyway.
FEWEST_JUDGED_SWAPS = 6


def check_combination(parts: Mapping[str, Any]) -> None:
    given = [name for name, value in parts.items() if value is not None and value is not False]
    if len(given) > 1 and set(given) not in COMBINATIONS:
        raise InputError(
            f"{listing(given)} cannot be combined. What goes together: cluster with within, "
            "paired with cluster, and count with within or with cluster."
        )


@dataclass(frozen=True, eq=False)
class Collection:
    """`codes` has, for each of the PARTS in use, a whole number for each pooled row; −1 is missing.

    Codes of "time" rise with the time. `names` says what messages call each part, such as a
    column's name in quotes, and `settings` are the keywords that the user gave.
    """

    m: int
    codes: Mapping[str, IntArray]
    names: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    days: IntArray | None = None  # each row's date, if the times are clock times over many days

    def __post_init__(self) -> None:
        check_combination(self.codes)
        for part in ("cluster", "time"):
            if part in self.codes and (blank := int((self.codes[part] < 0).sum())):
                raise InputError(
                    f"{self._name(part)} is missing in {count(blank, 'row')}, so their {part} is "
                    "not known. Fill it in, or drop those rows."
                )

    def informative(self) -> tuple[BoolArray, Self]:
        """The rows that can be compared with rows of the other sample, and their collection."""
        part = next((part for part in ("paired", "within") if part in self.codes), None)
        if part is None:
            return np.ones(len(self._in_x), dtype=bool), self
        codes = renumbered(self.codes[part])
        shares = np.bincount(codes, self._in_x) / np.bincount(codes)
        kept = ((shares > 0) & (shares < 1))[codes]
        if part == "paired":
            kept &= self.codes[part] >= 0
        m, n = int(kept[: self.m].sum()), int(kept[self.m :].sum())
        if min(m, n) < MIN_ROWS:
            found = "Only one value" if m else "No value"
            raise InputError(
                f"{found} of {self._name(part)} occurs in both tables, so there is too little to "
                f"compare {'in pairs' if part == 'paired' else 'within its values'}. Choose a "
                "column whose values the tables share."
            )
        if kept.all():
            return kept, self
        rows, strata = count(int((~kept).sum()), "row"), len(np.unique(codes[~kept]))
        note = (
            f"Left out: {rows} without a partner in the other table."
            if part == "paired"
            else f"Left out: {rows}, whose {self._name(part)} occurs in one table only "
            f"({count(strata, 'value')})."
        )
        left = {name: values[kept] for name, values in self.codes.items()}
        return kept, replace(self, m=m, codes=left, notes=(*self.notes, note))

    def apply(self, samples: Samples) -> Samples:
        """The informative rows, under their design."""
        if not self.codes:
            return samples
        kept, left = self.informative()
        if left is not self:
            samples = replace(samples, pooled=samples.pooled[kept], m=left.m)
        return replace(samples, units=left._design(samples))

    @property
    def _in_x(self) -> BoolArray:
        return np.arange(len(next(iter(self.codes.values())))) < self.m

    def _name(self, part: str) -> str:
        return self.names.get(part, f"`{part}`")

    def _by(self, part: str) -> str:
        return f" (by {self.names[part]})" if part in self.names else ""

    def _design(self, samples: Samples) -> UnitDesign:
        codes, rows = self.codes, np.arange(len(self._in_x))
        parts = tuple(part for part in PARTS if part in codes)
        account = Account(parts, "", self.notes, tuple(self.settings.items()))
        if parts == ("within",):
            strata = count(len(np.unique(codes["within"])), "group")
            shuffled = f"The shuffles moved rows only inside {strata}{self._by('within')}."
            return UnitDesign(self.m, rows, codes["within"], replace(account, shuffled=shuffled))
        if "time" in codes:
            return self._blocks(samples, account)
        part = "cluster" if "cluster" in codes else "paired"
        if len(parts) > 1:
            self._check_nested(*parts)
        design = self._moving(codes[part], codes.get("within", np.zeros_like(rows)), account)
        self._check_swaps(design, part)
        design.account = replace(
            account,
            shuffled=self._words(design, part),
            notes=(*self.notes, *self._lopsided(design)),
        )
        return design

    def _moving(self, cluster: IntArray, outer: IntArray, account: Account) -> UnitDesign:
        """A cluster in both samples swaps its parts. The others exchange inside their `outer`."""
        cluster, outer = renumbered(cluster), renumbered(outer)
        shares = np.bincount(cluster, self._in_x) / np.bincount(cluster)
        in_both = ((shares > 0) & (shares < 1))[cluster]
        stratum = np.where(in_both, outer.max() + 1 + cluster, outer)
        return UnitDesign(self.m, 2 * cluster + self._in_x, stratum, account)

    def _words(self, design: UnitDesign, part: str) -> str:
        shared = int(
            np.isin(np.unique(self.codes[part][: self.m]), self.codes[part][self.m :]).sum()
        )
        single = len(design.observed) - 2 * shared
        if part == "paired":
            return f"The shuffles swapped the two sides of {count(shared, 'pair')}{self._by(part)}."
        if "paired" in self.codes:
            clusters = f"{count(shared, 'cluster')}{self._by(part)}"
            return f"The shuffles swapped all the pairs of a cluster at once, in {clusters}."
        steps = []
        if single:
            inside = f" inside their groups{self._by('within')}" if "within" in self.codes else ""
            steps.append(f"moved {count(single, 'whole cluster')}{self._by(part)}{inside}")
        if shared:
            steps.append(f"swapped the two parts of {count(shared, 'cluster')}{self._by(part)}")
        return f"The shuffles {listing(steps)}."

    def _blocks(self, samples: Samples, account: Account) -> UnitDesign:
        time = self.codes["time"]
        blocks = cut_blocks(time.astype(float), samples.pooled, self.m)
        step = "row" if len(np.unique(time)) == len(time) else "time stamp"
        if blocks.too_short and self.days is not None:
            # A daily cycle passes for endless memory, yet whole days hold all of it.
            daily = cut_blocks(self.days.astype(float), samples.pooled, self.m)
            if not daily.too_short:
                blocks, step = daily, "day"
        design = self._moving(blocks.block, np.zeros_like(time), account)
        self._check_swaps(design, "time")
        what = (
            f"{count(len(np.unique(blocks.block)), 'block')} of about {count(blocks.length, step)}"
        )
        moved = "moved" if not design.is_swap.all() else "swapped the two parts of"
        notes = list(self.notes)
        if blocks.too_short or design.most_folds < FEWEST_BLOCKS:
            text = "The series is short for how long it remembers, so there are too few blocks"
            notes.append(
                Note(f"{text}, and p cannot be trusted. Use a longer stretch of time.", "caution")
            )
        if blocks.trending is not None:
            text = f"{quoted(samples.columns[blocks.trending])} has a trend inside one table"
            notes.append(
                Note(f"{text}. The blocks are then not alike, and p cannot be trusted.", "caution")
            )
        fewer, more = sorted(len(np.unique(own)) for own in np.split(blocks.block, [self.m]))
        design.account = replace(
            account,
            shuffled=f"The shuffles {moved} {what} in time{self._by('time')}, so p is approximate.",
            notes=tuple(notes),
            block_length=blocks.length,
            stub=blocks.too_short and FEWEST_BLOCKS * fewer < more,
        )
        return design

    def _check_nested(self, inner: str, outer: str) -> None:
        own = renumbered(self.codes[inner])
        if spanning := int(
            (
                np.bincount(
                    own[np.unique(renumbered(own, self.codes[outer]), return_index=True)[1]]
                )
                > 1
            ).sum()
        ):
            raise InputError(
                f"Each value of {self._name(inner)} must lie inside one value of "
                f"{self._name(outer)}, but {spanning:,} of them span several. If they are numbered "
                "anew in each, make a column that joins the two."
            )

    def _check_swaps(self, design: UnitDesign, part: str) -> None:
        """A swap is fair only if neither sample's part is the larger one as a rule."""
        lean = 2 * design.shares(design.observed)[design.is_swap] - 1
        if len(lean) < FEWEST_JUDGED_SWAPS or abs(lean.mean()) <= LEAST_LEAN:
            return
        # Among few swaps, even a unanimous lean cannot reach the usual bound.
        if abs(lean.sum()) > min(CLEAR_LEAN, 0.9 * np.sqrt(len(lean))) * np.linalg.norm(lean):
            larger = "first" if lean.sum() > 0 else "second"
            each = "stretch" if part == "time" else "value"
            raise InputError(
                f"For each {each} of {self._name(part)}, the {larger} table "
                f"has more rows as a rule ({(1 + abs(lean.mean())) / 2:.0%} of them on average). "
                "Swapping such unequal parts gives false alarms. Compare rows inside each "
                f"{each} instead, with `within`."
            )

    def _lopsided(self, design: UnitDesign) -> list[str]:
        single = ~design.is_swap[design.stratum_of_unit]
        sizes: FloatArray = np.log(design.unit_rows[single])
        x, y = sizes[design.observed[single]], sizes[~design.observed[single]]
        if not (len(x) and len(y)):
            return []
        gap, error = abs(x.mean() - y.mean()), sizes.std() * np.sqrt(1 / len(x) + 1 / len(y))
        if gap <= max(min(CLEAR_LEAN, 0.8 * np.sqrt(len(sizes))) * error, 4 * LEAST_LEAN):
            return []
        text = (
            f"One table's clusters are about {np.exp(gap):.1f} times as large as the other's. p is "
            "exact only if their sizes are alike too, so a p near the level is in doubt."
        )
        return [Note(text, "caution")]


def collection_of(m: int, n: int, paired: Any, cluster: Any, within: Any, time: Any) -> Collection:
    """From the keywords of the tests on arrays."""
    for name, flag in (("paired", paired), ("time", time)):
        if not isinstance(flag, bool | np.bool_):
            raise InputError(
                f"{name} must be True or False, and goes by the order of the rows. To name a "
                "column, use compare()."
            )
    check_combination(
        {"paired": bool(paired), "cluster": cluster, "within": within, "time": bool(time)}
    )
    codes: dict[str, IntArray] = {}
    settings: dict[str, Any] = {}
    if paired:
        codes["paired"], settings["paired"] = pairs_by_order(m, n), True
    if time:
        codes["time"], settings["time"] = np.arange(m + n), True
    for name, labels in (("cluster", cluster), ("within", within)):
        if labels is not None:
            codes[name] = own = _codes(name, labels, m, n)
            # Numbers stand for the labels, so that a stored result holds none of the data.
            settings[name] = [
                [None if c < 0 else c for c in side.tolist()] for side in (own[:m], own[m:])
            ]
    return Collection(m, codes, settings=settings)


def pairs_by_order(m: int, n: int) -> IntArray:
    if m != n:
        raise InputError(
            f"Pairing by the order of the rows needs as many in both samples, not {m:,} and "
            f"{n:,}. With a column that names the subject, compare() can match them."
        )
    return np.tile(np.arange(m), 2)


def _codes(name: str, labels: Any, m: int, n: int) -> IntArray:
    try:
        sides = (
            [] if isinstance(labels, str) else [np.asarray(side, dtype=object) for side in labels]
        )
        sizes = [len(side) for side in sides]
    except TypeError:
        sizes = []
    if sizes != [m, n]:
        raise InputError(
            f"{name} must be a pair: {m:,} labels for the rows of x, and {n:,} for those of y. "
            "To name a column, use compare()."
        )
    seen: dict[Any, int] = {}
    rows = (tuple(row) for side in sides for row in side.reshape(len(side), -1).tolist())
    return np.array(
        [-1 if all(map(_is_missing, row)) else seen.setdefault(row, len(seen)) for row in rows]
    )


def _is_missing(label: Any) -> bool:
    # NaN and NaT differ from themselves, and pandas' NA will not say.
    return label is None or ((label == label) is not True and (label == label) is not np.True_)
