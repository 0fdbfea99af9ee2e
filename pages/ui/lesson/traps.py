"""Step 8: four ways to be misled, each shown by simulation."""

from lstt_core.lesson import figures
from lstt_core.lesson import simulations as sim
from lstt_core.lesson.remarks import number
from pages.ui.lesson.frame import lay_out, picture
from pages.ui.lesson.tally import latest_trial, run_buttons, tally


def frozen() -> None:
    controls, stage = lay_out(
        idea="""
        Cross-validation is slow, so you may want to take a shortcut. You tune σ and λ once, on
        the real labels, and use them again for every shuffle.

        But then σ and λ were chosen to suit the real labels, and not the shuffles. The comparison
        is not fair, and the observed PE is too often among the largest.
        """,
        task="""Here P equals Q, so about 5% of the experiments should give a false alarm. Guess
        how many the shortcut gives. Then run the experiments.""",
        formula=rf"""
        The p-value is valid only if the real labels and the shuffles are treated in the same way.
        The shortcut gives shuffle $b$ the σ and λ of the real labels, which have the number 0:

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
        figure = figures.nulls_figure(sim.frozen_false_alarm(), ("tuned again", "tuned once"))
        picture(figure, "nulls", "The shuffled PEs, tuned again and tuned once", "strip")
        tally(
            "frozen",
            "**Tune again in every shuffle**, as this app always does. It is the same mistake to "
            "change the list of σ and λ after you have seen the result.",
        )


def dependent() -> None:
    controls, stage = lay_out(
        idea=f"""
        Each group has {sim.PEOPLE} people, and each person is measured on {sim.VISITS} visits.
        That gives {sim.PEOPLE * sim.VISITS} rows, but they are not **independent**: the rows of
        one person are very similar.

        The real labels keep a person's rows together, but a shuffle separates them. So the real
        labels look special, even when the groups do not differ.

        There are two solutions. Average each person's visits, or **shuffle whole people**.
        """,
        task="""Both groups come from the same population. Guess how many false alarms there will
        be. Then run the experiments.""",
        formula=rf"""
        Visit $j$ of person $i$ is the person's own value plus a little noise:

        $$
        z_{{ij}} = u_i + {sim.VISIT_NOISE}\,\varepsilon_{{ij}},
        \qquad u_i, \varepsilon_{{ij}} \sim N(0, 1)
        $$

        Shuffling assumes that all orders of the rows are equally likely. That is true of the
        people, but not of the visits. In Python, `lstt(x, y, cluster=(people_x, people_y))`
        shuffles whole people. The other screens ask how your rows were collected.
        """,
    )
    with controls:
        run_buttons("dependent")
    with stage:
        figure = figures.visits_figure(sim.visits(latest_trial("dependent")))
        picture(figure, "visits", "Each person's visits lie close together", "strip")
        tally(
            "dependent",
            "**Shuffle the people, because they are independent.** Averages work too, but they "
            "hide how the visits vary. The rows of a time series are not independent either.",
        )


def direction() -> None:
    controls, stage = lay_out(
        idea=f"""
        It matters which sample you call P. Here P is {1 + sim.EXTRA_SPREAD:g} times as wide as Q.

        Far from the centre, P has rows and Q has almost none. There $p/q$ is very large, which is
        easy to detect. The opposite ratio, $q/p$, is only a low hill. Both tests are valid, but
        one has more power.
        """,
        task="Both tests get the same samples. Guess which has more power. Then run them.",
        formula=r"""
        The Pearson divergence is not symmetric:

        $$
        \tfrac12 \int \Big(\frac pq - 1\Big)^2 q \;\ne\; \tfrac12 \int \Big(\frac qp - 1\Big)^2 p
        $$

        The direction "both" takes the larger of the two estimates. It does so in every shuffle
        too, so the p-value stays valid.
        """,
    )
    with controls:
        run_buttons("direction")
    with stage:
        picture(figures.direction_figure(sim.wide_over_narrow()), "turned", "p/q and q/p", "strip")
        tally(
            "direction",
            "**Choose the direction before you look**, or choose *both* in the Workbench. If you "
            "try each one and keep the smaller p‑value, you get too many false alarms.",
        )


def huge() -> None:
    p, q, divergence = sim.tiny_difference()
    controls, stage = lay_out(
        idea=f"""
        The means of these two distributions differ by only {sim.TINY_SHIFT:g} standard deviations.
        The curves are almost the same, and for most purposes the difference does not matter.

        But with more rows, the PEs of the shuffles get closer to 0. With enough rows, the test
        finds even a tiny difference. We then call it **statistically significant**.
        """,
        task="The difference is the same in all three panels. Is the power the same too?",
        formula=rf"""
        For a normal distribution shifted by $\mu$ standard deviations:

        $$
        \mathrm{{PE}} = \tfrac12 \big(e^{{\mu^2}} - 1\big) = {number(divergence, 3)}
        \quad\text{{at }} \mu = {sim.TINY_SHIFT:g}
        $$

        The true PE does not depend on the number of rows, but the p-value does.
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
            f"The true PE is {number(divergence, 3)} in all three. **A small p-value says that "
            "there is a difference. It does not say that the difference is large.** The Compare "
            "tables screen also reports the size.",
        )
