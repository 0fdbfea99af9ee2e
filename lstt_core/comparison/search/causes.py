"""What happened to a column, where one of the tabular test's own cells carried its evidence."""

from collections.abc import Sequence

import numpy as np

from lstt_core.base.wording import count
from lstt_core.comparison.search.changes import Change, Names, two_values
from lstt_core.phrasebook import formats
from lstt_core.samples.variables import Variable
from lstt_core.stats.aggregated.cells import Clue

# Evidence is log(1/p). A plain shift also moves a common value and the ends, so a cause is named
# only if it leads the column's distribution by this much, and by this share of its evidence.
LEAD, LEAD_SHARE = 1.0, 0.25
# The plain words stay beside the cause if the distribution has this much evidence of its own.
REAL = 6.0


def with_cause(plain: Change, variable: Variable, clues: Sequence[Clue], names: Names) -> Change:
    """`plain` itself, unless a cause tells more. `clues` has the strongest first."""
    usual = max((clue.evidence for clue in clues if clue.kind == "distribution"), default=0.0)
    for clue in clues:
        if clue.evidence - usual < max(LEAD, LEAD_SHARE * clue.evidence):
            break
        if clue.kind != "misfit":
            # Filled-in and far-out cells also fail to fit their rows, which only repeats them.
            return _of_values(clue, variable, names) or plain
    if (
        not clues
        or clues[0].kind != "misfit"
        or clues[0].evidence - usual < max(LEAD, LEAD_SHARE * clues[0].evidence)
    ):
        return plain
    words = f"does not fit the rest of its row in {names[1]} as it does in {names[0]}"
    if usual < REAL:
        return Change(("fit",), f"{words}, though its own values look alike")
    return Change(("fit", *plain.aspects), f"{words}; {plain.words}")


def _of_values(clue: Clue, variable: Variable, names: Names) -> Change | None:
    sides = variable.known()
    if clue.value is None or not min(map(len, sides)):
        return None
    sign = -1 if clue.kind == "low" else 1
    meets = (
        side == clue.value if clue.kind == "repeated" else sign * side >= sign * clue.value
        for side in sides
    )
    shares = [float(rows.mean()) for rows in meets]
    more = int(shares[1] > shares[0])
    first, second = formats.two_shares(shares[more], shares[1 - more])
    figures = f"{first} of {names[more]}, and in {second} of {names[1 - more]}"
    value = two_values(variable, clue.value, clue.value)[0]
    if clue.kind == "repeated":
        return Change(("repeats",), f"{value} is repeated in {figures}")
    own, other = sign * sides[more], sign * sides[1 - more]
    beyond = int((own > other.max()).sum())
    # Past the other table's end by a good part of its range, and not in one stray row.
    if beyond > 1 and own.max() - other.max() > np.ptp(other) / 4:
        reach, end = two_values(variable, sign * own.max(), sign * other.max())
        way, word = ("above", "up") if sign > 0 else ("below", "down")
        rows = f"{count(beyond, 'value')} of {names[more]} lie {way} the range of {names[1 - more]}"
        return Change(("extremes",), f"{rows} ({word} to {reach}, against {end})")
    return Change(("extremes",), f"is {value} or {'more' if sign > 0 else 'less'} in {figures}")
