"""Step 6: shuffles."""

import streamlit as st

from lstt_core.lesson import remarks, shuffling
from lstt_core.lesson.remarks import number
from lstt_core.plots.field import ratio_field
from pages.ui.common.sketch import show_contour
from pages.ui.lesson.frame import finding, lay_out
from pages.ui.player.live import LiveRun, live_run
from pages.ui.player.player import player


def shuffle() -> None:
    _, stage = lay_out(
        idea="""
        Back to two measurements. The fit is now a surface: orange where P is more common, blue
        where Q is. Is its PE more than chance?

        If P equals Q, the labels mean nothing, and any other labelling was just as likely. So
        **shuffle the labels**, tune and fit again, and note the PE. Many shuffles pile up into
        the **null distribution**: the PEs that chance alone gives.
        """,
        task="""Press **+1** a few times. The points stay put, and only their labels move. Then
        press **+100**. Do the shuffles often reach the observed PE?""",
        formula=r"""
        Pool the $m + n$ rows. For $b = 1, \dots, B$, deal them at random into $m$ and $n$, and
        repeat everything, cross-validation included:

        $$
        \widehat{\mathrm{PE}}_b = \widehat{\mathrm{PE}}(X_b, Y_b)
        $$

        If $P = Q$, the observed $\widehat{\mathrm{PE}}_0$ is just one more such value. Any bias
        in the estimate is in the shuffles too, so it does no harm.
        """,
    )
    live = live_run("lesson", "experiment", shuffling.start, shared=True)
    with stage:
        original, latest = st.columns(2, wrap=False)
        shown = player(
            live,
            key="lesson-shuffles",
            total=shuffling.SHUFFLES,
            autoplay=False,
            speed="slow",
            verdict=False,
            threshold=False,
            follow=True,
        )
    with original:
        _split(live, 0, "The real labels", "original")
    with latest:
        if shown:
            _split(live, shown, f"Shuffle {shown}", "shuffled")
        else:
            st.markdown("**The latest shuffle**")
            st.container(key="lesson-half-empty").caption("Press +1 to shuffle the labels.")
    if shown:
        # The picture may be of any shuffle that was clicked, so this speaks of that one alone.
        with stage:
            finding(remarks.on_shuffle(live.run.result(shown)))


def _split(live: LiveRun, index: int, title: str, key: str) -> None:
    order, ratio = shuffling.split(live.run, index)
    st.markdown(f"**{title}**: PE = {number(ratio.divergence, 3)}")
    samples = live.run.statistic.samples
    with st.container(key=f"lesson-half-{key}"):
        show_contour(ratio_field(ratio, samples, order=order), f"lesson-surface-{key}", title)
