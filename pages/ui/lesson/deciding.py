"""Steps 6 and 7: shuffles, the p-value, and the two ways to be wrong."""

import streamlit as st

from lstt_core.lesson import shuffling, simulations
from lstt_core.plots.field import ratio_field
from pages.ui.common.sketch import show_contour
from pages.ui.common.widgets import ladder
from pages.ui.lesson.frame import lay_out, number
from pages.ui.lesson.tally import run_buttons, tally
from pages.ui.player.live import LiveRun, live_run
from pages.ui.player.player import player


def _experiment() -> LiveRun:
    return live_run("lesson", "experiment", shuffling.start, shared=True)


def _level(key: str) -> float:
    return float(ladder("Level", simulations.LEVELS, key, simulations.LEVEL))


def shuffle() -> None:
    task, stage = lay_out(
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
    live = _experiment()
    with stage:
        original, latest = st.columns(2)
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
    if shown:
        reached = live.run.result(shown).n_extreme
        task.markdown(f"So far, **{reached} of {shown}** reached it.")
    with original:
        _split(live, 0, "The real labels", "original")
    with latest:
        if shown:
            _split(live, shown, f"Shuffle {shown}", "shuffled")
        else:
            st.markdown("**The latest shuffle**")
            st.container(key="lesson-half-empty").caption("Press +1 to shuffle the labels.")


def _split(live: LiveRun, index: int, title: str, key: str) -> None:
    order, ratio = shuffling.split(live.run, index)
    st.markdown(f"**{title}**: PE = {number(ratio.divergence, 3)}")
    samples = live.run.statistic.samples
    with st.container(key=f"lesson-half-{key}"):
        show_contour(ratio_field(ratio, samples, order=order), f"lesson-surface-{key}", title)


def pvalue() -> None:
    controls, stage = lay_out(
        idea="""
        The **p-value** (no relation to the density $p$) is the share of labellings, the real one
        included, that reach the observed PE. If it is small, chance rarely does this. It is *not*
        the probability that P equals Q.

        Before you look, choose a **level**, usually 0.05. The **threshold** cuts off that share
        of the shuffles. If the observed PE lies beyond it, the p-value is at most the level, and
        you declare a difference.
        """,
        task="Lower the level. What changes: the threshold, the p‑value, the verdict?",
        formula=r"""
        With $B$ shuffles, and the real labels counted as one more, so that it is never 0:

        $$
        \text{p-value} = \frac{1 + \#\{b : \widehat{\mathrm{PE}}_b \ge \widehat{\mathrm{PE}}_0\}}
        {B + 1}
        $$

        The threshold is the $k$-th largest shuffled value, with
        $k = \lfloor \text{level} \cdot (B + 1) \rfloor$.
        """,
    )
    with controls:
        level = _level("lesson-level")
    with stage:
        player(
            _experiment(),
            key="lesson-verdict",
            total=shuffling.SHUFFLES,
            level=level,
            speed="fast",
            pickable=False,
        )


def errors() -> None:
    controls, stage = lay_out(
        idea="""
        In a simulation we know the truth, so we can check the test. Each square is a whole
        experiment: new samples, new shuffles, one verdict.

        When P equals Q, finding a difference is a **false alarm**. When they differ, finding
        none is a **miss**, so "no difference detected" never proves that they are the same. The
        share of real differences found is the test's **power**.
        """,
        task="Run them all, then lower the level to 0.01. What do fewer false alarms cost?",
        formula=rf"""
        If $P = Q$, the observed PE is equally likely to take any rank among the shuffles. So,
        for any sample size and any distribution:

        $$
        \Pr(\text{{p-value}} \le \text{{level}}) \le \text{{level}}
        $$

        No such promise holds for misses. Here each sample has {simulations.ROWS} rows, the shift
        is {simulations.SHIFT} standard deviations, and each test takes
        {simulations.FINE_SHUFFLES} shuffles.
        """,
    )
    with controls:
        run_buttons("errors")
        level = _level("lesson-errors-level")
    with stage:
        tally(
            "errors",
            "False alarms stay near the level, give or take chance. A lower level buys fewer of "
            "them with more misses. More rows cut the misses at no such price.",
            level,
        )
