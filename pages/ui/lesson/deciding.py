"""Steps 6 and 7: the shuffles, the p-value, and the two ways to be wrong."""

import streamlit as st

from lstt_core.lesson import remarks, simulations
from lstt_core.lesson.figures import still
from lstt_core.plots.null import null_figure
from lstt_core.plots.playback.scene import Scene
from pages.ui.common.state import remember
from pages.ui.common.widgets import ladder
from pages.ui.lesson.frame import finding, lay_out, picture, run_buttons, tally
from pages.ui.player.player import live_run, player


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
    live = live_run("lesson", "experiment", simulations.followed_run, shared=True)
    scene = remember("lesson-scene", live, lambda: Scene(live.run))
    with stage:
        player(
            live,
            scene,
            key="lesson-shuffles",
            total=simulations.FOLLOWED_SHUFFLES,
            autoplay=False,
            speed="slow",
            verdict=False,
        )


def _level(key: str) -> float:
    return float(ladder("Level", simulations.LEVELS, key, simulations.LEVEL))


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
        # The finished test, so that nothing moves but what the level moves.
        with st.spinner("Shuffling"):
            result = simulations.followed_result()
        figure = still(null_figure(result.null_distribution, result.statistic, level))
        picture(figure, "null", "The shuffled PEs, the threshold and the observed PE", "titled")
        finding(remarks.on_level(result, level))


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
        tally("errors", lambda pvalues: remarks.on_errors(pvalues, level), level)
