"""Steps 3 to 5: from the samples to a fitted ratio, and from that to one number."""

import streamlit as st

from lstt_core.lesson import remarks
from lstt_core.lesson.divergence import readings
from lstt_core.lesson.example import AXIS
from lstt_core.lesson.fitting import BUMPS, LAMS, SIGMAS, fit
from lstt_core.lesson.plots.curves import bumps_figure, choice_figure, divergence_figure, gap_figure
from lstt_core.lesson.remarks import number
from lstt_core.plots.cv import Cell
from pages.ui.common.sketch import show_cv_map
from pages.ui.common.widgets import ladder
from pages.ui.lesson.frame import finding, lay_out, new_samples, picture
from pages.ui.lesson.ratios import effect_slider


def _sliders() -> tuple[float, float]:
    """The student's own σ and λ, which carry over from one step to the next."""
    width, penalty = st.columns(2, wrap=False)
    with width:
        sigma = ladder("Width σ", SIGMAS, "lesson-sigma", SIGMAS[1])
    with penalty:
        return sigma, ladder("Penalty λ", LAMS, "lesson-lam", LAMS[1])


def model() -> None:
    controls, stage = lay_out(
        idea=rf"""
        Put a bump of width **σ** on {BUMPS} of P's rows, and add them up to a curve $\hat r$.
        Choose their heights by **least squares**, so that $\hat r$ matches $r$ closely. A penalty
        **λ** keeps the heights small.

        But $r$ is unknown! Expand the squared error, and $r$ drops out. What is left is a
        **loss** that only asks $\hat r$ to be high on P's rows and low on Q's.
        """,
        task="Find a good fit, then a too flat one.",
        formula=r"""
        The model is a constant plus Gaussian bumps at centres $c_j$, with heights $\alpha$:

        $$
        \hat r(z) = \alpha_0 + \sum_j \alpha_j\, e^{-\|z - c_j\|^2 / 2\sigma^2}
        = \alpha^\top k(z)
        $$

        Expand its squared error, weighted by $q$. In the middle term, $r\,q$ is just $p$:

        $$
        \tfrac12 \int (\hat r - r)^2 q
        = \tfrac12 \int \hat r^2 q - \int \hat r\, p + \tfrac12 \int r^2 q
        $$

        The last term does not depend on $\hat r$, so drop it. The other two are averages over
        Q and P, which the samples $Y$ and $X$ estimate. That is the loss:

        $$
        J = \tfrac12 \operatorname{mean}_Y \hat r^2 - \operatorname{mean}_X \hat r
        = \tfrac12 \alpha^\top H \alpha - h^\top \alpha
        $$

        Here $H = \operatorname{mean}_Y k k^\top$ and $h = \operatorname{mean}_X k$. Add the
        penalty $\tfrac{\lambda}{2}\|\alpha\|^2$ and set the gradient to 0. One linear solve is
        left, and the method is called uLSIF:

        $$
        \hat\alpha = (H + \lambda I)^{-1} h
        $$
        """,
    )
    with controls:
        sigma, lam = _sliders()
    fitted = fit(st.session_state.get("lesson-fit-seed", 1), sigma, lam)
    with stage:
        picture(bumps_figure(fitted), "bumps", "Bumps, their sum and the true ratio")
        finding(
            f"{remarks.on_curve(fitted.ratio(AXIS))}  \n"
            f"Loss on these rows: **{number(fitted.loss)}**. "
            f"Distance from the true ratio: **{number(fitted.error)}**. Lower is better for both."
        )


def tuning() -> None:
    controls, stage = lay_out(
        idea="""
        You tuned by peeking at the true ratio, which real data never show. And the loss on the
        fitted rows is no guide: it rewards overfitting.

        So hide a fifth of the rows (a *fold*), fit on the rest, and take the loss on the hidden
        ones. Do that for each fold, and each *cell* of a grid of σ and λ. The lowest **held-out
        loss** wins. This is **cross-validation**.
        """,
        task="Click cells of the map. You can see the truth: can you beat cross-validation?",
        formula=r"""
        Split both samples into $K = 5$ folds. With $\hat r_{-k}$ fitted without fold $k$:

        $$
        \mathrm{CV}(\sigma, \lambda) = \frac1K \sum_k \Big(
        \tfrac12 \operatorname{mean}_{Y_k} \hat r_{-k}^2
        - \operatorname{mean}_{X_k} \hat r_{-k} \Big)
        $$

        Take the cell with the least CV, and fit there again on all rows. CV is itself an
        estimate, so with some samples it picks a poor cell.
        """,
    )
    with controls:
        sigma, lam = _sliders()
        seed = new_samples("lesson-fit-seed")
    chosen, preview = fit(seed), fit(seed, sigma, lam)
    with stage:
        left, right = st.columns(2)
        with left:
            st.markdown("**Held-out loss**, lower is better")
            with st.container(key="lesson-titled-cv"):
                cell = (SIGMAS.index(sigma), LAMS.index(lam))
                show_cv_map(chosen.ratio, absolute=True, preview=cell, on_click=_move_sliders)
        with right:
            st.markdown("**The fit**")
            picture(choice_figure(chosen, preview), "choice", "The chosen fit", "titled")
        finding(remarks.on_choice(chosen, preview))


def _move_sliders(cell: Cell) -> None:
    st.session_state["lesson-sigma"] = SIGMAS[cell[0]]
    st.session_state["lesson-lam"] = LAMS[cell[1]]


def divergence() -> None:
    controls, stage = lay_out(
        idea="""
        If P equals Q, the ratio is 1 everywhere. So measure **how far the fit is from 1**:
        square the shaded gap, average it over Q, and halve it.

        This number is the **Pearson divergence**, or **PE**. The true PE is 0 when P equals Q,
        and grows as they part. Ours is an estimate of it, from the samples alone.
        """,
        task="Slide P onto Q, then draw new samples a few times. Is the estimate ever exactly 0?",
        formula=r"""
        $$
        \mathrm{PE} = \tfrac12 \int (r - 1)^2\, q
        = \tfrac12 \int r\, p - \int r\, q + \tfrac12
        $$

        The second form uses $r\,q = p$ again. Put in the fit and the sample means:

        $$
        \widehat{\mathrm{PE}} = \tfrac12 \operatorname{mean}_X \hat r
        - \operatorname{mean}_Y \hat r + \tfrac12
        $$

        When $P = Q$ the estimate is a little too high: the fit follows some noise, and the penalty
        pulls $\hat r$ below 1, most of all where rows are few.
        """,
    )
    with controls:
        effect = effect_slider("lesson-divergence-effect")
        sweep = readings(new_samples("lesson-divergence-seed"))
    reading = sweep[effect]
    with stage:
        left, right = st.columns([5, 4])
        with left:
            picture(gap_figure(reading), "gap", "The fit's distance from 1")
        with right:
            picture(divergence_figure([*sweep.values()], reading), "pe", "Estimated and true PE")
        remark = (
            "Chance alone gives some PE. So how much is too much to be chance?"
            if effect == 0
            else ""
        )
        finding(
            f"Estimated PE: **{number(reading.ratio.divergence, 3)}**. "
            f"True PE: **{number(reading.true, 3)}**.  \n{remark}"
        )
