"""What changed in a column, in a few words.

The permutations decide whether a column differs. The normal scores here only pick the words.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lstt_core.base.arrays import FloatArray
from lstt_core.base.wording import names as list_names
from lstt_core.base.wording import printable, quoted
from lstt_core.comparison.search.pairs import Pair, Term
from lstt_core.numerics.scaling import midranks
from lstt_core.phrasebook import formats
from lstt_core.samples.variables import SECONDS_A_DAY, Variable

# An aspect is named if it is this many standard errors out, and not dwarfed by another.
CLEAR = 2.6
SHARE_OF_STRONGEST = 0.25
# Looking at many ranges finds some by chance, so a change of shape has to be clearer.
SHAPE_HANDICAP = 1.4
RANGES = 20
FEW_VALUES = 12
NAMED_LEVELS = 2
# One value that holds this share of a table, such as earnings of 0, is described by itself.
PILE = 0.1
# The share of each tail that is pulled in, so that a stray code such as -999 picks no words.
TAIL = 0.025
# The levels that the plan gives to every spelling of no and yes.
YES_NO = (("no", "yes"), ("0", "1"))

Names = tuple[str, str]


@dataclass(frozen=True)
class Change:
    """`aspects` are among location, spread, shape, share, missingness and correlation, and the
    causes repeats, extremes and fit."""

    aspects: tuple[str, ...] = ()
    words: str = "no clear change"


@dataclass(frozen=True)
class _Aspect:
    name: str
    strength: float
    words: str


def column_change(variable: Variable, names: Names) -> Change:
    found = list(_missingness(variable, names))
    if min(map(len, variable.known())) > 0:
        found += (_numbers if variable.levels is None else _levels)(variable, names)
    found.sort(key=lambda aspect: -aspect.strength)
    if not found:
        return Change()
    # A gap in the data matters to its owner, however large the other changes are.
    named = found[:1] + [
        aspect
        for aspect in found[1:]
        if aspect.strength >= CLEAR
        and (
            aspect.name == "missingness"
            or aspect.strength >= SHARE_OF_STRONGEST * found[0].strength
        )
    ]
    return Change(tuple(aspect.name for aspect in named), "; ".join(a.words for a in named))


def pair_change(pair: Pair, names: Names) -> Change:
    def level(term: Term) -> str:
        levels = term.variable.levels
        return "" if levels is None or levels in YES_NO else f" = {quoted(levels[1])}"

    terms = pair.first, pair.second
    first, second = (quoted(term.variable.name) + level(term) for term in terms)
    a, b = formats.two_correlations(*pair.correlations)
    subject = f" of {first} with {second}" if any(map(level, terms)) else ""
    words = f"rank correlation{subject} changed: {a} in {names[0]}, {b} in {names[1]}"
    return Change(("correlation",), words)


def distance(variable: Variable) -> float:
    """The largest gap between the tables in the share of rows that meet one simple condition:
    being missing, being below some value, or having one of some levels."""
    sizes = np.array([variable.m, len(variable.values) - variable.m])
    blank = abs(np.subtract(*variable.missing()))
    if variable.levels is not None:
        shares = variable.counts() / sizes[:, None]
        return float((np.abs(shares[0] - shares[1]).sum() + blank) / 2)
    a, b = map(np.sort, variable.known())
    cuts = np.concatenate([a, b])
    below = (
        np.searchsorted(a, cuts, "right") / sizes[0] - np.searchsorted(b, cuts, "right") / sizes[1]
    )
    return float(max(np.abs(below).max(initial=0.0), blank))


def _z(a: FloatArray, b: FloatArray) -> float:
    """B's mean less A's, in standard errors under no difference."""
    variance = np.concatenate([a, b]).var() * (1 / len(a) + 1 / len(b))
    return float((b.mean() - a.mean()) / np.sqrt(variance)) if variance > 0 else 0.0


def _share_z(counts: FloatArray, sizes: FloatArray) -> FloatArray:
    """As `_z`, for counts of shape (2, …) among `sizes` rows."""
    pooled = counts.sum(axis=0) / sizes.sum()
    variance = np.maximum(pooled * (1 - pooled), 1e-300) * (1 / sizes).sum()
    return np.asarray((counts[1] / sizes[1] - counts[0] / sizes[0]) / np.sqrt(variance))


def _versus(texts: tuple[str, str]) -> str:
    return f"{texts[1]} against {texts[0]}"


def _missingness(variable: Variable, names: Names) -> Iterator[_Aspect]:
    a, b = variable.missing()
    if a == b:
        return
    blank = np.isnan(variable.values) * 1.0
    if max(a, b) == 1:
        words = f"missing throughout {names[int(b > a)]}"
    else:
        words = f"missing {'more' if b > a else 'less'} often in {names[1]} "
        words += f"({_versus(formats.two_shares(a, b))})"
    yield _Aspect("missingness", abs(_z(blank[: variable.m], blank[variable.m :])), words)


def _levels(variable: Variable, names: Names) -> Iterator[_Aspect]:
    levels, counts = variable.levels or (), variable.counts().astype(np.float64)
    sizes = counts.sum(axis=1)
    shares, z = counts / sizes[:, None], _share_z(counts, sizes)
    if not z.any():
        return
    present = np.count_nonzero(counts, axis=1)
    if present.max() == 1:
        a, b = (quoted(levels[code]) for code in counts.argmax(axis=1))
        yield _Aspect("share", np.abs(z).max(), f"always {a} in {names[0]} and {b} in {names[1]}")
        return
    ranked = np.argsort(-np.abs(z), kind="stable")
    if np.count_nonzero(counts.sum(axis=0)) == 2:
        # One level says it all, and the later is the "yes" of a yes/no column.
        named = [ranked[:2].max()]
    else:
        named = [ranked[0], *(code for code in ranked[1:NAMED_LEVELS] if abs(z[code]) >= CLEAR)]
    parts = []
    for code in named:
        level, (a, b) = quoted(levels[code]), shares[:, code]
        figures = _versus(formats.two_shares(a, b))
        if levels in YES_NO:
            way = "more" if b > a else "less"
            parts.append(f"{way} common in {names[1]} ({printable(variable.name)}: {figures})")
        elif a == 0:
            parts.append(f"{level} is new in {names[1]} ({formats.share(b)})")
        elif b == 0:
            parts.append(f"{level} occurs only in {names[0]} ({formats.share(a)})")
        else:
            way = "more" if b > a else "less"
            parts.append(f"{level} is {way} common in {names[1]} ({figures})")
    new = [levels[code] for code in ranked if not counts[0, code] and counts[1, code]]
    if new := [level for level in new if level not in {levels[code] for code in named}]:
        parts.append(f"new in {names[1]}: {list_names(new, 3)}")
    yield _Aspect("share", np.abs(z).max(), "; ".join(parts))


def _numbers(variable: Variable, names: Names) -> Iterator[_Aspect]:
    a, b = variable.known()
    pooled = np.concatenate([a, b])
    if not np.ptp(pooled):
        return
    simple = [_location(variable, a, b, names), _spread(variable, a, b, names)]
    shape = _shape(variable, a, b, names)
    strongest = max(aspect.strength for aspect in simple)
    pile = _pile(variable, a, b, names)
    if pile and pile.strength >= CLEAR:
        # The spread of such a column mostly repeats how large the pile is.
        yield from (simple[0], pile)
        return
    # A large shift or rescaling makes some range clear too, without being a change of shape.
    clearest = shape.strength + SHAPE_HANDICAP > strongest
    if strongest < min(shape.strength, CLEAR) or (clearest and _reshaped(a, b)):
        yield from (simple[0], shape)
    else:
        yield from simple


def _reshaped(a: FloatArray, b: FloatArray) -> bool:
    """Whether the two still differ once each has its centre and spread taken out."""
    if len(np.unique(np.concatenate([a, b]))) <= FEW_VALUES:
        return False
    centred = [side - np.median(side) for side in (a, b)]
    first, second = (side / (np.abs(_tamed(side)).mean() or 1.0) for side in centred)
    return abs(_clearest_range(first, second)[0]) - SHAPE_HANDICAP > CLEAR


def _tamed(values: FloatArray) -> FloatArray:
    low = np.quantile(values, TAIL, method="higher")
    return np.clip(values, low, max(low, np.quantile(values, 1 - TAIL, method="lower")))


def two_values(variable: Variable, first: float, second: float) -> tuple[str, str]:
    if not variable.is_date:
        return two_amounts(variable, first, second)
    close = abs(first - second) < 2 * SECONDS_A_DAY
    return formats.date(first, close), formats.date(second, close)


def two_amounts(variable: Variable, first: float, second: float) -> tuple[str, str]:
    in_seconds = variable.is_date or variable.unit == "s"
    return (formats.two_durations if in_seconds else formats.two_numbers)(first, second)


def _location(variable: Variable, a: FloatArray, b: FloatArray, names: Names) -> _Aspect:
    pooled = np.concatenate([a, b])
    ranks = midranks(pooled[:, None])[:, 0]
    z = _z(ranks[: len(a)], ranks[len(a) :])
    measure, centres = "median", (np.median(a), np.median(b))
    # The median of a few ratings moves in jumps, or not at all.
    if len(np.unique(ranks)) <= FEW_VALUES or (centres[1] - centres[0]) * z <= 0:
        measure, centres = "mean", (a.mean(), b.mean())
    figures = f"{measure} {_versus(two_values(variable, *centres))}"
    rises = bool(centres[1] > centres[0])
    if rises != (z > 0) and abs(z) >= CLEAR:
        # A few wild values have turned the mean against the bulk of the rows.
        cuts = np.unique(np.quantile(pooled, np.arange(RANGES) / RANGES, method="lower"))
        above = np.array([(side[:, None] > cuts).mean(axis=0) for side in (a, b)])
        best = np.argmax(np.sign(z) * (above[1] - above[0]))
        cut, rises = two_values(variable, cuts[best], cuts[best])[0], z > 0
        figures = f"above {cut} in {_versus(formats.two_shares(*above[:, best]))}"
    way = (("lower", "higher"), ("earlier", "later"))[variable.is_date][rises]
    words = f"{way} in {names[1]} ({figures})"
    return _Aspect("location", abs(z) * (rises == (z > 0)), words)


def _spread(variable: Variable, a: FloatArray, b: FloatArray, names: Names) -> _Aspect:
    deviations = [np.abs(_tamed(side) - np.median(side)) for side in (a, b)]
    z = _z(*deviations)
    measure, spreads = "SD", np.array([side.std(ddof=len(side) > 1) for side in (a, b)])
    wild = any(side.std() > 2 * _tamed(side).std() > 0 for side in (a, b))
    if wild or (spreads[1] - spreads[0]) * z <= 0:
        measure, spreads = "typical deviation", np.array([side.mean() for side in deviations])
    figures = _versus(two_amounts(variable, *spreads))
    words = f"{'more' if z > 0 else 'less'} spread out in {names[1]} ({measure} {figures})"
    return _Aspect("spread", abs(z), words)


def _pile(variable: Variable, a: FloatArray, b: FloatArray, names: Names) -> _Aspect | None:
    """Of the values at which a column of many values piles up, the one that changed most."""
    values, codes = np.unique(np.concatenate([a, b]), return_inverse=True)
    if len(values) <= FEW_VALUES:
        return None
    sizes = np.array([len(a), len(b)], dtype=float)
    counts = np.array([np.bincount(side, None, len(values)) for side in np.split(codes, [len(a)])])
    # There may be two, such as no earnings and the highest that a survey records.
    towers = counts.sum(axis=0) >= 3 * np.sort(counts.sum(axis=0))[-3]
    piles = np.flatnonzero(towers & (counts >= PILE * sizes[:, None]).any(axis=0))
    if not len(piles):
        return None
    pile = piles[np.abs(_share_z(1.0 * counts[:, piles], sizes)).argmax()]
    value, held = values[pile], 1.0 * counts[:, pile]
    z, shown = float(_share_z(held, sizes)), two_values(variable, value, value)[0]
    figures = f"{shown} in {_versus(formats.two_shares(*held / sizes))}"
    return _Aspect(
        "shape", abs(z), f"{'more' if z > 0 else 'less'} often {shown} in {names[1]} ({figures})"
    )


def _shape(variable: Variable, a: FloatArray, b: FloatArray, names: Names) -> _Aspect:
    z, low, high = _clearest_range(a, b)
    start, end = two_values(variable, low, high)
    lowest, highest = low == min(a.min(), b.min()), high == max(a.max(), b.max())
    if low == high:
        where = f"at {start}"
    elif lowest:
        where = f"up to {end}"
    else:
        where = f"from {start} up" if highest else f"from {start} to {end}"
    shares = formats.two_shares(*(((side >= low) & (side <= high)).mean() for side in (a, b)))
    rows = f"{'more' if z > 0 else 'fewer'} rows {where}"
    # A heavier end may come from a shift as well, so that is not called a shape.
    words = f"{rows} in {names[1]}" if lowest or highest else f"another shape in {names[1]}: {rows}"
    return _Aspect("shape", abs(z) - SHAPE_HANDICAP, f"{words} ({_versus(shares)})")


def _clearest_range(a: FloatArray, b: FloatArray) -> tuple[float, float, float]:
    """The z and the ends of the range of pooled quantiles where the shares differ most clearly."""
    pooled = np.sort(np.concatenate([a, b]))
    starts = np.unique(pooled[np.arange(RANGES) * len(pooled) // RANGES])
    below = np.array([[*np.searchsorted(np.sort(side), starts), len(side)] for side in (a, b)])
    first, last = np.triu_indices(len(starts) + 1, 1)
    sizes = np.array([len(a), len(b)], dtype=float)
    counts = below[:, last] - below[:, first]
    z = _share_z(counts, sizes)
    # A range and the rest of the line are equally clear; the smaller is the one to name.
    best = int(np.argmax(np.abs(z) - 1e-6 * counts.sum(axis=0) / len(pooled)))
    low, high = pooled[below[:, first[best]].sum()], pooled[below[:, last[best]].sum() - 1]
    return float(z[best]), float(low), float(high)
