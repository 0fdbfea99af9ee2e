"""A permutation run that a page and the player's feed can share."""

from collections.abc import Callable, Hashable

import streamlit as st

from lstt_core.permutation.run import PermutationRun
from pages.ui.common.state import remember

SHARED_RUNS = 16
# A run that needs more than this waits for the visitor to press Play.
LONG_SECONDS = 120
MAX_STRETCH = 4


class LiveRun:
    """Read `run` freely, but extend it only through `work`."""

    def __init__(self, run: PermutationRun) -> None:
        run.extend_to(0)
        self.run = run
        self.seconds_left = run.seconds_left

    def work(self, seconds: float, total: int) -> None:
        # On a busy machine the turn is stretched, or its batches would be wastefully small.
        self.run.extend_for(seconds * min(self.run.pace.slowdown, MAX_STRETCH), total)

    @property
    def cpu_seconds(self) -> float:
        return self.run.pace.cpu_seconds

    def is_long(self, total: int) -> bool:
        """Judged by processor time, so that it does not depend on the other visitors."""
        return self.seconds_left(total) / self.run.pace.slowdown > LONG_SECONDS


def live_run(
    slot: str, identity: Hashable, start: Callable[[], PermutationRun], *, shared: bool = False
) -> LiveRun:
    """This visitor's run in `slot`, started anew when the identity changes.

    With `shared`, visitors who ask for the same identity get one run between them, so a class
    that opens one link costs no more than one student. It is for small, public data only.
    """
    if shared:
        return remember(slot, identity, lambda: _shared_run(repr((slot, identity)), start))
    return remember(slot, identity, lambda: LiveRun(start()))


@st.cache_resource(max_entries=SHARED_RUNS, show_spinner=False)
def _shared_run(identity: str, _start: Callable[[], PermutationRun]) -> LiveRun:
    return LiveRun(_start())
