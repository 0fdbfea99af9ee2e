"""What changed in a column.

The permutations decide whether a column differs. The normal scores here only pick what to tell.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lstt_core.base.arrays import FloatArray, IntArray
from lstt_core.numerics.scaling import midranks
from lstt_core.samples.variables import Variable
from lstt_core.stats.aggregated.cells import Clue

# An aspect is named if it is this many standard errors out, and not dwarfed by another.
CLEAR = 2.6
SHARE_OF_STRONGEST = 0.25
# Looking at many ranges finds some by chance, so a change of shape has to be clearer.
SHAPE_HANDICAP = 1.4
RANGES = 20
FEW_VALUES = 12
NAMED_LEVELS = 2
# A move along a scale is told in place of a level's change if it is this part as clear.
LEANING = 0.75
# One value that holds this share of a table, such as earnings of 0, is described by itself.
PILE = 0.1
# The share of each tail that is pulled in, so that a stray code such as -999 is not the finding.
TAIL = 0.025
# Evidence is log(1/p). A plain shift also moves a common value and the ends, so a cause is named
# only if it leads the column's distribution by this much, and by this share of its evidence.
LEAD, LEAD_SHARE = 1.0, 0.25
# The plain changes stay beside a misfit if the distribution has this much evidence of its own.
REAL = 6.0


@dataclass(frozen=True)
class Change:
    """One `measure` of a column, with its `figures` in A and in B. The phrasebook lists them.

    `aspect` is location, spread, shape, share, missingness or correlation, or one of the causes
    repeats, extremes and fit. A measure that only stands beside another has none.
    """

    aspect: str
    measure: str
    figures: Sequence[float] | FloatArray = (np.nan, np.nan)
    about: Sequence[float] = ()  # the values, or the levels' codes, that it concerns
    strength: float = 0.0
    is_inside: bool = False  # of the cells inside a measuring range alone

    @property
    def rises(self) -> bool:
        return bool(self.figures[1] > self.figures[0])


def column_changes(variable: Variable) -> tuple[Change, ...]:
    """The strongest first."""
    found = list(_missingness(variable))
    if min(map(len, variable.known())) > 0:
        found += (_measured if variable.levels is None else _levels)(variable)
    found.sort(key=lambda change: -change.strength)
    return tuple(
        change
        for change in found
        if change.aspect == found[0].aspect
        or (
            change.strength >= CLEAR
            # A gap in the data matters to its owner, however large the other changes are.
            and (
                change.aspect == "missingness"
                or change.strength >= SHARE_OF_STRONGEST * found[0].strength
            )
        )
    )


def with_cause(
    plain: tuple[Change, ...], variable: Variable, clues: Sequence[Clue]
) -> tuple[Change, ...]:
    """`plain` itself, unless one of the tabular test's own cells tells more."""
    if variable.cases is not None or any(change.measure == "beyond" for change in plain):
        return plain
    usual = max((clue.evidence for clue in clues if clue.kind == "distribution"), default=0.0)
    leading = [c for c in clues if c.evidence - usual >= max(LEAD, LEAD_SHARE * c.evidence)]
    # Filled-in and far-out cells also fail to fit their rows, which only repeats them.
    if clue := next((clue for clue in leading if clue.kind != "misfit"), None):
        return (_of_values(clue, variable),) if min(map(len, variable.known())) else plain
    return (Change("fit", "misfit"), *plain * (usual >= REAL)) if leading else plain


def distance(variable: Variable) -> float:
    """The largest gap between the tables in the share of rows that meet one simple condition:
    being missing, being below some value, or having one of some levels."""
    sizes = variable.sizes()
    blank = abs(np.subtract(*variable.missing()))
    if variable.levels is not None:
        shares = variable.counts() / sizes[:, None]
        return float((np.abs(shares[0] - shares[1]).sum() + blank) / 2)
    a, b = variable.spectrum()[1].cumsum(axis=1) / sizes[:, None]
    return float(max(np.abs(a - b).max(initial=0.0), blank))


def _z(a: FloatArray, b: FloatArray) -> float:
    """B's mean less A's, in standard errors under no difference."""
    variance = np.concatenate([a, b]).var() * (1 / len(a) + 1 / len(b))
    return float((b.mean() - a.mean()) / np.sqrt(variance)) if variance > 0 else 0.0


def _tallied_z(values: FloatArray, counts: IntArray) -> float:
    """As `_z`, for values of shape (…) or (2, …) that each table has so many times."""
    sizes, sums = counts.sum(axis=1), (counts * values).sum(axis=1)
    squares = (counts * (values - sums.sum() / sizes.sum()) ** 2).sum()
    variance = squares / sizes.sum() * (1 / sizes).sum()
    return float(np.diff(sums / sizes)[0] / np.sqrt(variance)) if variance > 0 else 0.0


