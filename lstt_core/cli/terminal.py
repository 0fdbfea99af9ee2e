"""What a command shows: lines of text, and a progress bar."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from lstt_core.base.work import Progress

# Control codes, which a terminal would obey, and the marks that reverse the order of a line.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# A run that ends sooner than this shows no bar.
DELAY_SECONDS = 0.5


def say(text: object, err: bool = False) -> None:
    """Print lines that may hold a user's text. Messages about the run go to stderr, with `err`."""
    click.echo(_ACTIVE.sub("�", str(text)), err=err)


@contextmanager
def progress_bar(label: str, unit: str = "it") -> Iterator[Progress]:
    """On stderr, if that is a terminal. Yields the library's `progress(done, total)` callback."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from tqdm import tqdm  # which takes as long to load as all the rest of `lstt --help`

    with tqdm(desc=label, unit=unit, leave=False, delay=DELAY_SECONDS) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance
