"""Steps 2 to 5: the density ratio, its fit and tuning, and the one number that sums it up."""

from collections.abc import Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lstt_core.lesson import example, figures, remarks
from lstt_core.lesson.example import BUMPS, HILL, LAMS, NEW_ROWS, ROWS, SIGMAS, finer, hill_problem
from pages.ui.common.state import kept
from pages.ui.lesson.frame import component, finding, lay_out, new_samples, picture

Knob = dict[str, Any]


def _knob(key: str, label: str, values: Sequence[float], start: float) -> Knob:
    """A slider that the browser keeps. Sliders with one key share their value."""
    return {"key": key, "label": label, "values": list(values), "start": start}


def _effect(key: str, values: Sequence[float]) -> list[Knob]:
    return [_knob(key, HILL.effect.label, values, HILL.effect.default)]


def _width_and_penalty(sigmas: Sequence[float], lams: Sequence[float]) -> list[Knob]:
    return [_knob("sigma", "Width σ", sigmas, SIGMAS[1]), _knob("lam", "Penalty λ", lams, LAMS[0])]


def _sliders(controls: DeltaGenerator, knobs: list[Knob]) -> None:
    with controls:
        component("sliders", "knobs", key=f"sliders-{st.session_state['lesson-card']}", data=knobs)


def _curves(stage: DeltaGenerator, knobs: list[Knob], problem: object = None) -> None:
    card = st.session_state["lesson-card"]
    data = {"card": card, "hill": example.HILL_SETTING, "knobs": knobs, "problem": problem}
    with stage:
        component("curves", "plot", "knobs", "hill", fits=True, key=f"curves-{card}", data=data)


def ratio() -> None:
    controls, stage = lay_out(
        idea="""
        For now, take only one measurement. The **densities** $p$ and $q$ say how common each
        value is in P and in Q. Divide $p$ by $q$, and you get the **ratio** $r = p/q$.

        Where $r$ is above 1, a value is more common in P. Where $r$ is below 1, it is more
        common in Q. So this one curve shows every difference between P and Q.
        """,
        task="Move the slider until P equals Q. What happens to the ratio?",
        formula=r"""
        $$
        r(z) = \frac{p(z)}{q(z)}
        $$

        $P = Q$ exactly when $r(z) = 1$ everywhere. With several measurements, $z$ is a whole
        row, and $r$ is a surface instead of a curve. Nothing else changes.
        """,
    )
    knobs = _effect("ratio", [step / 50 for step in range(round(50 * HILL.effect.maximum) + 1)])
    _sliders(controls, knobs)
    _curves(stage, knobs)


def direct() -> None:
    controls, stage = lay_out(
        idea="""
        In real life you have only samples, and you do not know the densities. You could estimate
        $p$, estimate $q$, and divide. But where Q has few rows, the estimate of $q$ is nearly 0.
        Dividing by it turns a small error into a very large one.

        It is better to **fit the ratio directly**, without estimating any density. The next step
        shows how.
        """,
        task="""Add columns that hold only random noise. The true ratio (the dashed line) stays
        the same. Which estimate stays near it?""",
        formula=rf"""
        The first method divides two kernel density estimates. Scott's rule sets their width:

        $$
        \hat r(z) = \frac{{\hat p(z)}}{{\hat q(z)}}
        $$

        Both methods learn from {ROWS} rows of each sample. Each dot is the estimate at one of
        {NEW_ROWS} new rows of Q. The distance from the true ratio is the root mean square of
        $\hat r - r$ over those rows.
        """,
    )
    with controls:
        most = example.MAX_COLUMNS - 1
        noise = st.slider("Columns of noise", 0, most, **kept("lesson-noise", 0))
        positions, estimates, errors = example.contest(1 + noise, new_samples("lesson-direct-seed"))
    titles = {"divided": "Two densities, divided", "direct": "The ratio, fitted directly"}
    with stage:
        for place, key, estimate in zip(st.columns(2), titles, estimates, strict=True):
            with place:
                st.markdown(f"**{titles[key]}**")
                picture(figures.estimate_figure(positions, estimate), key, titles[key], "titled")
        finding(remarks.on_contest(errors[0], errors[1], noise))