def _share_z(counts: FloatArray, sizes: FloatArray) -> FloatArray:
    """As `_z`, for counts of shape (2, …) among `sizes` rows."""
    pooled = counts.sum(axis=0) / sizes.sum()
    variance = np.maximum(pooled * (1 - pooled), 1e-300) * (1 / sizes).sum()
    return np.asarray((counts[1] / sizes[1] - counts[0] / sizes[0]) / np.sqrt(variance))


def _missingness(variable: Variable) -> Iterator[Change]:
    shares, sizes = variable.missing(), variable.sizes().astype(float)
    if shares[0] != shares[1]:
        z = _share_z(sizes - variable.sizes(known=True), sizes)
        yield Change("missingness", "missing", shares, (), abs(float(z)))


def _levels(variable: Variable) -> Iterator[Change]:
    counts = variable.counts().astype(np.float64)
    sizes = counts.sum(axis=1)
    shares, z = counts / sizes[:, None], np.abs(_share_z(counts, sizes))
    if not z.any():
        return
    if variable.mark:
        yield Change("share", "level", shares[:, 1], [1], z.max())
        return
    if variable.ranked and (lean := _lean(variable)) and lean.strength >= LEANING * z.max():
        yield lean
        return
    if np.count_nonzero(counts, axis=1).max() == 1:
        yield Change("share", "always", (1, 1), counts.argmax(axis=1).tolist(), z.max())
        return
    ranked = np.argsort(-z, kind="stable").tolist()
    if np.count_nonzero(counts.sum(axis=0)) == 2:
        # One level says it all, and the later is the "yes" of a yes/no column.
        named = [max(ranked[:2])]
    else:
        named = [ranked[0], *(code for code in ranked[1:NAMED_LEVELS] if z[code] >= CLEAR)]
    yield from (Change("share", "level", shares[:, code], [code], z.max()) for code in named)
    new = [code for code in ranked if not counts[0, code] and counts[1, code] and code not in named]
    if new:
        yield Change("share", "new levels", (0, shares[1, new].sum()), new, z.max())


def _lean(variable: Variable) -> Change | None:
    """The answers from some step to the end of the scale that gained most."""
    counts, steps = variable.counts()[:, : variable.ranked], np.arange(float(variable.ranked))
    if not (counts.any(axis=1).all() and (z := _tallied_z(steps, counts))):
        return None
    sign = 1 if z > 0 else -1
    shares = counts @ (sign * steps[:, None] >= sign * steps) / counts.sum(axis=1, keepdims=True)
    best = int(np.argmax(shares[1] - shares[0]))
    return Change("location", "leans", shares[:, best], [best, sign], abs(z))


def _measured(variable: Variable) -> Iterator[Change]:
    """Cells beyond a measuring range have no value to average, so they are told by their share."""
    if variable.cases is not None:
        yield from _counted(*variable.spectrum())
        return
    sides = variable.known()
    found: dict[int, Change] = {}
    sizes = np.array([len(side) for side in sides], dtype=float)
    for value, bound in variable.bounds:
        sign = 1 if value > bound else -1
        counts = np.array([(sign * side >= sign * value).sum() for side in sides])
        z = float(np.abs(_share_z(counts, sizes)))
        if z >= CLEAR and (sign not in found or z > found[sign].strength):
            found[sign] = Change("extremes", "beyond", counts / sizes, [sign, bound], z)
    yield from found.values()
    if variable.bounds:
        if not found:
            yield _location(*sides)
        is_bound = np.isin(variable.values, [value for value, _ in variable.bounds])
        inside = replace(variable, values=np.where(is_bound, np.nan, variable.values))
        changes = _numbers(inside) if min(map(len, inside.known())) else ()
        rest = (one for one in changes if found or one.aspect != "location")
        if best := max(rest, key=lambda one: one.strength, default=None):
            yield replace(best, is_inside=True)
    else:
        yield from _numbers(variable)


def _counted(values: FloatArray, counts: IntArray) -> Iterator[Change]:
    """Of a number whose rows stand for many cases each: its mean, its SD, or one value's share."""
    sizes = 1.0 * counts.sum(axis=1)
    means = counts @ values / sizes
    squares = (values - means[:, None]) ** 2
    shift, spread = abs(_tallied_z(values, counts)), abs(_tallied_z(squares, counts))
    z = np.abs(_share_z(counts.astype(float), sizes)) - SHAPE_HANDICAP
    yield Change("location", "mean", means, (), shift)
    if spread > z.max():
        yield Change("spread", "SD", np.sqrt((counts * squares).sum(axis=1) / sizes), (), spread)
    elif z.max() > shift:
        yield Change("shape", "pile", counts[:, z.argmax()] / sizes, [values[z.argmax()]], z.max())


def _numbers(variable: Variable) -> Iterator[Change]:
    a, b = variable.known()
    if not np.ptp(np.concatenate([a, b])):
        return
    location, spread, shape, pile = _location(a, b), _spread(a, b), _shape(a, b), _pile(a, b)
    strongest = max(location.strength, spread.strength)
    # A large shift or rescaling makes some range clear too, without being a change of shape.
    clearest = shape.strength + SHAPE_HANDICAP > strongest
    yield location
    if pile and pile.strength >= CLEAR:
        # The spread of such a column mostly repeats how large the pile is.
        yield pile
    elif strongest < min(shape.strength, CLEAR) or (clearest and _reshaped(a, b)):
        yield shape
    else:
        yield spread


