"""The Python lines that read a pair of tables again."""

from typing import Any

from lstt_core.tables.two_tables import Origin


def reading_code(origin: Origin) -> list[str]:
    """Lines that leave the DataFrames in `a` and `b`. They need `read_table` to be imported."""
    reads = [_read(name, keywords) for name, keywords in origin.files]
    if origin.group is None:
        return [f"{side} = {read}" for side, read in zip("ab", reads, strict=True)]
    lines = [f"table = {reads[0]}", f"group = table.pop({origin.group!r})"]
    if not all(isinstance(cell, str | int | float) for side in origin.cells for cell in side):
        lines[-1] += ".map(str)"
    for side, cells in zip("ab", origin.cells, strict=True):
        written = [cell if isinstance(cell, str | int | float) else str(cell) for cell in cells]
        rows = f"group == {written[0]!r}" if len(written) == 1 else f"group.isin({written!r})"
        lines.append(f"{side} = table[{rows}]")
    return lines


def _read(name: str, keywords: dict[str, Any]) -> str:
    arguments = [repr(name), *(f"{key}={value!r}" for key, value in keywords.items())]
    return f"read_table({', '.join(arguments)}).frame"
