"""A column's change as its study design sees it: within pairs, inside strata, between clusters."""

from dataclasses import dataclass, replace

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.design.free import Design, Subgroups
from lstt_core.findings.changes import CLEAR, Change, column_changes
from lstt_core.numerics.scaling import group_means
from lstt_core.samples.variables import Variable

SHOWN_STRATA = 6
# The crude gap is named if it is off the adjusted one by this share of it, and by 0.1 SD.
NOTABLE = 0.2
# A change within pairs is named from this many standard errors. Few pairs cannot reach more.
CLEAR_IN_PAIRS = 2.0
# Balanced samples are drawn with this many rows at least, so that their shares are not coarse.
FEWEST_BALANCED = 200


@dataclass(frozen=True, eq=False)
class Steps:
    values: FloatArray  # B's mean less A's in each swap


@dataclass(frozen=True, eq=False)
class UnitMeans:
    sides: tuple[FloatArray, FloatArray]


@dataclass(frozen=True, eq=False)
class Gaps:
    """A mean, or a level's share, in each table: crude, adjusted, and in the largest subgroups."""

    means: FloatArray  # (2 + subgroups, 2)
    subgroups: list[str]
    level: list[int]


@dataclass(frozen=True, eq=False)
class Parts:
    """Some of a column's words, options or levels, or two axes. Those that moved are first."""

    variables: tuple[Variable, ...]
    clear: int  # how many, from the first, moved by more than the best of so many would by chance


# What a finding's picture shows.
Detail = Steps | UnitMeans | Gaps | Parts | Variable
Seen = tuple[tuple[Change, ...], Detail]


def as_seen(variable: Variable, design: Design, differs: bool) -> Seen:
    """The changes, which have no aspect unless the column `differs`, and what to draw."""
    if groups := design.subgroups:
        return _inside(variable, design, groups, differs)
    changes, detail = _between(variable, design, differs)
    return changes if differs else (), detail


def balanced(variable: Variable, design: Design) -> Variable:
    """Both tables redrawn with the same mix of subgroups, if there are any. Nothing is random."""
    if design.subgroups is None:
        return variable
    sides = []
    for values, weights in zip(
        *(np.split(rows, [design.m]) for rows in (variable.values, design.weights)), strict=True
    ):
        order = np.argsort(values)
        shares = np.cumsum(weights[order]) / weights.sum()
        rows = max(round(1 / (np.diff(shares, prepend=0) ** 2).sum()), FEWEST_BALANCED)
        sides.append(values[order][np.searchsorted(shares, (np.arange(rows) + 0.5) / rows)])
    return replace(variable, values=np.concatenate(sides), m=len(sides[0]))


def _between(variable: Variable, design: Design, differs: bool) -> Seen:
    means, steps = design.unit_means(variable.values), design.steps(variable.values)
    plain = column_changes(variable) if differs or means else ()
    if steps is not None:
        return _in_swaps(variable, design, plain)
    shifted = variable.levels is None and plain and plain[0].aspect == "location"
    return plain, UnitMeans(means) if means and shifted else variable


def _in_swaps(variable: Variable, design: Design, plain: tuple[Change, ...]) -> Seen:
    def clarity(steps: FloatArray) -> float:
        return max(abs(one.sum()) / (np.linalg.norm(one) or 1.0) for one in (steps, np.sign(steps)))

    candidates = [(level, np.asarray(design.steps(own))) for level, own in variable.quantities()]
    level, steps = max(candidates, key=lambda one: round(clarity(one[1]), 9))
    if (clarity(steps) < CLEAR_IN_PAIRS and plain) or not steps.any():
        return plain, variable
    down, up, step = int((steps < 0).sum()), int((steps > 0).sum()), steps.mean()
    if level:
        return (Change("share", "level steps", (down, up), [len(steps), step, *level]),), variable
    measure, mean = "mean step", []
    if step * (up - down) < 0 and abs(up - down) > CLEAR_IN_PAIRS * np.sqrt(up + down):
        measure, step, mean = "median step", np.median(steps[steps != 0]), [step]
    gaps = (change for change in plain if change.aspect == "missingness")
    change = Change("location", measure, (down, up), [len(steps), step, *mean])
    return (change, *gaps), Steps(steps)


def _inside(variable: Variable, design: Design, groups: Subgroups, differs: bool) -> Seen:
    even = balanced(variable, design)
    plain = column_changes(even) if differs else ()
    scored = [(level, own, _scores(own, design, groups)) for level, own in variable.quantities()]
    level, values, scores = max(scored, key=lambda one: round(np.abs(one[2]).max(), 9))
    leading = int(np.abs(scores[1:]).argmax())
    # One stratum tells more than all of them together only if the others do not follow it.
    alone = groups.names and abs(scores[1 + leading]) > max(abs(scores[0]) + 1, CLEAR)
    if differs and not alone and not (plain and plain[0].aspect in ("location", "share")):
        return plain, even
    side = (np.arange(len(values)) >= design.m).astype(np.intp)
    crude, adjusted = group_means(values, side, 2), np.array(design.contrast(values).means)
    own = group_means(values, 2 * groups.codes + side, 2 * len(groups.is_swap)).reshape(-1, 2)
    aspect, changes = "share" if level else "location", []
    if differs and alone:
        changes.append(Change(aspect, "one subgroup", own[leading], [*level, leading]))
        changes.append(Change("", "all subgroups", adjusted, level))
    elif differs:
        changes.append(Change(aspect, "inside", adjusted, level))
    inside, overall = np.diff(adjusted)[0], np.diff(crude)[0]
    if abs(overall - inside) > max(NOTABLE * abs(inside), NOTABLE * np.nanstd(values) / 2):
        changes.append(Change("", "crude", crude, level))
    shown = sorted(groups.largest()[: SHOWN_STRATA if groups.names else 0])
    means = np.array([crude, adjusted, *own[shown]])
    return tuple(changes), Gaps(means, [groups.names[code] for code in shown], level)


def _scores(values: FloatArray, design: Design, groups: Subgroups) -> FloatArray:
    """The gap in standard errors: inside all subgroups together, and then inside each."""
    rest = np.nan_to_num(design.residualise(values))
    labels = design.residualise(np.repeat([0.0, 1.0], [design.m, design.n]))
    sums = np.bincount(groups.codes, labels * rest)
    variances = np.bincount(groups.codes, labels**2) * group_means(rest**2, groups.codes)
    return np.r_[sums.sum(), sums] / np.sqrt(np.maximum(np.r_[variances.sum(), variances], 1e-300))
