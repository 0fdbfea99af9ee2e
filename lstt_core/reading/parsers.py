"""The native parsers, as a script that runs in a process of its own.

A small file can make them ask for gigabytes, and they abort when they get none. The script imports
nothing of this package, so that it starts quickly.
"""

import contextlib
import datetime
import functools
import io
import json
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile, is_zipfile

_COVER_ROWS = 40
_ODS = "content.xml"


def cap_memory(extra: int) -> None:
    """Only Linux holds a process to this."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(OSError, ValueError):  # a lower cap is there already
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            pages = int(Path("/proc/self/statm").read_text().split()[0])
            cap = pages * resource.getpagesize() + extra
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))


def workbook(data: bytes, memory: int, wanted: str | int | None, most_cells: int) -> dict[str, Any]:
    """The sheets' names, and as far as it gets: the chosen one's name, shape and cells."""
    import python_calamine as calamine

    cap_memory(memory)
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    choices = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
    if wanted is not None:
        words = str(wanted).casefold().split() if isinstance(wanted, str) else None
        choices = [name for name in names if name.casefold().split() == words]
        choices += [name for number, name in enumerate(names, 1) if str(number) == str(wanted)]
        choices = choices[:1]
    result: dict[str, Any] = {"sheets": names, "choices": len(choices)}
    chosen = None
    # calamine knows the merged cells of every format but ODS.
    excel = not is_zipfile(io.BytesIO(data)) or _ODS not in ZipFile(io.BytesIO(data)).namelist()
    for sheet in (book.get_sheet_by_name(name, load_merged_cells=excel) for name in choices):
        if sheet.start and (sheet.height * sheet.width > most_cells or not _is_cover(sheet)):
            chosen = sheet
            break
        chosen = chosen or (sheet if sheet.start else None)
    if chosen:
        result |= {"name": chosen.name, "shape": (chosen.height, chosen.width), "hidden": []}
        with contextlib.suppress(BadZipFile, LookupError):  # .xls and .xlsb hold no XML
            result["hidden"] += _hidden(
                ZipFile(io.BytesIO(data)), book.sheet_names.index(chosen.name)
            )
        if chosen.height * chosen.width <= most_cells:
            result |= _cells(chosen, chosen.merged_cell_ranges if excel else [])
    return result


def _hidden(archive: ZipFile, sheet: int) -> Iterator[tuple[int, int]]:
    """Each run of hidden rows: its first, from 1, and its length. calamine does not tell."""
    if _ODS in archive.namelist():
        xml, first = archive.read(_ODS).split(b"<table:table ")[sheet + 1], 1
        for row in re.findall(rb"<table:table-row\s[^>]*|<table:table-row>", xml):
            length = int([*re.findall(rb'rows-repeated="(\d+)', row), 1][0])
            if re.search(rb'visibility="(filter|collapse)', row):
                yield first, length
            first += length
        return
    parts = ("workbook.xml", "_rels/workbook.xml.rels")
    book, links = (ElementTree.fromstring(archive.read(f"xl/{part}")) for part in parts)
    own = {
        key.rpartition("}")[2]: value for key, value in book.findall(".//{*}sheet")[sheet].items()
    }
    target = {link.get("Id"): link.get("Target", "") for link in links}[own["id"]]
    xml = archive.read("xl/" + target.removeprefix("/").removeprefix("xl/"))
    for row in re.findall(rb'[<:]row(?= [^>]*hidden="[1t])[^>]* r="(\d+)', xml):
        yield int(row), 1


def _is_cover(sheet: Any) -> bool:
    """A few lines of text with hardly a number, such as a title page or a read-me."""
    rows = sheet.to_python(nrows=_COVER_ROWS)
    with_numbers = sum(any(type(cell) in (int, float) for cell in row) for row in rows)
    with_three_cells = sum(len(row) - row.count("") >= 3 for row in rows)
    return sheet.height <= _COVER_ROWS and with_numbers < 2 and with_three_cells < 3


def _cells(sheet: Any, ranges: list[Any]) -> dict[str, Any]:
    """For each column its texts, parted by NUL, and a byte for each cell that is a number."""
    (top, left), rows = sheet.start, sheet.to_python()
    # A cell merged downward shows on all its rows, but is stored on the first alone.
    merged = [(a, b, j - left) for (a, j), (b, k) in ranges if j == k]
    for first, last, j in merged:
        if first >= top and 0 <= j < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[j] = rows[first - top][j]
    columns = range(sheet.width)
    texts = ["\0".join(_text(row[j]) for row in rows).encode() for j in columns]
    numbers = [bytes(type(row[j]) in (int, float) for row in rows) for j in columns]
    return {"top": top, "merged": bool(merged), "texts": texts, "numbers": numbers}


def _text(cell: Any) -> str:
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(abs(cell.total_seconds()), 60)
        sign = "-" if cell.days < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).replace("\0", "")


def parquet(data: bytes, memory: int, most_bytes: int, most_rows: int) -> dict[str, Any]:
    """The shape, the nested columns' names and, within the limits, a table of the others."""
    import pyarrow as pa
    import pyarrow.parquet

    cap_memory(memory)
    # In nanoseconds, which is the default, dates after 2262 wrap round.
    file = pyarrow.parquet.ParquetFile(
        pa.BufferReader(data), coerce_int96_timestamp_unit="us", pre_buffer=False
    )
    nested = _nested(file.schema_arrow)
    flat = [name for name in file.schema_arrow.names if name not in nested]
    shape = (file.metadata.num_rows, len(flat))
    result: dict[str, Any] = {"shape": shape, "nested": nested, "bytes": 0}
    if file.metadata.num_rows > most_rows:
        return result
    # Repeated text is stored once, so the file's own sizes say little about its full size.
    batches = []
    for batch in file.iter_batches(4096, columns=flat if nested else None, use_threads=False):
        batch.validate(full=True)
        batches.append(batch)
        result["bytes"] += batch.nbytes
        if result["bytes"] > most_bytes:
            return result
    return result | {"table": pa.Table.from_batches(batches) if batches else pa.table({})}


