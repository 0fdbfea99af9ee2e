"""`compare`: from tables to one result."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from difflib import get_close_matches
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.api.comparisons import Comparison
from lstt_core.base.checks import check_level
from lstt_core.base.errors import InputError, NoVerdictWarning
from lstt_core.base.wording import listing
from lstt_core.base.work import Progress
from lstt_core.base.workers import Workers
from lstt_core.design.roles import ROLES
from lstt_core.findings.two_tables import Job
from lstt_core.numerics.seeds import RandomSource
from lstt_core.ratio.settings import ClassicSettings
from lstt_core.reading.read import Table
from lstt_core.samples.intake import as_pandas
from lstt_core.stats.methods import COMPARE_METHOD
from lstt_core.tables.from_files import split_columns, split_periods, split_table, two_tables_of
from lstt_core.tables.margins import Margin, check_margin
from lstt_core.tables.plan import plan_columns
from lstt_core.tables.two_tables import TwoTables

_PLANNING = ("columns", "include", "exclude", "kinds", "rename", "independent")
# What SciPy, scikit-learn and our own command call the same things.
_OTHER_WORDS = {
    "seed": "rng",
    "random_state": "rng",
    "alpha": "level",
    "permutations": "n_resamples",
    "strata": "within",
    "covariates": "adjust",
    "n_jobs": "workers",
}


def compare(
    a: Any,
    b: Any = ...,
    *,
    group: str | None = None,
    values: Sequence[object] | None = None,
    every: str | None = None,
    names: Sequence[str] | None = None,
    method: str = COMPARE_METHOD,
    columns: Sequence[str] | None = None,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    kinds: Mapping[str, str] | None = None,
    rename: Mapping[str, str] | None = None,
    independent: bool = False,
    paired: str | bool | None = None,
    cluster: str | None = None,
    within: str | Sequence[str] | None = None,
    time: str | bool | None = None,
    count: str | None = None,
    adjust: str | Sequence[str] | None = None,
    margin: Margin | None = None,
    level: float = 0.05,
    n_resamples: int = 999,
    rng: RandomSource = None,
    workers: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Comparison:
    """Test whether two tables come from one distribution, and find where they differ.

    Columns are matched by name and may hold numbers, categories and missing values. IDs, dates and
    free text are left out unless you ask for them. Rows that depend on each other need a design,
    which is read from the tables unless you name one. Its columns are not compared.

    Args:
        a, b: Tables from `read_table`, or frames or columns of pandas, polars or Arrow.
        group: Without `b`: the column that splits `a` in two.
        values: Which two of its values to compare. Without `group`: which two columns of `a`.
        every: Cut the `group` column's dates into periods, of which `values` names two.
        names: What to call the two tables.
        method: "tabular", "aggregated", "classic", "mmd" or "energy".
        columns: Use only these. `include` and `exclude` add to and take from the choice.
        kinds: Overrule a column's kind, as in {"zip": "category"}.
        rename: New names for columns, so that two with different names are matched.
        independent: Shuffle the rows freely, whatever the tables suggest.
        paired: The column that names each subject, or True to pair the rows by their order.
        cluster: The column whose equal values mark rows that belong together.
        within: One column or several. Rows are compared only with those of the same values.
        time: The column of dates or numbers that orders the rows, or True for A's and then B's.
        count: The column that says how many cases each row stands for.
        adjust: One column or several, numbers too. They are held fixed, and not compared.
        margin: Also test for equivalence: within so many standard deviations, or within
            {column: amount} in the columns' own units. A share's amount is in points.
        level: The chance of a false alarm, for the verdict and again for all findings together.
        n_resamples: The number of shuffles.
        rng: A seed or a numpy Generator. The result's `.seed` repeats the run.
        workers: Processes for the shuffles; -1 uses all cores. By default one, unless a joblib
            backend is active.
        progress: Called with (done, total).
        options: For the classic test, the model's keywords of `lstt`.

    >>> a = pd.DataFrame({"x": [1.5, 2.5] * 20, "drink": ["tea"] * 20 + ["coffee"] * 20})
    >>> result = compare(a, a.assign(drink="tea"), rng=1)
    >>> result.differs, result.columns.loc["drink", "description"]
    (True, "'tea' is more common in B (100% against 50%)")
    """
    planning, options = sorted_keywords(compare, locals())
    level = check_level(level)
    plan = plan_columns(_named(_two_tables(a, b, group, values, every), names), **planning)
    margin = check_margin(margin, plan.columns)
    job = Job(plan, method, n_resamples, rng, **options)
    job.finish(Workers(workers).count, progress)
    result = Comparison.of(job.result(level, margin))
    if not result.decided:
        warnings.warn(f"{result.verdict()} Print the result to see more.", NoVerdictWarning, 2)
    return result


def sorted_keywords(
    function: Callable[..., Any], arguments: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """From a function's arguments, those for the column plan and those for the classic test."""
    given = arguments | arguments["options"]
    planning = {key: given[key] for key in (*_PLANNING, *ROLES) if key in given}
    options = {key: value for key, value in arguments["options"].items() if key not in planning}
    own = [name for name, p in signature(function).parameters.items() if p.kind is p.KEYWORD_ONLY]
    own = list(dict.fromkeys([*own, *_PLANNING, *ROLES]))
    known = [*own, *(setting.name for setting in fields(ClassicSettings))]
    meanings = {name: name for name in known} | _OTHER_WORDS
    for name in options:
        if name in known:
            continue
        if close := get_close_matches(name, meanings, 1, cutoff=0.7):
            hint = f"Did you mean {meanings[close[0]]}?"
        elif "weight" in name:
            hint = "Rows cannot be weighted. The nearest is count, for whole numbers of cases."
        else:
            hint = f"Its keywords are {listing(own, len(own))}."
        raise InputError(f"{function.__name__}() has no keyword {name}. {hint}")
    return planning, options