def _reshaped(a: FloatArray, b: FloatArray) -> bool:
    """Whether the two still differ once each has its centre and spread taken out."""
    if len(np.unique(np.concatenate([a, b]))) <= FEW_VALUES:
        return False
    centred = [side - np.median(side) for side in (a, b)]
    return (
        _shape(*(side / (np.abs(_tamed(side)).mean() or 1.0) for side in centred)).strength > CLEAR
    )


def _tamed(values: FloatArray) -> FloatArray:
    low = np.quantile(values, TAIL, method="higher")
    return np.clip(values, low, max(low, np.quantile(values, 1 - TAIL, method="lower")))


def _location(a: FloatArray, b: FloatArray) -> Change:
    pooled = np.concatenate([a, b])
    ranks = midranks(pooled[:, None])[:, 0]
    z = _z(ranks[: len(a)], ranks[len(a) :])
    measure, centres = "median", (np.median(a), np.median(b))
    # The median of a few ratings moves in jumps, or not at all.
    if len(np.unique(ranks)) <= FEW_VALUES or (centres[1] - centres[0]) * z <= 0:
        measure, centres = "mean", (a.mean(), b.mean())
    agrees = (centres[1] > centres[0]) == (z > 0)
    means = a.mean(), b.mean()
    if measure == "median" and (means[1] - means[0]) * z < 0:
        return Change("location", "median, not mean", centres, means, abs(z))
    if agrees or abs(z) < CLEAR:
        return Change("location", measure, centres, (), abs(z) * agrees)
    # A few wild values have turned the mean against the bulk of the rows.
    cuts = np.unique(np.quantile(pooled, np.arange(RANGES) / RANGES, method="lower"))
    above = np.array([(side[:, None] > cuts).mean(axis=0) for side in (a, b)])
    best = np.argmax(np.sign(z) * (above[1] - above[0]))
    return Change("location", "above", above[:, best], [cuts[best], *means], abs(z))


def _spread(a: FloatArray, b: FloatArray) -> Change:
    deviations = [np.abs(_tamed(side) - np.median(side)) for side in (a, b)]
    z = _z(*deviations)
    measure, spreads = "SD", [side.std(ddof=len(side) > 1) for side in (a, b)]
    wild = any(side.std() > 2 * _tamed(side).std() > 0 for side in (a, b))
    if wild or (spreads[1] - spreads[0]) * z <= 0:
        measure, spreads = "typical deviation", [side.mean() for side in deviations]
    return Change("spread", measure, spreads, (), abs(z))


def _pile(a: FloatArray, b: FloatArray) -> Change | None:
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
    z = np.abs(_share_z(1.0 * counts[:, piles], sizes))
    pile = piles[z.argmax()]
    return Change("shape", "pile", counts[:, pile] / sizes, [values[pile]], z.max())


def _shape(a: FloatArray, b: FloatArray) -> Change:
    """The range of pooled quantiles where the shares differ most clearly. An open end is ∞."""
    pooled = np.sort(np.concatenate([a, b]))
    starts = np.unique(pooled[np.arange(RANGES) * len(pooled) // RANGES])
    below = np.array([[*np.searchsorted(np.sort(side), starts), len(side)] for side in (a, b)])
    first, last = np.triu_indices(len(starts) + 1, 1)
    sizes = np.array([len(a), len(b)], dtype=float)
    counts = below[:, last] - below[:, first]
    z = np.abs(_share_z(counts, sizes))
    # A range and the rest of the line are equally clear; the smaller is the one to name.
    best = int(np.argmax(z - 1e-6 * counts.sum(axis=0) / len(pooled)))
    low, high = pooled[below[:, first[best]].sum()], pooled[below[:, last[best]].sum() - 1]
    ends = -np.inf if low == pooled[0] else low, np.inf if high == pooled[-1] else high
    about = [low] if low == high else ends
    return Change("shape", "range", counts[:, best] / sizes, about, z[best] - SHAPE_HANDICAP)


def _of_values(clue: Clue, variable: Variable) -> Change:
    value, sign = clue.value or 0.0, -1 if clue.kind == "low" else 1
    sides = [sign * side for side in variable.known()]
    if clue.kind == "repeated":
        return Change("repeats", "repeated", [(side == value).mean() for side in sides], [value])
    shares = [(side >= sign * value).mean() for side in sides]
    other, own = sides if shares[1] > shares[0] else sides[::-1]
    beyond = int((own > other.max()).sum())
    # Past the other table's end by a good part of its range, and not in one stray row.
    if beyond > 1 and own.max() - other.max() > np.ptp(other) / 4:
        return Change("extremes", "reach", [sign * side.max() for side in sides], [sign, beyond])
    return Change("extremes", "end", shares, [sign, value])