def jsonl(data: bytes, memory: int, most_bytes: int, most_rows: int) -> dict[str, Any]:
    """As `parquet`."""
    import pyarrow as pa
    import pyarrow.json

    cap_memory(memory)
    options = pyarrow.json.ReadOptions(use_threads=False, block_size=2**24)
    return _flat(pyarrow.json.read_json(pa.BufferReader(data), options), most_bytes, most_rows)


def json_document(data: bytes, memory: int, most_bytes: int, most_rows: int) -> dict[str, Any]:
    """As `parquet`."""
    import pyarrow as pa

    cap_memory(memory)
    columns = _json_columns(json.loads(data))
    table = pa.table({name: _array(cells) for name, cells in columns.items()})
    return _flat(table, most_bytes, most_rows)


def _json_columns(node: Any) -> dict[str, list[Any]]:
    """From a list of rows or an object of columns, which may lie inside other objects."""
    if isinstance(node, list) and all(isinstance(row, list) for row in node):
        named = all(isinstance(cell, str) for cell in node[0])
        names = node.pop(0) if named else [f"column {j}" for j in range(1, len(node[0]) + 1)]
        node = [dict(zip(names, row, strict=True)) for row in node]
    if isinstance(node, list):
        if not all(isinstance(row, dict) for row in node):
            raise ValueError("not every item of its list is a record")
        names = {name: None for row in node for name in row}
        # All the room is taken first, so that a file of ever new keys meets the cap at once.
        columns: dict[str, list[Any]] = {name: [None] * len(node) for name in names}
        for i, row in enumerate(node):
            for name, cell in row.items():
                columns[name][i] = cell
        return columns
    if isinstance(node.get("columns"), list) and isinstance(node.get("data"), list):
        return _json_columns([list(map(str, node["columns"])), *node["data"]])
    inner = {name: part for name, part in node.items() if part and isinstance(part, list | dict)}
    tables = [
        k for k, part in inner.items() if type(part) is list and type(part[0]) in (list, dict)
    ]
    lists = {name: part for name, part in inner.items() if isinstance(part, list)}
    parts = list(inner.values())
    wraps = len(parts) == 1 and not lists and not all(map(str.isdecimal, parts[0]))
    if len(tables) == 1 or wraps:
        return _json_columns(inner[(tables or [*inner])[0]])
    if lists and not tables:
        return lists
    if tables or not inner or len({frozenset(part) for part in inner.values()}) > 1:
        raise ValueError(f"it has {len(tables)} lists of records: {', '.join(tables)}".strip(": "))
    # Columns by the rows' names, as pandas writes them; or else records by theirs.
    if all(map(str.isdecimal, parts[0])) or len(parts[0]) > len(parts):
        return {name: [part[row] for row in parts[0]] for name, part in inner.items()}
    return _json_columns(parts)


