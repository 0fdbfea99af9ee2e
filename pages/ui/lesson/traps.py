"""Step 8: four ways to be misled, each shown by simulation."""

from lstt_core.lesson import figures
from lstt_core.lesson import simulations as sim
from lstt_core.lesson.remarks import number
from pages.ui.lesson.frame import latest_trial, lay_out, picture, run_buttons, tally


def frozen() -> None:
    controls, stage = lay_out(
        idea="""
        Cross-validation is slow, so here is a tempting shortcut: tune σ and λ once on the real
        labels, and keep them for all the shuffles.

        But then the real labels get settings picked to suit them, and the shuffles do not. The
        race is no longer fair, and the observed PE wins it too often.
        """,
        task="""P equals Q here, so about 5% of the experiments should raise an alarm. Guess how
        many the shortcut raises, then run the tests.""",
        formula=rf"""
        The p-value holds only if one rule scores every labelling. The shortcut scores shuffle
        $b$ with the settings of labelling 0:

        $$
        \widehat{{\mathrm{{PE}}}}_b(\hat\sigma_0, \hat\lambda_0)
        \quad\text{{in place of}}\quad
        \widehat{{\mathrm{{PE}}}}_b(\hat\sigma_b, \hat\lambda_b)
        $$

        Both tests see the same samples, with {sim.ROWS} rows each, and the same shuffles.
        """,
    )
    with controls:
        run_buttons("frozen")
    with stage:
        figure = figures.nulls_figure(sim.frozen_false_alarm(), ("tuned anew", "frozen"))
        picture(figure, "nulls", "The shuffled PEs, tuned anew and frozen", "strip")
        tally(
            "frozen",
            "**Tune anew in every shuffle**, as this app always does. Narrowing the grid by hand "
            "after seeing the result is the same trap.",
        )


def dependent() -> None:
    controls, stage = lay_out(
        idea=f"""
        Each group has {sim.PEOPLE} people, measured on {sim.VISITS} visits. That makes
        {sim.PEOPLE * sim.VISITS} rows, but one person's rows are near copies of each other.

        The real labels keep those clumps together, and shuffling tears them apart. So the real
        labels look special even when the groups are alike. Time series do the same.

        Two cures: average each person's visits, or keep every row and **shuffle whole people**.
        """,
        task="Both groups come from one population. Guess the false alarms, then run the tests.",
        formula=rf"""
        Visit $j$ of person $i$ is the person's own value plus a little noise:

        $$
        z_{{ij}} = u_i + {sim.VISIT_NOISE}\,\varepsilon_{{ij}},
        \qquad u_i, \varepsilon_{{ij}} \sim N(0, 1)
        $$

        Shuffling assumes that all orders of the rows are equally likely. That is true of the
        people, but not of the visits. In Python, `lstt(x, y, cluster=(people_x, people_y))`
        shuffles whole people.
        """,
    )
    with controls:
        run_buttons("dependent")
    with stage:
        figure = figures.visits_figure(sim.visits(latest_trial("dependent")))
        picture(figure, "visits", "Each person's visits lie close together", "strip")
        tally(
            "dependent",
            "**Shuffle what is independent: the people.** Averages do that, but lose how the "
            "visits vary. In the other screens, say how the rows were collected, and the shuffles "
            "keep each person whole.",
        )


def direction() -> None:
    controls, stage = lay_out(
        idea=f"""
        Which sample you call P matters. Here P is {1 + sim.EXTRA_SPREAD:g} times as wide as Q.

        Far out, P has rows and Q has almost none, so $p/q$ shoots up and is hard to overlook.
        Turned over, $q/p$ is only a mild hill. Both tests are valid, but one has more power.
        """,
        task="Both tests get the very same samples. Guess which finds more, then run them.",
        formula=r"""
        The Pearson divergence is not symmetric:

        $$
        \tfrac12 \int \Big(\frac pq - 1\Big)^2 q \;\ne\; \tfrac12 \int \Big(\frac qp - 1\Big)^2 p
        $$

        The direction "both" takes the larger of the two estimates, in every shuffle as well.
        That keeps the p-value valid.
        """,
    )
    with controls:
        run_buttons("direction")
    with stage:
        picture(figures.direction_figure(sim.wide_over_narrow()), "turned", "p/q and q/p", "strip")
        tally(
            "direction",
            "**Choose the direction before you look**, or choose *both* in the workbench. Trying "
            "each and keeping the smaller p‑value adds false alarms.",
        )


def huge() -> None:
    p, q, divergence = sim.tiny_difference()
    controls, stage = lay_out(
        idea=f"""
        These two distributions differ by {sim.TINY_SHIFT:g} of a standard deviation. You can
        hardly tell the curves apart, and for most purposes it would not matter.

        But with more rows, the PEs of the shuffles crowd closer to 0. In the end any difference,
        however small, stands out from them.
        """,
        task="The difference is the same in all three panels. Will the verdicts be?",
        formula=rf"""
        For a normal distribution shifted by $\mu$ standard deviations:

        $$
        \mathrm{{PE}} = \tfrac12 \big(e^{{\mu^2}} - 1\big) = {number(divergence, 3)}
        \quad\text{{at }} \mu = {sim.TINY_SHIFT:g}
        $$

        That does not depend on the number of rows. The p-value does.
        """,
    )
    with controls:
        run_buttons("huge")
    with stage:
        picture(
            figures.densities_figure(p, q), "tiny", "Two densities that almost coincide", "strip"
        )
        tally(
            "huge",
            f"The true PE is {number(divergence, 3)} in all three. **A small p-value says that a "
            "difference is there, not that it is large.** The Compare tables screen reports its "
            "size too.",
        )
