"""Steps 2 to 5: the density ratio, its fit and tuning, and the one number that sums it up."""

from itertools import product

import streamlit as st

from lstt_core.lesson import figures, remarks
from lstt_core.lesson.example import (
    AXIS,
    BUMPS,
    HILL,
    LAMS,
    MAX_COLUMNS,
    NEW_ROWS,
    ROWS,
    SIGMAS,
    contest,
    fit,
    sweep,
    truth,
)
from lstt_core.lesson.remarks import number
from lstt_core.plots.playback.scene import loss_table
from pages.ui.common.component import mount
from pages.ui.common.state import kept
from pages.ui.common.widgets import ladder
from pages.ui.lesson.frame import finding, lay_out, new_samples, picture


def _effect_slider(key: str) -> float:
    effect = HILL.effect
    limits, state = (effect.minimum, effect.maximum), kept(key, effect.default)
    return round(st.slider(effect.label, *limits, step=effect.step, format="%.1f", **state), 1)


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
        effect = _effect_slider("lesson-ratio-effect")
    p, q, true = truth(effect)
    with stage:
        picture(figures.ratio_idea_figure(p, q), "ratio", "The densities p and q above their ratio")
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
                picture(figures.estimate_figure(positions, estimate), key, titles[key], "titled")
        finding(remarks.on_contest(errors[0], errors[1], noise))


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
        picture(figures.bumps_figure(fitted), "bumps", "Bumps, their sum and the true ratio")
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
                data = loss_table(chosen.ratio, absolute=True) | {"preview": cell}
                # The player's own map, because Plotly would flicker at each click.
                mount("common/cv_map", "cv_map", key="cv-map", data=data, on_cell_change=_take_cell)
        with right:
            st.markdown("**The fit**")
            picture(figures.choice_figure(chosen, preview), "choice", "The chosen fit", "titled")
        finding(remarks.on_choice(chosen, preview))


def _take_cell() -> None:
    """Move the sliders to the cell that was clicked."""
    for (row, sigma), (column, lam) in product(enumerate(SIGMAS), enumerate(LAMS)):
        if st.session_state["cv-map"].get("cell") == [row, column]:
            st.session_state.update({"lesson-sigma": sigma, "lesson-lam": lam})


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
        effect = _effect_slider("lesson-divergence-effect")
        fits = sweep(new_samples("lesson-divergence-seed"))
    fitted = fits[effect]
    with stage:
        left, right = st.columns([5, 4])
        with left:
            picture(figures.gap_figure(fitted), "gap", "The fit's distance from 1")
        with right:
            picture(
                figures.divergence_figure([*fits.values()], fitted), "pe", "Estimated and true PE"
            )
        remark = (
            "" if effect else "Chance alone gives some PE. So how much is too much to be chance?"
        )
        finding(
            f"Estimated PE: **{number(fitted.ratio.divergence, 3)}**. "
            f"True PE: **{number(fitted.true_divergence, 3)}**.  \n{remark}"
        )