def statistical(
    kind: str, data: bytes, memory: int, most_bytes: int, most_rows: int
) -> dict[str, Any]:
    """As `parquet`, for the files of Stata, SPSS and SAS."""
    import pyarrow as pa
    import pyreadstat

    cap_memory(memory)
    read = functools.partial(getattr(pyreadstat, f"read_{kind}"), output_format="dict")
    about = read(io.BytesIO(data), metadataonly=True)[1]
    if (about.number_rows or 0) > most_rows:
        return {"shape": (about.number_rows, about.number_columns)}
    columns, about = read(io.BytesIO(data))
    for name, cells in columns.items():
        cells = [None if cell == "" or cell != cell else cell for cell in cells]
        ordered = about.variable_measure.get(name) == "ordinal"
        columns[name] = _labelled(cells, about.variable_value_labels.get(name), ordered)
    return _flat(pa.table(columns), most_bytes, most_rows)


def _labelled(cells: list[Any], labels: dict[Any, str] | None, ordered: bool) -> Any:
    """Codes become their labels, as categories in the order of the codes."""
    import pyarrow as pa

    codes = sorted(set(cells) - {None}) if labels else []
    bare = [code for code in codes if not (labels and labels.get(code))]
    if not labels or len(bare) == len(codes):
        return _array(cells)
    if 2 * len(bare) > len(codes) and isinstance(bare[0], int | float):
        # A measurement. The ends of its scale stay numbers, but 999 for "Refused" is none.
        low, high = max(bare[0] - 2, 0) if bare[0] >= 0 else bare[0] - 2, bare[-1] + 2
        return _array([c if c is None or low <= c <= high else labels[c] for c in cells])
    texts = {code: labels.get(code) or _text(code) for code in codes}
    levels = {text: place for place, text in enumerate(dict.fromkeys(texts.values()))}
    places = pa.array([None if cell is None else levels[texts[cell]] for cell in cells])
    return pa.DictionaryArray.from_arrays(places, list(levels), ordered=ordered)


def _array(cells: list[Any]) -> Any:
    """Cells of several types, such as numbers and "n/a", become text."""
    import pyarrow as pa

    try:
        return pa.array(cells, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError):
        return pa.array([None if cell is None else _text(cell) for cell in cells])


def _nested(schema: Any) -> list[str]:
    """Records, and lists of records or lists. A plain list is a vector, or several answers."""
    import pyarrow as pa

    return [f.name for f in schema if pa.types.is_nested(getattr(f.type, "value_type", f.type))]


def _flat(table: Any, most_bytes: int, most_rows: int) -> dict[str, Any]:
    nested = _nested(table.schema)
    table = table.drop_columns(nested)
    result = {"shape": table.shape, "nested": nested, "bytes": table.nbytes}
    return result | (
        {"table": table} if table.nbytes <= most_bytes and len(table) <= most_rows else {}
    )


_PARSERS: dict[str, Callable[..., dict[str, Any]]] = {
    "workbook": workbook,
    "parquet": parquet,
    "jsonl": jsonl,
    "json": json_document,
}

if __name__ == "__main__":
    sys.path[:], kind, arguments = pickle.load(sys.stdin.buffer)
    try:
        answer = _PARSERS.get(kind, functools.partial(statistical, kind))(*arguments)
    except BaseException as error:  # which is how a panic in Rust arrives
        answer = {"error": "out of memory" if isinstance(error, MemoryError) else str(error)}
    pickle.dump(answer, sys.stdout.buffer, protocol=5)
