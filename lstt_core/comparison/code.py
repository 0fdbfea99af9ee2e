"""The Python lines that reproduce a comparison."""

import pprint
from collections.abc import Sequence

from lstt_core.comparison.result import Comparison
from lstt_core.tables.code import reading_code

LINE_LENGTH = 88


def python_code(result: Comparison, reading: Sequence[str] = ()) -> str:
    """`reading` are lines that define `a` and `b`, for tables that came from no file."""
    origin = result.details.plan.tables.origin
    if origin is not None:
        opening = ["from lstt_core import compare, read_table", "", *reading_code(origin)]
    else:
        given = reading or ["# a and b are the two DataFrames."]
        imports = [line for line in given if line.startswith(("from ", "import "))]
        rest = [line for line in given if line not in imports]
        opening = ["from lstt_core import compare", *imports, "", *rest]
    keywords = {"names": list(result.names), **result.settings}
    arguments = ["a", "b", *(_keyword(name, value) for name, value in keywords.items())]
    call = ["result = compare(", *(f"    {argument}," for argument in arguments), ")"]
    return "\n".join([*opening, *call, "print(result)"])


def _keyword(name: str, value: object) -> str:
    # The representation quotes whatever a column's name holds, so no name can become code.
    indent = len(f"    {name}=")
    text = pprint.pformat(value, width=LINE_LENGTH - indent, compact=True, sort_dicts=False)
    return f"{name}=" + text.replace("\n", "\n" + " " * indent)
