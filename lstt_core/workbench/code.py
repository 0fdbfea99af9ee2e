"""The Python lines that reproduce a view's test."""

import textwrap
from collections.abc import Sequence
from typing import Any

from lstt_core.tables.plan import ColumnPlan
from lstt_core.workbench.sources import Drawn, FromExample, Generated, Source, example_table
from lstt_core.workbench.view import View

FUNCTIONS = {
    "classic": "lstt",
    "aggregated": "aggregated_lstt",
    "mmd": "mmd_test",
    "energy": "energy_test",
}
LINE_LENGTH = 88


def python_code(view: View, plan: ColumnPlan | None = None, reading: Sequence[str] = ()) -> str:
    """Tables need their `plan`, and an upload the `reading` lines that define `a` and `b`."""
    source, settings = view.source, view.settings
    keywords = settings.keywords() | {"n_resamples": settings.shuffles, "rng": settings.seed}
    if plan is None:
        function, samples = FUNCTIONS[settings.method], "x, y"
    else:
        function, samples = "compare", "a, b"
        keywords = {"method": settings.method, **plan.settings, **keywords, "level": settings.level}

    reading = source_code(source) or reading
    imports = [line for line in reading if line.startswith(("from ", "import "))]
    lines = [
        f"from lstt_core import {function}",
        *imports,
        "",
        *(line for line in reading if line and line not in imports),
        "",
        f"result = {function}(",
        f"    {samples},",
        *(f"    {name}={_literal(value)}," for name, value in keywords.items()),
        ")",
        f"print(result.pvalue, result.pvalue <= {settings.level!r})",
    ]
    return "\n".join(lines)


def source_code(source: Source) -> list[str]:
    """Lines that define `x` and `y`, or for an example `a` and `b`. None for an upload."""
    if isinstance(source, Generated):
        return _generated(source)
    if isinstance(source, FromExample):
        return _example(source)
    return _drawn(source) if isinstance(source, Drawn) else []


def _generated(source: Generated) -> list[str]:
    sizes = f"m={source.m}, n={source.n}, d={source.d}"
    return [
        "from lstt_core.scenarios import SCENARIOS",
        f"x, y = SCENARIOS[{source.scenario!r}].draw("
        f"{sizes}, effect={source.effect!r}, seed={source.seed})",
    ]


def _example(source: FromExample) -> list[str]:
    numeric = example_table(source.example)[source.group].dtype.kind in "iuf"
    return [
        "from lstt_core.scenarios.examples import EXAMPLES",
        f"table = EXAMPLES[{source.example!r}].load()",
        *(
            f"{side} = table[table[{source.group!r}] == {value if numeric else repr(value)}]"
            for side, value in zip("ab", source.values, strict=True)
        ),
    ]


def _drawn(source: Drawn) -> list[str]:
    tables, lines = source.tables(), []
    for name, frame in (("x", tables.a), ("y", tables.b)):
        points = " ".join(f"({x!r},{y!r})," for x, y in frame.to_numpy().tolist())
        lines += [
            f"{name} = [",
            *textwrap.indent(textwrap.fill(points, LINE_LENGTH), "    ").split("\n"),
            "]",
        ]
    return lines


def _literal(value: Any) -> str:
    # repr() quotes whatever a column's name holds, so no name can become code.
    return repr(list(value) if isinstance(value, tuple) else value)
