"""Runs a native parser in a process of its own, so that no file can end this one."""

import os
import pickle
import subprocess
import sys
from typing import Any

from lstt_core.base.errors import InputError
from lstt_core.reading import limits
from lstt_core.reading.stored import parsers

# Arrow's own allocator and OpenBLAS reserve far more address space than they use.
_FRUGAL = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
}
_BASE_SECONDS, _BYTES_A_SECOND = 120, 50_000


def parse_apart(parser: str, data: bytes, file_size: int, *arguments: Any) -> dict[str, Any]:
    """What that function of `parsers` returns, or {"error": why} for a damaged file."""
    memory = limits.parser_memory(file_size)
    try:
        child = subprocess.run(
            [sys.executable, "-P", parsers.__file__],
            input=pickle.dumps((sys.path, parser, (data, memory, *arguments))),
            capture_output=True,
            env=os.environ | _FRUGAL,
            timeout=_BASE_SECONDS + len(data) / _BYTES_A_SECOND,
            check=True,
        )
        answer: dict[str, Any] = pickle.loads(child.stdout)
    except subprocess.TimeoutExpired:
        raise InputError(f"The file takes too long to read. {limits.REMEDY}") from None
    except subprocess.CalledProcessError as error:
        answer = {"error": "memory" if error.returncode == -9 else repr(error.stderr[:500])}
    if any(word in answer.get("error", "").lower() for word in ("memory", "alloc", "limit")):
        remedy = limits.SHEET_REMEDY if parser == "workbook" else limits.REMEDY
        raise InputError(
            f"The file unpacks to more than its limit of {memory // limits.MEGABYTE:,} MB of "
            f"memory. {remedy}"
        )
    return answer
