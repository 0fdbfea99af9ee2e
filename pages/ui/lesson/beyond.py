"""Step 9: the classic test's cost, the test that needs no tuning, and a recap with questions."""

from dataclasses import dataclass

import streamlit as st

from lstt_core.base.work import duration
from lstt_core.lesson import cost, remarks
from lstt_core.lesson.figures import clouds_figure, cost_figure
from lstt_core.lesson.simulations import LEVEL, choice_samples
from pages.ui.common.state import kept
from pages.ui.common.widgets import ladder, segments
from pages.ui.lesson.frame import finding, latest_trial, lay_out, picture, run_buttons, tally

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
        kind = segments("The difference", DIFFERENCES, "lesson-difference", "shift")
        run_buttons(kind)
    with stage:
        example, words = st.columns(2, vertical_alignment="center", wrap=False)
        with example:
            figure = clouds_figure(choice_samples(kind, latest_trial(kind)), 4)
            figure.update_layout(showlegend=False, margin={"t": 4})
            picture(figure, "kind", "The samples of one experiment", "strip")
        words.markdown(f"**{DIFFERENCES[kind]}.** {DESCRIPTIONS[kind]}")
        tally(kind, lambda pvalues: remarks.on_widths(pvalues, LEVEL, DIFFERENCES[kind].lower()))


CODE = """
import numpy as np
from lstt_core import aggregated_lstt, lstt

rng = np.random.default_rng(1)
x, y = rng.normal(0.5, 1, (100, 2)), rng.normal(0, 1, (100, 2))
print(lstt(x, y, rng=1).verdict())
print(aggregated_lstt(x, y, rng=1).verdict())
"""


@dataclass(frozen=True)
class Question:
    text: str
    replies: dict[str, str]  # to each answer
    right: str


QUESTIONS = (
    Question(
        "The p-value is 0.40. What have you learned?",
        {
            "P equals Q": "The test may have missed a difference. See step 7.",
            "No difference was detected": "There may still be one that these rows do not show.",
            "P equals Q with probability 40%": "It says how often chance gives such a PE, no more.",
        },
        right="No difference was detected",
    ),
    Question(
        "Of 99 shuffles, 4 reach the observed PE. What is the p-value?",
        {
            "0.04": "The real labels count as one more labelling.",
            "0.05": "It is (4 + 1) / (99 + 1).",
            "0.95": "Count the shuffles that reach the observed PE, not those below it.",
        },
        right="0.05",
    ),
    Question(
        "With a million rows, the p-value is 0.001. Is the difference large?",
        {
            "Yes": "So many rows can detect a tiny difference. See step 8.",
            "No": "It might be. The p-value does not say.",
            "You cannot tell yet": "For its size, look at the PE and at the ratio itself.",
        },
        right="You cannot tell yet",
    ),
)


def recap() -> None:
    _, stage = lay_out(
        idea="""
        1. P equals Q exactly when the **ratio** $p/q$ is 1 everywhere.
        2. **Fit** the ratio with bumps, and let cross-validation choose σ and λ.
        3. **PE** says how far the fit is from 1.
        4. **Shuffle** the labels and redo 2 and 3, many times.
        5. The **p-value** is the share of labellings that reach the observed PE.
        """,
        task="""Check yourself with the three questions. Then open the workbench, and run the
        test on real tables, your own files or points that you draw.""",
        formula=f"```python{CODE}```",
        heading="In Python",
    )
    for place, question in enumerate(QUESTIONS):
        box = stage.container(border=True, gap="xsmall", key=f"lesson-question-{place}")
        answer = box.radio(
            f"**{question.text}**",
            question.replies,
            index=None,
            horizontal=True,
            **kept(f"lesson-answer-{place}"),
        )
        if answer is not None:
            mark = ":green[**Right.**]" if answer == question.right else ":red[**Not quite.**]"
            box.markdown(f"{mark} {question.replies[answer]}")
