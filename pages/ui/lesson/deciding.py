"""Steps 6 and 7: the shuffles, the p-value, and the two ways to be wrong."""

import streamlit as st

from lstt_core.lesson import remarks, simulations
from lstt_core.lesson.figures import still
from lstt_core.plots.null import null_figure
from lstt_core.plots.playback.scene import Scene
from pages.ui.common.state import remember
from pages.ui.common.widgets import ladder
from pages.ui.lesson.frame import finding, lay_out, picture
from pages.ui.lesson.tally import run_buttons, tally
from pages.ui.player.player import live_run, player


def shuffle() -> None:
    _, stage = lay_out(
        idea="""
        With two measurements, the fit is a surface. It is orange where P is more common, and blue
        where Q is. Could chance alone give its PE?

        The **null hypothesis** says that P equals Q. If that is true, the labels P and Q mean
        nothing. So we **shuffle the labels**, tune and fit again, and write down the PE. Many
        shuffles give the **null distribution**: the PEs that chance alone gives. This method is
        a **permutation test**.
        """,
        task="""Press **+1** a few times. The points do not move, but their labels change. Then
        press **+100**. How often is a shuffle's PE as large as the observed PE?""",
        formula=r"""
        Put all $m + n$ rows together. For $b = 1, \dots, B$, split them at random into $m$ rows
        and $n$ rows. Then repeat every step, including cross-validation:

        $$
        \widehat{\mathrm{PE}}_b = \widehat{\mathrm{PE}}(X_b, Y_b)
        $$

        If $P = Q$, the observed $\widehat{\mathrm{PE}}_0$ is just one more value of this kind. If
        the estimate tends to be too high, so do the shuffles, and the comparison is still fair.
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
    return float(ladder("Significance level", simulations.LEVELS, key, simulations.LEVEL))


def pvalue() -> None:
    controls, stage = lay_out(
        idea="""
        The **p-value** is the share of shuffles whose PE is at least the observed PE. A small
        p-value means that chance rarely gives such a PE. It is *not* the probability that P
        equals Q.

        Before you look, choose a **significance level**, usually 0.05. If the p-value is at most
        this level, you **reject the null hypothesis**, and say that P and Q differ. That happens
        when the observed PE is above the **threshold** in the picture.
        """,
        task="Lower the level. Which of these change: the threshold, the p‑value, the decision?",
        formula=r"""
        There are $B$ shuffles. The real labels count as one more, so the p-value is never 0. (The
        letter p here has nothing to do with the density $p$.)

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
        experiment, with new samples and its own p-value.

        If P equals Q and the test rejects, that is a false alarm, or **Type I error**. If they
        differ and the test does not reject, that is a miss, or **Type II error**. So "no
        difference was detected" never proves that P equals Q. The probability of finding a real
        difference is the test's **power**.
        """,
        task="Run all experiments. Then lower the level to 0.01. What happens to the misses?",
        formula=rf"""
        If $P = Q$, the observed PE is as likely to be the largest value as to be the second
        largest, the third, and so on. So, for any sample size and any distribution:

        $$
        \Pr(\text{{p-value}} \le \text{{level}}) \le \text{{level}}
        $$

        There is no such limit for misses. Here each sample has {simulations.ROWS} rows, the shift
        is {simulations.SHIFT} standard deviations, and each test takes
        {simulations.FINE_SHUFFLES} shuffles.
        """,
    )
    with controls:
        run_buttons("errors")
        level = _level("lesson-errors-level")
    with stage:
        tally("errors", lambda pvalues: remarks.on_errors(pvalues, level), level)
