"""Text in any encoding, as UTF-8 with one kind of line end."""

import codecs

import chardet

from lstt_core.base.errors import InputError
from lstt_core.reading.trace import Trace

# Left to choose among all that it knows, chardet takes a short Western file for Hebrew.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "mac_roman", "cp850", "cp1251", "cp1253"),
    *("cp932", "gb18030", "cp949", "big5hkscs"),
)
_NOT_TEXT = "The file is not text in a known encoding, a workbook, Parquet or .npy. Save it as one."


def to_utf8(data: bytes, given: str | None, found: Trace) -> bytes:
    seven_bit = data.isascii()  # then the end has nothing to add to the beginning
    size = 4096 if seven_bit else len(data)
    guess = given or chardet.detect(data, max_bytes=size, include_encodings=_ENCODINGS)["encoding"]
    try:
        encoding = (
            codecs.lookup(guess or "utf-8").name.replace("ascii", "utf-8").replace("mac-", "mac_")
        )
        if not (seven_bit and encoding == "utf-8"):
            data = data.decode(encoding).replace("\ufeff", "").encode(errors="replace")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        invalid = f"Line {line:,} is not valid {guess}. Set another encoding."
        raise InputError(invalid if guess else _NOT_TEXT) from None
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{given!r} is not a known encoding. Try utf-8 or cp1252.") from None
    found.options["encoding"] = encoding = given or encoding.removesuffix("-sig")
    if not given and not encoding.startswith("utf"):
        found.notes.append(
            f"The file is not UTF-8, and was read as {encoding}. "
            "If letters look wrong, set the encoding."
        )
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Old programs end a file with Ctrl-Z, and loggers pad it with zeros.
    data = data.rstrip(b"\x1a\0")
    if (zero := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, zero) + 1
        raise InputError(f"Line {line:,} holds a NUL byte: the file is damaged, or is not text.")
    return data
