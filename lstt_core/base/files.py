"""A user's files. Each is written in one step, and never over one that is not ours to replace."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lstt_core.base.errors import InputError

# How far into a file its mark may stand.
MARK_BYTES = 1000


def check_output(path: Path, inputs: Iterable[str | Path] = (), mark: bytes = b"") -> None:
    """Call it before the work, so that a long run is not lost to a slip in a name.

    A file that is already there may be replaced if it is empty or has `mark` near its start.
    """
    with _writing(path):
        if not path.exists():
            # On Windows, tempfile takes a refusal for a name in use, and tries others for hours.
            (draft := _draft(path.resolve())).touch(exist_ok=False)
            draft.unlink()
        elif path.is_file():
            if any(Path(given).exists() and path.samefile(given) for given in inputs):
                raise InputError(f"'{path}' is an input of this run. Choose another file name.")
            with path.open("r+b") as stream:
                start = stream.read(MARK_BYTES)
            if start and mark not in start:
                raise InputError(
                    f"This run would replace '{path}', which is a file of another kind. "
                    "Move that, or choose another file name."
                )


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"'{path}' cannot be read: {error.strerror}.") from None


def write_file(path: Path, content: bytes) -> None:
    """A failure or a kill leaves the old file or the new one, never a part."""
    with _writing(path):
        if path.exists() and not path.is_file():
            # A pipe or a device cannot be replaced, only written to.
            path.write_bytes(content)
            return
        target = path.resolve()
        draft = _draft(target)
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _draft(target: Path) -> Path:
    return target.with_name(f".lstt-{secrets.token_hex(4)}.part")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"'{path}' cannot be written: {error.strerror}.") from None
