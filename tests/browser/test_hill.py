"""What the lesson's live cards compute and say, on a blank page."""

import numpy as np
import pytest

from lstt_core.lesson import example
from lstt_core.lesson.example import AXIS, BUMPS, FITTED_ROWS, HILL, LAMS, SIGMAS, draw
from lstt_core.ratio.density_ratio import fit_samples
from pages.ui.common.component import source
from tests.binomial import at_most
from tests.browser.live import live_page


@pytest.fixture(scope="module")
def on_hill(browser, tmp_path_factory):
    """Calls a function of the hill at an effect, of the first sample's problem, and of a value."""
    page = live_page(browser, tmp_path_factory.mktemp("hill"))
    page.add_script_tag(content=source("lesson/hill.js"))
    yield lambda function, value=None, effect=1: page.evaluate(
        f"([setting, effect, problem, value]) => ({function})"
        "(new LessonHill(setting, effect), problem, value)",
        [example.HILL_SETTING, effect, example.hill_problem(1), value],
    )
    page.close()


@pytest.mark.parametrize("effect", [0, 1, 1.5])
def test_the_truth_and_the_fit_are_pythons(on_hill, effect):
    ratio, divergence, curve, loss = on_hill(
        """(hill, problem) => {
            const fit = Live.fit(hill.moved(problem));
            const loss = LessonHill.loss(fit, hill.moved(problem));
            return [hill.ratio, hill.divergence, hill.curve(fit), loss];
        }""",
        effect=effect,
    )
    samples = draw(FITTED_ROWS, 1, effect)
    fitted = fit_samples(samples, 1, sigma=SIGMAS, lam=LAMS, n_centers=BUMPS, standardize=False)
    np.testing.assert_allclose(ratio, HILL.true_ratio(AXIS, effect))
    assert divergence == pytest.approx(HILL.true_divergence(1, effect))
    np.testing.assert_allclose(curve, fitted(AXIS), atol=1e-6)
    assert loss == pytest.approx(np.mean(fitted(samples.y) ** 2) / 2 - fitted(samples.x).mean())


def test_the_words_are_true_of_the_curve_in_every_cell(on_hill):
    cells = on_hill("""(hill, problem) => problem.sigmas.flatMap((_, i) => problem.lams.map((_, j) => {
        const fit = Live.fit(hill.moved(problem), problem.deal, [i, j]);
        const curve = hill.curve(fit);
        return [hill.judge(curve)[0], curve, LessonHill.loss(fit, hill.moved(problem))];
    }))""")  # noqa: E501
    truth, q = HILL.true_ratio(AXIS), np.exp(HILL.log_densities(AXIS)[1])
    names, curves, losses = map(np.array, zip(*cells, strict=True))
    distances, good = (curves - truth) ** 2 @ q, names == "A good fit"
    assert distances[good].max() < distances[~good].min()
    assert (curves[names == "Underfit"].max(axis=1) < truth.max()).all()
    assert (curves[names == "Overfit"].max(axis=1) > truth.max()).all()
    # The tuning card says that the loss on the fitted rows rewards overfitting.
    assert (names[losses.argmin()], names[losses.argmax()]) == ("Overfit", "Underfit")


def test_cross_validation_usually_chooses_what_the_model_card_calls_a_good_fit(on_hill):
    seeds = range(1, 41)
    names = on_hill(
        """(hill, first, samples) => samples.map(([seed, rows]) => {
            const problem = hill.moved({ ...first, seed, rows: rows.map((z) => [z]) });
            return hill.judge(hill.curve(Live.fit(problem, LiveShuffles.deal(problem, 0))))[0];
        })""",
        [[str(seed), draw(FITTED_ROWS, seed, 0).pooled[:, 0].tolist()] for seed in seeds],
    )
    assert names.count("A good fit") > at_most(len(seeds), 0.5)
