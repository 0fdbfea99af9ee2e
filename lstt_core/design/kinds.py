"""The designs that a user can name. Each says how its units and strata follow from the codes."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.base.errors import InputError
from lstt_core.base.notes import Note
from lstt_core.base.wording import count, listing
from lstt_core.design.collection import Collection
from lstt_core.design.contrast import centred
from lstt_core.design.free import Subgroups
from lstt_core.design.units import UnitDesign
from lstt_core.numerics.scaling import renumbered

# Sizes differ systematically when they lean this many standard errors, and by this share.
CLEAR_LEAN, LEAST_LEAN = 3.3, 0.1
# With fewer swaps than this, no verdict is given at the usual level anyway.
FEWEST_JUDGED_SWAPS = 6


class Moving(UnitDesign):
    """Rows with one code move together. If both samples have the code, its two parts swap."""

    @classmethod
    def moving(
        cls, given: Collection, role: str, codes: IntArray, outer: IntArray | None = None
    ) -> Self:
        """Units that do not swap exchange inside their `outer`."""
        codes = renumbered(codes)
        outer = np.zeros_like(codes) if outer is None else renumbered(outer)
        stratum = np.where(given.in_both(codes), outer.max() + 1 + codes, outer)
        design = cls(given.m, 2 * codes + given.in_x, stratum)
        design._check_swaps(given.name(role), "stretch" if role == "time" else "value")
        return design

    def _check_swaps(self, name: str, each: str) -> None:
        """A swap is fair only if neither sample's part is the larger one as a rule."""
        lean = 2 * self.shares(self.observed)[self.is_swap] - 1
        if len(lean) < FEWEST_JUDGED_SWAPS or abs(lean.mean()) <= LEAST_LEAN:
            return
        # Among few swaps, even a unanimous lean cannot reach the usual bound.
        if abs(lean.sum()) > min(CLEAR_LEAN, 0.9 * np.sqrt(len(lean))) * np.linalg.norm(lean):
            raise InputError(
                f"For each {each} of {name}, the {'first' if lean.sum() > 0 else 'second'} table "
                f"has more rows as a rule ({(1 + abs(lean.mean())) / 2:.0%} of them on average). "
                "Swapping such unequal parts gives false alarms. Compare rows inside each "
                f"{each} instead, with `within`."
            )


class Pairs(Moving):
    noun = "pair"
    assumes = "that the pairs are independent of each other"

    @classmethod
    def build(cls, given: Collection, values: FloatArray, names: Sequence[str]) -> Self:
        design = cls.moving(given, "paired", given.codes["paired"])
        pairs = f"{count(len(design.units), 'pair')}{given.by('paired')}"
        design.account = given.account(f"The shuffles swapped the two sides of {pairs}.")
        return design


class Clusters(Moving):
    noun = "cluster"
    assumes = "that the clusters are independent of each other"

    @classmethod
    def build(cls, given: Collection, values: FloatArray, names: Sequence[str]) -> Self:
        if len(given.codes) > 1:
            _check_nested(given, *given.codes)
        codes, by = given.codes["cluster"], given.by("cluster")
        design = cls.moving(given, "cluster", codes, given.codes.get("within"))
        shared = len(np.unique(codes[given.in_both(codes)]))
        steps = []
        if single := len(design.observed) - 2 * shared:
            inside = f" inside their groups{given.by('within')}" if "within" in given.codes else ""
            steps.append(f"moved {count(single, 'whole cluster')}{by}{inside}")
        if shared:
            parts = "all the pairs of a cluster at once, in" if "paired" in given.codes else ""
            steps.append(f"swapped {parts or 'the two parts of'} {count(shared, 'cluster')}{by}")
        design.account = given.account(f"The shuffles {listing(steps)}.", *design._lopsided())
        return design

    def _lopsided(self) -> list[str]:
        single = ~self.is_swap[self.stratum_of_unit]
        sizes: FloatArray = np.log(self.unit_rows[single])
        x, y = sizes[self.observed[single]], sizes[~self.observed[single]]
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


class Within(UnitDesign):
    """Rows are compared inside their strata, whose own levels and mix do not count."""

    assumes = "independent rows inside each subgroup"

    @classmethod
    def build(cls, given: Collection, values: FloatArray, names: Sequence[str]) -> Self:
        codes = given.codes["within"]
        design = cls(given.m, np.arange(len(codes)), codes)
        first = np.unique(design.stratum, return_index=True)[1]
        groups = f"{count(len(first), 'group')}{given.by('within')}"
        design.account = given.account(
            f"The shuffles moved rows only inside {groups}.",
            subgroups=tuple(given.subgroups[code] for code in codes[first] if given.subgroups),
        )
        return design

    @property
    def subgroups(self) -> Subgroups:
        by = dict(self.account.settings).get("within", ())
        of_rows = self.noun == Within.noun
        return Subgroups(self.stratum, self.is_swap, of_rows, self.account.subgroups, by)

    @property
    def crude(self) -> UnitDesign:
        return UnitDesign(self.m, self.unit, np.zeros_like(self.stratum))

    def residualise(self, values: FloatArray) -> FloatArray:
        return centred(values, self.stratum)


class ClustersWithin(Clusters, Within):
    pass


def _check_nested(given: Collection, inner: str, outer: str) -> None:
    own = renumbered(given.codes[inner])
    first = np.unique(renumbered(own, given.codes[outer]), return_index=True)[1]
    if spanning := int((np.bincount(own[first]) > 1).sum()):
        raise InputError(
            f"Each value of {given.name(inner)} must lie inside one value of "
            f"{given.name(outer)}, but {spanning:,} of them span several. If they are numbered "
            "anew in each, make a column that joins the two."
        )
