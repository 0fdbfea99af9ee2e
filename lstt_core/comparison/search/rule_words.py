"""A rule's conditions as a person would say them."""

import re
from collections.abc import Sequence

import numpy as np

from lstt_core.base.wording import printable, quoted
from lstt_core.phrasebook import formats
from lstt_core.samples.samples import Samples
from lstt_core.samples.variables import SECONDS_A_DAY, Variable
from lstt_core.stats.aggregated.conditions import Condition

# Any other level is quoted, so that it cannot be read as a part of the sentence.
_ONE_WORD = re.compile(r"(?!(missing|present|and|not)$)[\w.+-]+")


def rule_words(
    conditions: Sequence[Condition], samples: Samples, variables: Sequence[Variable]
) -> tuple[str, tuple[str, ...]]:
    """The rule, and the names of its columns, in the table's order."""
    sources, parts = samples.sources, dict[str, list[str]]()
    for condition in sorted(conditions, key=lambda one: (one.column, one.relation == "<=")):
        variable = variables[sources[condition.column]]
        parts.setdefault(variable.name, []).append(_predicate(condition, samples, variable))
    clauses = (f"{printable(name)} is {' but '.join(said)}" for name, said in parts.items())
    return " and ".join(clauses), tuple(parts)


def _predicate(condition: Condition, samples: Samples, variable: Variable) -> str:
    met = condition.met(samples)
    inside = np.unique(variable.values[met])
    if np.isnan(inside).all():
        return "missing"
    if variable.levels is not None:
        if len(inside) > 1:
            return "one of its rarer levels"
        level = variable.levels[int(inside[0])]
        return printable(level) if _ONE_WORD.fullmatch(level) else quoted(level)
    if len(inside) == 1:
        return _value(inside[0], variable)
    if condition.relation == "==":
        return "present"
    low = condition.relation == "<="
    if variable.is_date:
        cut = _value(condition.value * SECONDS_A_DAY, variable)
        return f"{cut} or earlier" if low else f"after {cut}"
    return f"{'at most' if low else 'above'} {_value(condition.value, variable)}"


def _value(value: float, variable: Variable) -> str:
    if variable.is_date:
        return formats.date(value, bool(np.nansum(variable.values % SECONDS_A_DAY)))
    text = formats.number(value, 10)
    # A year has no separator.
    return text.replace(",", "") if abs(value) < 10_000 else text
