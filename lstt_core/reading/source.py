"""From a path, bytes or a file to the unpacked bytes, and what kind of file they are."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from lstt_core.base.errors import InputError
from lstt_core.base.wording import count, names
from lstt_core.reading import limits

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | IO[str]

# What the standard library raises for a damaged or encrypted archive.
ARCHIVE_ERRORS = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)
_ZIP = b"PK\x03\x04"
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_FORMATS = {
    rb"PAR1[\x00-\x1f]|PAR1.*PAR1\Z": "parquet",
    rb"\x93NUMPY": "npy",
    rb"\xd0\xcf\x11\xe0|" + _ZIP: "workbook",
}
_REFUSED = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|....ftyp(heic|avif)"
    rb"|BM....\x00{4}": "a picture",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "a rich-text document",
    rb"\x80[\x02-\x05]": "a Python pickle, which is never opened because it can run code",
    rb"SQLite format 3": "an SQLite database",
    rb"\x89HDF|MATLAB \d": "an HDF5 or MATLAB file",
    rb"ARROW1\x00|FEA1\x00": "a Feather file",
    rb"\$FL[23]@": "an SPSS file",
    rb"<stata_dta>": "a Stata file",
    rb"RD[XA][23]\n|X\n\x00\x00\x00": "an R data file",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\x00 ]": "an archive to unpack first",
    rb"version https://git-lfs": "a Git LFS pointer to a file that has not been fetched",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)[\s>]": "a web page or an XML document",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[': "JSON",
}


def source_name(source: Source) -> str:
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "")
    return Path(path).name if isinstance(path, str | os.PathLike) else ""


def load_bytes(source: Source) -> bytes:
    """The file's content, taken out of a gzip, bzip2, xz or one-file zip archive."""
    data = _unpack(raw_bytes(source))
    if not data or data.isspace():
        raise InputError("The file is empty.")
    return data


def detect_format(data: bytes) -> str:
    """By content, not by name: many an .xls is text, and many a .csv is a workbook."""
    for signature, name in _FORMATS.items():
        if re.match(signature, data, re.DOTALL):
            return name
    for signature, what in _REFUSED.items():
        if re.match(signature, data[:4096], re.DOTALL):
            raise InputError(f"The file is {what}. Save the table as CSV, Excel or Parquet.")
    return "text"


def raw_bytes(source: Source) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        limits.check_file_size(len(source))
        return bytes(source)
    if isinstance(source, str | os.PathLike):
        return _read_path(Path(source))
    if not hasattr(source, "read"):
        raise InputError(f"Give a path, bytes or an open file; not a {type(source).__name__}.")
    try:
        return _read_stream(source, limits.check_file_size)
    except UnicodeError:
        raise InputError("The file is open in the wrong encoding. Open it with 'rb'.") from None


def _read_path(path: Path) -> bytes:
    if "\n" in str(path) or "\0" in str(path):
        raise InputError("A string is taken as a path. Pass a table's text in io.StringIO.")
    try:
        with path.expanduser().open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            limits.check_file_size(size)
            # A pipe has no size, and must be watched as it is read.
            return stream.read() if size else _read_stream(stream, limits.check_file_size)
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"The file cannot be opened: {cause}.") from None


def _read_stream(stream: IO[Any], check_size: Callable[[int], None]) -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(limits.MEGABYTE):
        content.write(chunk.encode() if isinstance(chunk, str) else chunk)
        check_size(content.tell())
    return content.getvalue()


def _unpack(data: bytes) -> bytes:
    try:
        for signature, opener in _COMPRESSED.items():
            if re.match(signature, data):
                with opener(io.BytesIO(data)) as stream:
                    return _read_stream(stream, limits.check_unpacked_size)
        return _unzip(data) if data.startswith(_ZIP) else data
    except InputError:
        raise
    except ARCHIVE_ERRORS:
        raise InputError(
            "The workbook or archive is broken, cut short or protected by a password. "
            "Save it again."
        ) from None


def _unzip(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        members = [
            member.filename
            for member in archive.infolist()
            if not member.is_dir() and not re.search(r"__MACOSX/|\.DS_Store", member.filename)
        ]
        if any(name.startswith(("word/", "ppt/", "Index/")) for name in members):
            raise InputError(
                "The file is a Word, PowerPoint or Numbers document. "
                "Save the table as CSV or Excel, or paste it."
            )
        if any(name.startswith("xl") or name == "content.xml" for name in members):
            return data
        if len(members) != 1:
            raise InputError(
                f"The zip archive holds {count(len(members), 'file')} ({names(members)}). "
                "Unpack it and choose one."
            )
        with archive.open(members[0]) as stream:
            content = _read_stream(stream, limits.check_unpacked_size)
    if content.startswith(_ZIP):
        raise InputError("The zip archive holds a workbook or another archive. Unpack it first.")
    return content
