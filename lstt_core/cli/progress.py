"""A progress bar on stderr, shown on a terminal only."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from lstt_core.base.work import Progress

# A run that ends sooner than this shows no bar.
DELAY_SECONDS = 0.5


@contextmanager
def progress_bar(label: str, unit: str = "it") -> Iterator[Progress]:
    """Yields the library's `progress(done, total)` callback."""
    with tqdm(desc=label, unit=unit, disable=None, leave=False, delay=DELAY_SECONDS) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance
