"""Step 7: the p-value, and the two ways to be wrong."""

import streamlit as st

from lstt_core.lesson import remarks, shuffling, simulations
from lstt_core.lesson.plots.parts import still
from lstt_core.plots.null import null_figure
from pages.ui.common.widgets import ladder
from pages.ui.lesson.frame import finding, lay_out, picture
from pages.ui.lesson.tally import run_buttons, tally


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
            result = shuffling.finished()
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
