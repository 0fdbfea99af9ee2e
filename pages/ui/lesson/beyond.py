"""Step 9: the classic test's cost, the test that needs no tuning, and a recap with questions."""

from dataclasses import dataclass

import streamlit as st

from lstt_core.base.work import duration
from lstt_core.lesson import cost, remarks
from lstt_core.lesson.figures import clouds_figure, cost_figure
from lstt_core.lesson.simulations import LEVEL, choice_samples
from pages.ui.common.state import kept
from pages.ui.common.widgets import ladder, segments
from pages.ui.lesson.frame import finding, lay_out, picture
from pages.ui.lesson.tally import latest_trial, run_buttons, tally

SIZES = (100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
# Share links, from the Learn screen's own address.
RING = "./?scenario=ring&tab=beside&beside=means&v=1"
DIGITS = "./?data=example&example=digits&v=1"
DIFFERENCES = {"shift": "A broad shift", "blobs": "Fine detail"}
DESCRIPTIONS = {
    "shift": "P (circles) is one round cloud, and Q (triangles) is the same cloud moved a little.",
    "blobs": "The four small clouds are slanted in P (circles) and round in Q (triangles).",
}


def price() -> None:
    controls, stage = lay_out(
        idea=f"""
        The original test puts a bump on each of P's $m$ rows. To find their heights, it must
        *solve* $m$ linear equations. One solve takes about $m^3$ steps, so twice as many rows
        take eight times as long.

        One tuned fit needs {cost.CELLS} cells × {cost.FOLDS} folds + 1 = {cost.SOLVES_A_SPLIT}
        solves. The real labels and {cost.SHUFFLES} shuffles need {cost.SHUFFLES + 1:,} fits, or
        **{cost.SOLVES:,} solves**. So this app uses only {cost.CENTERS} bumps, on random rows. It
        still uses all rows to find their heights.
        """,
        task="Raise the number of rows. When does the test take too long for you?",
        formula=rf"""
        With $b$ bumps, building $H$ takes about $n b^2/2$ multiplications for each σ. One solve
        takes about $b^3/6$. So each shuffle takes:

        $$
        {cost.WIDTHS} \cdot \frac{{n b^2}}{{2}}
        + ({cost.CELLS} \cdot {cost.FOLDS} + 1) \cdot \frac{{b^3}}{{6}}
        $$

        With $b = m$, this grows like $m^3$. With a fixed $b$, it grows in proportion to the rows.
        The picture follows these formulas. Our library uses many results more than once, so it
        needs fewer multiplications.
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
            f"With {rows:,} rows, the test takes **{every}** with a bump on every row, and "
            f"**{fixed}** with {cost.CENTERS} bumps.  \nThese times are not measured. They assume "
            f"{cost.PER_SECOND / 1e9:g} billion steps a second."
        )


def aggregated() -> None:
    controls, stage = lay_out(
        idea="""
        Most of that work is for choosing σ and λ. And no choice is best for every difference. Wide
        bumps see broad changes, and narrow bumps see fine detail.

        The **aggregated test** does not choose. It measures the difference with every σ and λ,
        and combines the results into one test statistic. Then it shuffles the labels as before.
        It needs no cross-validation, so each shuffle is fast.
        """,
        task="""Run the experiments for both kinds of difference. Which test would you choose, if
        you did not know the kind?""",
        formula=r"""
        Divide $p$ by the density of both samples together, instead of by $q$. Then $H$ does not
        depend on the labels. So one eigendecomposition for each σ is enough for all λ and all
        shuffles. With eigenvalues $e_j$, eigenvectors $u_j$ and the labels as a vector $s$:

        $$
        \widehat{\mathrm{PE}} \propto \sum_j \frac{e_j}{e_j + \lambda}\, (u_j^\top s)^2
        $$

        Each cell's PE is turned into an approximate p-value. This is done for all columns
        together, for each column, and for pairs of columns. The statistic is a weighted mean of
        $1/p$, so one very small p-value is enough to make it large. Every shuffle repeats all of
        these steps, so the final p-value is exact.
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
            "No difference was detected": "There may be a difference that these rows do not show.",
            "P equals Q with probability 40%": "It only says how often chance gives such a PE.",
        },
        right="No difference was detected",
    ),
    Question(
        "Of 99 shuffles, 4 reach the observed PE. What is the p-value?",
        {
            "0.04": "The real labels count as one more shuffle.",
            "0.05": "It is (4 + 1) / (99 + 1).",
            "0.95": "Count the shuffles that reach the observed PE, not those below it.",
        },
        right="0.05",
    ),
    Question(
        "With a million rows, the p-value is 0.001. Is the difference large?",
        {
            "Yes": "With so many rows, even a tiny difference is found. See step 8.",
            "No": "It may be large or small. The p-value does not say.",
            "You cannot tell yet": "To learn its size, look at the PE and at the ratio itself.",
        },
        right="You cannot tell yet",
    ),
)


def recap() -> None:
    _, stage = lay_out(
        idea=f"""
        1. P equals Q exactly when the **ratio** $p/q$ is 1 everywhere.
        2. **Fit** the ratio with bumps, and let cross-validation choose σ and λ.
        3. **PE** says how far the fit is from 1.
        4. **Shuffle** the labels, and repeat 2 and 3 many times.
        5. The **p-value** is the share of shuffles that reach the observed PE.

        Two cases may surprise you. [A cloud and a ring]({RING}) have the same means, variances
        and correlation, but the test tells them apart. It also tells
        [handwritten 3s from 8s]({DIGITS}), where each of 64 pixels is a column.
        """,
        task="Check yourself with the three questions. Then go on to Practice.",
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