def _two_tables(
    a: Any, b: Any, group: str | None, values: Sequence[object] | None, every: str | None
) -> TwoTables:
    if values is not None and not pd.api.types.is_list_like(values):
        raise InputError(f"values must be two values, not {values!r}.")
    if b is ...:  # not None, which a failed load may have left
        given = [as_table("a", a)]
        if every is not None:
            tables = split_periods(given[0], str(group), every, values or ())
        elif group is None:
            tables = split_columns(given[0], values)
        else:
            tables = split_table(given[0], group, values)
    elif group is None and values is None and every is None:
        given = [as_table("a", a), as_table("b", b)]
        tables = two_tables_of(*given)
    else:
        raise InputError("Give two tables, or one table with group and values; not both.")
    return tables if all(table.name for table in given) else replace(tables, origin=None)


def as_table(name: str, given: Any) -> Table:
    given = as_pandas(given)
    if isinstance(given, Table):
        return given
    if isinstance(given, pd.DataFrame):
        return Table(given, (), "")
    if isinstance(given, pd.Series):
        return Table(given.to_frame("x1" if given.name is None else given.name), (), "")
    try:
        frame = pd.DataFrame(given)
    except (TypeError, ValueError):
        raise InputError(
            f"{name} must be a DataFrame, not {type(given).__name__}. "
            "Read a file with read_table(path) first."
        ) from None
    if isinstance(frame.columns, pd.RangeIndex):
        frame.columns = [f"x{j + 1}" for j in frame.columns]
    return Table(frame, (), "")


def _named(tables: TwoTables, names: Sequence[str] | None) -> TwoTables:
    if names is None:
        return tables
    if np.ndim(names) != 1 or len(names) != 2 or str(names[0]) == str(names[1]):
        raise InputError(f"names must be two different names, not {names!r}.")
    return replace(tables, names=(str(names[0]), str(names[1])))
