"""From a path, bytes or a file to the unpacked bytes, and what kind of file they are."""

import bz2
import gzip
import io
import lzma
import os
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from lstt_core.base.errors import InputError
from lstt_core.base.wording import names
from lstt_core.reading import limits

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | IO[str]

# What the standard library raises for a damaged or encrypted archive.
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, BadZipFile)
_ZIP = b"PK\x03\x04"
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_FORMATS = {
    rb"PAR1[\x00-\x1f]|PAR1.*PAR1\Z": "parquet",
    rb"\x93NUMPY": "npy",
    rb'(\xef\xbb\xbf)?([/#`][^\n]*\n)*\s*\{ *"[^"\n]*" *:[^\n]*\}[ \r]*\n\s*\{': "jsonl",
    rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?([/#`][^\n]*\n)*+[\s\0]*+"
    rb'(\[[\s\0]*+\[|(\[[\s\0]*+)?\{[\s\0]*+"[^"]*+"[\s\0]*:)': "json",
    rb"\xd0\xcf\x11\xe0|" + _ZIP: "workbook",
    # These five are named as pyreadstat's functions are.
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": "dta",
    rb"\$FL[23]@": "sav",
    rb".{40}ASCII SPSS PORT FILE": "por",
    rb"\0{12}\xc2\xea\x81\x60": "sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "xport",
}
FORMAT_NAMES = {
    "text": "text",
    "workbook": "workbook",
    "parquet": "Parquet",
    "npy": "NumPy array",
    "jsonl": "JSON Lines",
    "json": "JSON",
    "dta": "Stata",
    "sav": "SPSS",
    "por": "SPSS portable",
    "sas7bdat": "SAS",
    "xport": "SAS transport",
}
_REFUSED = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|....ftyp(heic|avif)"
    rb"|BM....\x00{4}": "a picture",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "a rich-text document",
    rb"\x80[\x02-\x05]": "a Python pickle, which is never opened because it can run code",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\x00 ]": "an archive to unpack first",
    rb"(?i)(\s*+%[^\n]*+)*+\s*@relation\s": "an ARFF file",
    rb"version https://git-lfs": "a Git LFS pointer to a file that has not been fetched",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)[\s>]": "a web page or an XML document",
}


def source_name(source: Source) -> str:
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "")
    return Path(path).name if isinstance(path, str | os.PathLike) else ""


def detect_format(data: bytes) -> str:
    """By content, not by name: many an .xls is text, and many a .csv is a workbook."""
    for signature, name in _FORMATS.items():
        if re.match(signature, data, re.DOTALL):
            return name
    for signature, what in _REFUSED.items():
        if re.match(signature, data[:65536], re.DOTALL):
            raise InputError(f"The file is {what}. Save the table as CSV, Excel or Parquet.")
    return "text"


def raw_bytes(source: Source) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        limits.check_bytes(len(source))
        return bytes(source)
    if isinstance(source, str) and re.search("[\n\0]", source):
        raise InputError("A string is taken as a path. Pass a table's text in io.StringIO.")
    try:
        if not isinstance(source, str | os.PathLike):
            return _read_stream(source)
        with Path(source).expanduser().open("rb") as stream:
            limits.check_bytes(size := os.fstat(stream.fileno()).st_size)
            # A pipe has no size, and must be watched as it is read.
            return stream.read() if size else _read_stream(stream)
    except AttributeError:
        raise InputError(f"Give a path, bytes or an open file; not {type(source)}.") from None
    except (OSError, RuntimeError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"The file cannot be opened: {cause}.") from None


def _read_stream(stream: IO[Any], packed: int | None = None) -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(limits.MEGABYTE):
        content.write(chunk.encode() if isinstance(chunk, str) else chunk)
        limits.check_bytes(content.tell(), packed)
    return content.getvalue()


def unpack(data: bytes) -> bytes:
    """The content of a gzip, bzip2, xz or one-file zip archive; any other file as it is."""
    try:
        for signature, opener in _COMPRESSED.items():
            if re.match(signature, data):
                return _read_stream(opener(io.BytesIO(data)), len(data))
        return _unzip(data) if data.startswith(_ZIP) else data
    except InputError:
        raise
    except _DAMAGE:
        raise InputError("The file is broken, cut short or protected. Save it again.") from None


def _unzip(data: bytes) -> bytes:
    archive = ZipFile(io.BytesIO(data))
    limits.check_bytes(sum(member.file_size for member in archive.infolist()), len(data))
    members = [name for name in archive.namelist() if not re.search(r"__MACOSX/|DS_Store|/$", name)]
    if any(name.startswith("xl/") or name == "content.xml" for name in members):
        return data
    if len(members) != 1 or (content := archive.read(members[0])).startswith(_ZIP):
        raise InputError(
            f"The file is a document or an archive that holds {names(members)}. "
            "Unpack it and choose a table, or save the table as CSV or Excel."
        )
    return content