def model() -> None:
    controls, stage = lay_out(
        idea=rf"""
        Put a bell-shaped **bump** of width **σ** (sigma) on {BUMPS} of P's rows. The sum of the
        bumps is our fit, $\hat r$. We choose their heights by **least squares**, so that $\hat r$
        is close to $r$. A penalty **λ** (lambda) keeps the heights small.

        We can do this without knowing $r$. It is enough to make a number called the **loss**
        small. The loss is small when $\hat r$ is high on P's rows and low on Q's rows.
        """,
        task="Find a good fit. Then find a fit that is too flat.",
        formula=r"""
        The model is a constant plus Gaussian bumps at centres $c_j$, with heights $\alpha$:

        $$
        \hat r(z) = \alpha_0 + \sum_j \alpha_j\, e^{-\|z - c_j\|^2 / 2\sigma^2}
        = \alpha^\top k(z)
        $$

        Write out its squared error, weighted by $q$. The middle term uses $r\,q = p$:

        $$
        \tfrac12 \int (\hat r - r)^2 q
        = \tfrac12 \int \hat r^2 q - \int \hat r\, p + \tfrac12 \int r^2 q
        $$

        The last term does not depend on $\hat r$, so we can leave it out. The other two terms
        are averages over Q and over P, and the samples $Y$ and $X$ estimate them. This gives
        the loss:

        $$
        J = \tfrac12 \operatorname{mean}_Y \hat r^2 - \operatorname{mean}_X \hat r
        = \tfrac12 \alpha^\top H \alpha - h^\top \alpha
        $$

        Here $H = \operatorname{mean}_Y k k^\top$ and $h = \operatorname{mean}_X k$. Add the
        penalty $\tfrac{\lambda}{2}\|\alpha\|^2$ and set the gradient to 0. The result is a system
        of linear equations. This method is called unconstrained least-squares importance fitting
        (uLSIF):

        $$
        \hat\alpha = (H + \lambda I)^{-1} h
        $$
        """,
    )
    knobs = _width_and_penalty(finer(SIGMAS), finer(LAMS))
    _sliders(controls, knobs)
    _curves(stage, knobs, hill_problem(st.session_state.get("lesson-fit-seed", 1)))


def tuning() -> None:
    controls, stage = lay_out(
        idea="""
        Choosing σ and λ is called **tuning**. You just did it by looking at the true ratio, but
        real data do not show the truth. The loss on the fitted rows does not help: it is lowest
        when the curve follows the noise. That is **overfitting**.

        So hide a fifth of the rows, and fit on the others. The loss on the hidden rows is the
        **held-out loss**. Hide each fifth in turn, and choose the σ and λ with the lowest average.
        This is **cross-validation**.
        """,
        task="Each cell is one σ and λ. Can you find a better one than cross-validation did?",
        formula=r"""
        Split each sample into $K = 5$ parts, called folds. Fit $\hat r_{-k}$ without fold $k$:

        $$
        \mathrm{CV}(\sigma, \lambda) = \frac1K \sum_k \Big(
        \tfrac12 \operatorname{mean}_{Y_k} \hat r_{-k}^2
        - \operatorname{mean}_{X_k} \hat r_{-k} \Big)
        $$

        Take the cell with the lowest CV, and fit again on all rows. CV is only an estimate, so
        with some samples it chooses a poor cell.
        """,
    )
    knobs = _width_and_penalty(SIGMAS, LAMS)
    _sliders(controls, knobs)
    with controls:
        seed = new_samples("lesson-fit-seed")
    _curves(stage, knobs, hill_problem(seed))


def divergence() -> None:
    controls, stage = lay_out(
        idea="""
        If P equals Q, the ratio is 1 everywhere. So we measure **how far the fit is from 1**.
        Take the shaded gap, square it, average it over Q, and divide by 2.

        This number is the **Pearson divergence**, or **PE**. The true PE is 0 when P equals Q,
        and it grows as they move apart. We estimate it from the samples, and use the estimate as
        our **test statistic**.
        """,
        task="""Move the slider until P equals Q. Then take new samples a few times. Is the
        estimate ever exactly 0?""",
        formula=r"""
        $$
        \mathrm{PE} = \tfrac12 \int (r - 1)^2\, q
        = \tfrac12 \int r\, p - \int r\, q + \tfrac12
        $$

        The second form uses $r\,q = p$ again. To estimate it, use the fit and the sample means:

        $$
        \widehat{\mathrm{PE}} = \tfrac12 \operatorname{mean}_X \hat r
        - \operatorname{mean}_Y \hat r + \tfrac12
        $$

        When $P = Q$, the estimate is usually a little too high. The fit follows some noise, and
        the penalty pulls $\hat r$ below 1 where there are few rows.
        """,
    )
    knobs = _effect("divergence", example.EFFECTS)
    _sliders(controls, knobs)
    with controls:
        seed = new_samples("lesson-divergence-seed")
    _curves(stage, knobs, hill_problem(seed, own_grid=False))
