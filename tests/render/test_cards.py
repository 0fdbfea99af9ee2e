import pickle
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import lstt_core
from lstt_core import InputError, compare, fit_ratio, lstt, mmd_test, read_table

NAME = '<b x="1">$a$&amp;'
RNG = np.random.default_rng(0)
X, Y = RNG.normal(1, 1, (80, 3)), RNG.normal(0, 1, (90, 3))


class Page(HTMLParser):
    def __init__(self, shown):
        super().__init__()
        self.html, self.tags, self.text = shown._repr_html_(), [], ""
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        assert "x" not in dict(attributes) or tag in ("text", "image")

    def handle_data(self, data):
        self.text += data


def frame(rows):
    table = pd.DataFrame(rows[:, :2], columns=[NAME, "y"])
    return table.assign(kind=np.where(rows[:, 2] > 0.5, NAME, "plain"))


@pytest.fixture(scope="module")
def comparison():
    return compare(frame(X), frame(Y), names=(NAME, "other"), n_resamples=99, rng=1)


def test_users_text_stays_text_in_a_small_card_without_a_script(comparison):
    table = read_table(frame(X).to_csv(index=False).encode())
    ratio = fit_ratio(frame(X)[[NAME, "y"]], frame(Y)[[NAME, "y"]], rng=1)
    for shown, pictures in ((comparison, 4), (table, 0), (ratio, 1)):
        page = Page(shown)
        assert NAME in page.text
        assert not {"script", "style"} & set(page.tags)
        assert page.tags.count("svg") == pictures
        assert len(page.html) < 80_000


def test_a_result_shows_its_verdict_and_its_count():
    result = mmd_test(X, X[::-1] + 0.2, n_resamples=99, rng=1)
    text = Page(result).text
    assert result.verdict() in text
    assert f"{result.n_extreme} of 99 shuffles reached" in text
    assert sum(bars.y.sum() for bars in result.plot().data) == 99


@pytest.mark.parametrize(
    ("x", "y"), [(X, Y), (X[:, 0], Y[:, 0]), ([1, 1], [1, 1]), (X[:3, :2], Y[:2, :2] * 1e9)]
)
def test_any_samples_give_pictures_with_finite_places(x, y):
    result = lstt(x, y, n_resamples=9, rng=1)
    for shown in (result, result.ratio):
        assert not re.search(r'["\s,M-](nan|inf)\b', Page(shown).html)
        assert shown.plot().data


def test_awkward_columns_are_pictured():
    a = pd.DataFrame(
        {
            "day": pd.date_range("2024-01-01", periods=80),
            "gaps": np.nan,
            "money": np.exp(3 * X[:, 0]),
        }
    )
    b = a.assign(gaps=Y[:80, 0], money=np.exp(3 * Y[:80, 0]))
    page = Page(compare(a, b, include=["day", "gaps"], n_resamples=19, rng=1))
    assert "log scale" in page.text
    assert "2024-01-14" in page.text
    assert not re.search(r'["\s,M-](nan|inf)\b', page.html)


def test_a_comparisons_figures(comparison):
    assert [trace.name for trace in comparison.plot_column("Y").data][1] == "other"
    assert comparison.plot_map().layout.xaxis.title.text
    with pytest.raises(InputError, match="nowhere"):
        comparison.plot_column("nowhere")
    with pytest.raises(InputError, match="too few rows"):
        compare(frame(X)[:5], frame(Y)[:5], n_resamples=19).plot_map()


def test_weights_suit_scikit_learn_and_move_y_toward_x():
    ratio = fit_ratio(X + 1, Y, rng=1)
    weights = ratio.weights(Y)
    assert ratio(Y).min() < 0 == weights.min()
    assert weights.mean() == pytest.approx(1)
    assert (np.average(Y, axis=0, weights=weights) > Y.mean(axis=0) + 0.3).all()
    Ridge().fit(Y[:, 1:], Y[:, 0], sample_weight=weights)
    with pytest.raises(InputError, match="no weights"):
        ratio.weights(Y[weights == 0])


def test_a_ratio_stays_small_and_still_shows_after_pickling():
    stored = pickle.dumps(fit_ratio(*RNG.normal(size=(2, 20_000, 1)), sigma=1, lam=1, rng=1))
    assert len(stored) < 30_000
    assert "svg" in Page(pickle.loads(stored)).tags


def test_the_results_types_are_public(comparison):
    assert isinstance(comparison, lstt_core.Comparison)
    assert isinstance(comparison.effect, lstt_core.Effect)
    assert isinstance(read_table(b"a\n1\n"), lstt_core.Table)
    assert isinstance(lstt(X, Y, n_resamples=1), lstt_core.LsttResult)
