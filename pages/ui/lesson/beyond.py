"""Step 9: the classic test's cost, and the test that needs no tuning."""

import streamlit as st

from lstt_core.base.work import duration
from lstt_core.lesson import cost, remarks
from lstt_core.lesson.plots.clouds import clouds_figure
from lstt_core.lesson.plots.cost import cost_figure
from lstt_core.lesson.simulations import LEVEL, choice_samples
from pages.ui.common.state import kept
from pages.ui.common.widgets import ladder
from pages.ui.lesson.frame import finding, lay_out, picture
from pages.ui.lesson.tally import latest_trial, run_buttons, tally

SIZES = (100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
DIFFERENCES = {"shift": "A broad shift", "blobs": "Fine detail"}
DESCRIPTIONS = {
    "shift": "P (circles) is one round cloud, and Q (triangles) is the same cloud moved a little.",
    "blobs": "Four blobs in the same places, slanted in P (circles) and round in Q (triangles).",
}


def price() -> None:
    controls, stage = lay_out(
        idea=f"""
        The original test puts a bump on each of P's $m$ rows. One linear solve then takes about
        $m^3$ steps: twice the rows, eight times the work.

        One tuned fit takes {cost.CELLS} cells × {cost.FOLDS} folds + 1 = {cost.SOLVES_A_SPLIT}
        solves. The real labels and {cost.SHUFFLES} shuffles make {cost.SHUFFLES + 1:,} fits, and
        so **{cost.SOLVES:,} solves**. This app therefore uses just {cost.CENTERS} bumps, on random
        rows. Every row still counts in the fit.
        """,
        task="Raise the number of rows. When would you give up waiting?",
        formula=rf"""
        With $b$ bumps, building $H$ takes about $n b^2/2$ multiplications for each σ, and a solve
        about $b^3/6$. For each labelling, that makes:

        $$
        {cost.WIDTHS} \cdot \frac{{n b^2}}{{2}}
        + ({cost.CELLS} \cdot {cost.FOLDS} + 1) \cdot \frac{{b^3}}{{6}}
        $$

        With $b = m$ this is $O(m^3)$, and with a fixed $b$ it grows only in step with the rows.
        The picture counts the formulas as written. The library shares work between cells, folds
        and shuffles, and needs fewer multiplications.
        """,
    )
    with controls:
        rows = ladder("Rows in each sample", SIZES, "lesson-rows", 200)
    every, fixed = (
        duration(float(cost.seconds(rows, bumps)), exact=True) for bumps in (None, cost.CENTERS)
    )
    with stage:
        picture(cost_figure(SIZES, rows), "cost", "Computing time against the number of rows")
        finding(
            f"With {rows:,} rows: **{every}** with a bump on every row, **{fixed}** with "
            f"{cost.CENTERS} bumps.  \nThese are counted steps at {cost.PER_SECOND / 1e9:g} "
            "billion a second, not measured times."
        )


def aggregated() -> None:
    controls, stage = lay_out(
        idea="""
        Most of that work goes into choosing σ and λ. And no choice suits every difference: wide
        bumps see broad changes, and narrow ones see fine detail.

        The **aggregated test** does not choose. It scores every cell, merges the scores into one
        number, and shuffles that. With no cross-validation to repeat, each shuffle is little
        more than one matrix product.
        """,
        task="Run both kinds of difference. Not knowing the kind, which test would you take?",
        formula=r"""
        Compare $p$ with the *pooled* density in place of $q$. Then $H$ no longer depends on the
        labels, and one decomposition for each σ serves all λ and all shuffles. With eigenvalues
        $e_j$, eigenvectors $u_j$ and the labels as a vector $s$:

        $$
        \widehat{\mathrm{PE}} \propto \sum_j \frac{e_j}{e_j + \lambda}\, (u_j^\top s)^2
        $$

        Each cell's PE becomes an approximate p-value, from all columns together and from single
        columns and pairs. The statistic is a weighted mean of $1/p$ over the cells, so one strong
        cell is enough. Shuffling the whole of it keeps the final p-value exact.
        """,
    )
    with controls:
        kind = st.segmented_control(
            "The difference",
            DIFFERENCES,
            format_func=DIFFERENCES.__getitem__,
            required=True,
            **kept("lesson-difference", "shift"),
        )
        run_buttons(kind)
    with stage:
        example, words = st.columns(2, vertical_alignment="center", wrap=False)
        with example:
            figure = clouds_figure(choice_samples(kind, latest_trial(kind)), 4)
            figure.update_layout(showlegend=False, margin={"t": 4})
            picture(figure, "kind", "The samples of one experiment", "strip")
        words.markdown(f"**{DIFFERENCES[kind]}.** {DESCRIPTIONS[kind]}")
        tally(kind, lambda pvalues: remarks.on_widths(pvalues, LEVEL, DIFFERENCES[kind].lower()))
