"""Text in any encoding, as UTF-8 with one kind of line end."""

import codecs
import re

import charset_normalizer

from lstt_core.base.errors import InputError
from lstt_core.reading.trace import Trace

# UTF-32 comes first, since its mark begins like UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# Left to choose among all encodings, the detector takes a short Western file for Chinese.
_WESTERN = ["cp1252", "cp1250", "mac_roman", "cp850"]
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp932", "gb18030", "cp949", "cp950"]
# In the wrong code page, a word gets a symbol or a capital in its middle.
_GARBLED = re.compile(r"[a-zA-Z][^\w\x00-\x7f\xa0’´°®™–—][a-z]|[a-z][¹³À-ÞŒŠŸŽŚŹ][a-z]")
_SAMPLE_BYTES = 2**18
_NOT_TEXT = "The file is not text, a workbook, Parquet or .npy. Save the table as one of these."


def to_utf8(data: bytes, encoding: str | None, found: Trace) -> bytes:
    encoding = encoding or _detect(data, found)
    found.options["encoding"] = encoding
    if not (encoding == "utf-8" and data.isascii()):
        data = _decode(data, encoding).replace("\ufeff", "").encode(errors="replace")
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Old programs end a file with Ctrl-Z, and loggers pad it with zeros.
    data = data.rstrip(b"\x1a\0")
    head = data[:_SAMPLE_BYTES]
    if len(re.findall(rb"[\x00-\x08\x0e-\x1a]", head)) > max(len(head) / 50, 1):
        raise InputError(_NOT_TEXT)
    if (zero := data.find(b"\0")) >= 0:
        line = data.count(b"\n", 0, zero) + 1
        raise InputError(
            f"Line {line:,} holds a NUL byte, so the file is damaged or is not text. Save it again."
        )
    return data


def _decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line:,} is not valid {encoding}. Set another encoding.") from None
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{encoding!r} is not a known encoding. Try utf-8 or cp1252.") from None


def _detect(data: bytes, found: Trace) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    head = data[:1024].rstrip(b"\0")
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return encoding
    try:
        if not data.isascii():
            data.decode()
    except UnicodeDecodeError:
        encoding = _legacy_encoding(data)
        found.notes.append(
            f"The file is not UTF-8, and was read as {encoding}. "
            "If letters look wrong, set the encoding."
        )
        return encoding
    return "utf-8"


def _legacy_encoding(data: bytes) -> str:
    first = re.search(rb"[\x80-\xff]", data)
    start = data.rfind(b"\n", 0, first.start() if first else 0) + 1
    lines = data[start : start + _SAMPLE_BYTES].splitlines()
    sample = b"\n".join(dict.fromkeys(line for line in lines[:-1] or lines if not line.isascii()))
    # Accents stand alone or in pairs among ASCII letters; other scripts fill whole words.
    whole_words = re.search(rb"[\x80-\xff]{4}", sample)
    candidates = _WESTERN + _OTHER_SCRIPTS if whole_words else _WESTERN
    matches = charset_normalizer.from_bytes(sample, cp_isolation=candidates, threshold=1.0)
    best = matches.best()
    if best is None:
        raise InputError(_NOT_TEXT)
    # A few accents cannot tell the Latin code pages apart, and cp1252 is by far the most common.
    if not whole_words:
        for encoding in _WESTERN:
            for match in matches:
                if encoding in match.could_be_from_charset and not _GARBLED.search(str(match)):
                    return encoding
    return best.encoding
