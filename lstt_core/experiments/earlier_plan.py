"""A study of a table goes on as the version that began it planned it, whatever the defaults now."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lstt_core.base.matching import match_names
from lstt_core.base.wording import names
from lstt_core.design.roles import DesignColumns
from lstt_core.experiments.samplers import TableSampler
from lstt_core.experiments.study_file import read_study
from lstt_core.tables.plan import ColumnPlan, plan_columns
from lstt_core.version import __version__

OF_THE_TABLE = ("table_sha256", "columns", "kinds", "design")


def as_planned_earlier(
    path: Path, plan: ColumnPlan, asked: Mapping[str, Any], tell: Callable[[str], object]
) -> tuple[ColumnPlan, dict[str, Any]] | None:
    """The plan of the study in `path`, and how that file knows its table.

    `plan` is what the keywords `asked` give today. None unless another version worked on the file,
    and it fits both these tables and these keywords.
    """
    if not (path.is_file() and path.stat().st_size):
        return None
    saved = read_study(path)
    stored = saved.settings
    is_own = "kinds" in stored and set(saved.table["lstt_version"]) == {__version__}
    if is_own or not isinstance(stored.get("columns"), list):
        return None
    kinds = stored.get("kinds") or _kinds_of(list(map(str, stored["columns"])), plan)
    design = stored.get("design") or {"independent": True}
    if not (kinds and _allows(plan, asked, kinds, design)):
        return None
    rename = {"rename": asked["rename"]} if asked.get("rename") else {}
    earlier = plan_columns(plan.given, list(kinds), kinds=kinds, **rename, **design)
    found = TableSampler("", earlier.samples(), (1.0,)).settings
    if found["group_sizes"] != stored.get("group_sizes"):
        return None
    if found["table_sha256"] != stored.get("table_sha256"):
        # Encoded alike, the same cells would have given the same sum.
        if found["columns"] == stored["columns"] and not _changes_numbers(earlier):
            return None
        tell(
            f"This version encodes some columns of {path} in another way, so it can only check "
            "that the table has the same columns and groups of the same sizes."
        )
    if (earlier.settings, plan.rival) != (plan.settings, None):
        tell(
            f"{path} goes on as it was begun: with {names(kinds)}, and {earlier.design.flags}. "
            "To have the columns and the design chosen anew, give another file name."
        )
    return earlier, {key: stored[key] for key in OF_THE_TABLE if key in stored}


def _changes_numbers(plan: ColumnPlan) -> bool:
    """Whether a number is not compared as it stands, such as a code for a missing one."""
    for column in (column for column in plan.used if column.kind == "number"):
        cells = pd.concat([plan.tables.a[column.name], plan.tables.b[column.name]])
        numbers = pd.to_numeric(cells, errors="coerce").astype(float).to_numpy()
        if not np.allclose(numbers, column.values.to_numpy(float), equal_nan=True):
            return True
    return False


def _kinds_of(features: list[str], plan: ColumnPlan) -> dict[str, str]:
    """Up to 1.1.0, a file has only the array's columns: "x", "x is missing", "drink = tea"."""
    kinds, unexplained = {}, set(features)
    for column in (column for column in plan.columns if column.shared):
        name = column.name
        flags = {f"{name} is missing", f"{name} is a rarer level"}.intersection(features)
        levels = {feature for feature in features if feature.startswith(f"{name} = ")}
        if name in features:
            kinds[name] = "date" if column.kind == "date" else "number"
        elif levels or flags:
            kinds[name] = "yes/no" if column.kind == "yes/no" else "category"
        unexplained -= {name, *flags, *levels}
    return {} if unexplained else kinds


def _allows(
    plan: ColumnPlan, asked: Mapping[str, Any], kinds: dict[str, str], design: dict[str, Any]
) -> bool:
    """Whether the earlier plan does all that the user has asked for."""
    if not (DesignColumns.of(**asked).is_unsaid or plan.design.keywords == design):
        return False
    now = plan.settings["kinds"]
    shared = [column.name for column in plan.columns if column.shared]

    def named(key: str) -> set[str]:
        return {shared[j] for j in match_names(list(asked.get(key) or ()), shared).values()}

    wanted = (named("columns") | named("include")) & now.keys()
    same_kinds = all(now.get(name) == kinds.get(name) for name in named("kinds"))
    return same_kinds and wanted <= kinds.keys() <= set(shared).difference(plan.excluded)
