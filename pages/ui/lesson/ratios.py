"""Step 2: the density ratio, and why it is fitted directly."""

import streamlit as st

from lstt_core.lesson import remarks
from lstt_core.lesson.dividing import MAX_COLUMNS, NEW_ROWS, ROWS, contest
from lstt_core.lesson.example import AXIS, HILL, truth
from lstt_core.lesson.plots.curves import estimate_figure, ratio_idea_figure
from lstt_core.lesson.remarks import number
from pages.ui.common.state import kept
from pages.ui.lesson.frame import finding, lay_out, new_samples, picture


def effect_slider(key: str) -> float:
    effect = HILL.effect
    value = st.slider(
        effect.label,
        effect.minimum,
        effect.maximum,
        step=effect.step,
        format="%.1f",
        **kept(key, effect.default),
    )
    return round(value, 1)


def ratio() -> None:
    controls, stage = lay_out(
        idea="""
        Take just one measurement for now. The **densities** $p$ and $q$ say how common each
        value is in P and in Q. Divide them, and you have the **ratio** $r = p/q$.

        Where $r$ is above 1, a value is more common in P. Where it is below 1, in Q. So one
        curve holds every way in which the two can differ.
        """,
        task="Slide P onto Q. What becomes of the ratio?",
        formula=r"""
        $$
        r(z) = \frac{p(z)}{q(z)}
        $$

        $P = Q$ exactly when $r(z) = 1$ everywhere. With several measurements, $z$ is a whole
        row and $r$ is a surface over the rows, but nothing else changes.
        """,
    )
    with controls:
        effect = effect_slider("lesson-ratio-effect")
    p, q, true = truth(effect)
    with stage:
        picture(ratio_idea_figure(p, q), "ratio", "The densities p and q above their ratio")
        if effect:
            finding(
                f"The ratio peaks at **{number(true.max())}**: values near "
                f"{number(AXIS[true.argmax()], 1)} are that many times as common in P as "
                "in Q."
            )
        else:
            finding(
                "**P equals Q, and the ratio is 1 everywhere.** So our question becomes: is the "
                "ratio flat?"
            )


def direct() -> None:
    controls, stage = lay_out(
        idea="""
        In real life you have samples, not densities. You could estimate $p$, estimate $q$, and
        divide. But where rows are scarce the estimate of $q$ is nearly 0, and dividing by it
        blows up every error.

        It is easier to **fit the ratio directly**, and never estimate a density at all. The next
        step shows how.
        """,
        task="""Add columns that measure pure noise. The true ratio stays the same, but the
        rows spread thin. Which estimate stays near the dashed line?""",
        formula=rf"""
        Dividing uses two kernel density estimates, here with Scott's rule for their width:

        $$
        \hat r(z) = \frac{{\hat p(z)}}{{\hat q(z)}}
        $$

        Both methods learn from {ROWS} rows a side. Each dot is the estimate at one of {NEW_ROWS}
        new rows of Q, and the error is the root mean square of $\hat r - r$ over those rows.
        """,
    )
    with controls:
        noise = st.slider("Columns of noise", 0, MAX_COLUMNS - 1, **kept("lesson-noise", 0))
        positions, estimates, errors = contest(1 + noise, new_samples("lesson-direct-seed"))
    titles = {"divided": "Two densities, divided", "direct": "The ratio, fitted directly"}
    with stage:
        for place, key, estimate in zip(st.columns(2), titles, estimates, strict=True):
            with place:
                st.markdown(f"**{titles[key]}**")
                picture(estimate_figure(positions, estimate), key, titles[key], "titled")
        finding(remarks.on_contest(errors[0], errors[1], noise))
