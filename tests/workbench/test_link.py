from urllib.parse import parse_qs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lstt_core.design.roles import DesignColumns
from lstt_core.ratio.settings import ClassicSettings
from lstt_core.samples.samples import as_samples
from lstt_core.workbench import sources
from lstt_core.workbench import view as views
from lstt_core.workbench.choices import Choices
from lstt_core.workbench.link import read_compare_link, read_link, write_compare_link, write_link
from lstt_core.workbench.sources import Drawn, FromExample, Generated, Uploaded
from lstt_core.workbench.view import Display, Settings, View

UNUSUAL = ClassicSettings(
    (0.3, 1 / 3, 1e5), None, (1e-7, 0.2), None, 3, 0.25, False, "both", "holdout"
)
# Links in the wild. They must open like this in every later release.
VERSION_1 = {
    "data=generate&scenario=banana&m=40&n=30&d=3&effect=0.35&data_seed=8&test=classic"
    "&sigma=0.3,0.3333333333333333,100000&lam=1e-07,0.2&centers=all&folds=3&relative=0.25"
    "&direction=both&estimator=holdout&standardize=0&shuffles=199&level=0.1&seed=5"
    "&axes=3,1&surface=3d&talk=1&v=1": View(
        Generated("banana", 40, 30, 3, 0.35, 8),
        Settings("classic", UNUSUAL, 199, 0.1, 5),
        Display((2, 0), True, True),
    ),
    "data=example&example=penguins&group=year&p=2009&q=2007&column=body_mass_g&column=sex"
    "&test=mmd&shuffles=99&level=0.05&seed=0&axes=pca&surface=contour&talk=0&v=1": View(
        FromExample("penguins", "year", ("2009", "2007"), ("body_mass_g", "sex")),
        Settings("mmd", None, 99, 0.05, 0),
        Display(None),
    ),
    "data=draw&p=AAAD6AH0AAE&q=AAoAFAAeACg&test=energy&shuffles=999&level=0.05&seed=1"
    "&axes=auto&surface=contour&talk=0&v=1": View(
        Drawn(((0, 1000), (500, 1)), ((10, 20), (30, 40))), Settings("energy", None)
    ),
}
FULL = next(iter(VERSION_1))


def read(query):
    return read_link(parse_qs(query, keep_blank_values=True))


@pytest.mark.parametrize(("query", "view"), VERSION_1.items())
def test_version_1_links_keep_their_meaning(query, view):
    assert read(query) == (view, [])
    assert read(write_link(view)) == (view, [])


def test_missing_keys_keep_their_version_1_defaults():
    grids = (0.5, 0.707, 1, 1.41, 2), (0.01, 0.0316, 0.1, 0.316, 1)
    model = ClassicSettings(None, *grids, 100, 5, 0, True, "p/q", "plugin")
    source = Generated("shift", 100, 100, 2, 0.7, 1)
    assert read("v=1") == (View(source, Settings("classic", model, 999, 0.05, 1)), [])


def test_a_version_1_link_keeps_its_p():
    view, _ = read("v=1")
    tables = view.source.tables()
    run = view.settings.start(as_samples(tables.a, tables.b))
    assert run.result(view.settings.shuffles).pvalue == 0.007


def test_a_link_cut_short_anywhere_says_so():
    for end in range(1, len(FULL)):
        assert read(FULL[:end])[1], FULL[:end]


@pytest.mark.parametrize(
    "bad",
    [
        "m=1000000000",
        "m=1",
        "n=1e3",
        "d=500",
        "effect=nan",
        "shuffles=10000000",
        "folds=1000",
        "centers=100000",
        "lam=" + ",".join(map(str, range(1, 50))),
        "lam=0",
        "sigma_scale=inf",
        "seed=-1",
        "level=1",
        "scenario=__import__",
        "axes=1",
        "m=10&m=20",
        "m=" + "9" * 5000,
    ],
    ids=lambda bad: bad[:20],
)
def test_a_bad_value_falls_back_with_a_note_and_spoils_nothing_else(bad):
    view, notes = read(f"data_seed=7&{bad}&v=1")
    assert view == read("data_seed=7&v=1")[0]
    assert len(notes) == 1 and f"({bad.split('=')[0]})" in notes[0]


@pytest.mark.parametrize("points", ["%%%", "AAAA", "__8AAA", "AAAAAAAA" * 400])
def test_a_damaged_drawing_opens_empty(points):
    view, notes = read(f"data=draw&p={points}&v=1")
    assert view.source == Drawn() and notes


def test_other_versions_and_foreign_keys():
    view, notes = read("m=50&v=2")
    assert view is None and "newer" in notes[0]
    assert read("embed=true&utm_source=mail") == (None, [])
    view, notes = read("click+here=now&v=1")
    assert "not understood" in notes[0] and "click" not in notes[0]


def test_an_upload_leaves_only_its_settings_in_a_link():
    view, notes = read(write_link(View(Uploaded(), Settings(seed=9))))
    assert (view.source, view.settings.seed, notes) == (Uploaded(), 9, [])


def test_a_link_to_compare_tables_holds_the_choice_of_columns_unless_they_are_uploaded():
    choices = Choices({"sex": False, "a&b": True}, {"x, y": "category"})
    source = FromExample("penguins", "year", ("2009", "2007"), ("body_mass_g", "sex"))
    view = views.CompareView(source, Settings("mmd", None, 99, 0.1, 4), choices)
    assert read_compare_link(parse_qs(write_compare_link(view))) == (view, [])
    private = write_compare_link(views.CompareView(Uploaded(), view.settings, choices))
    assert private == "data=upload&design=read&test=mmd&shuffles=99&level=0.1&seed=4&v=1"
    view, notes = read_compare_link(parse_qs("kind=colour,x1&v=1"))
    assert view.settings.method == "tabular" and "(kind)" in notes[0]


KEYS = sorted({key for query in VERSION_1 for key in parse_qs(query)} - {"v"} | {"sigma_scale"})
WORDS = sorted({text for query in VERSION_1 for (text, *_) in parse_qs(query).values()})
VALUES = st.sampled_from(WORDS) | st.text(max_size=8) | (st.integers() | st.floats()).map(str)


@given(st.dictionaries(st.sampled_from(KEYS), st.lists(VALUES, min_size=1, max_size=2), min_size=1))
def test_any_query_opens_within_the_limits(values):
    view, _ = read_link(values)
    assert view.settings.shuffles <= views.MAX_SHUFFLES
    if isinstance(view.source, Generated):
        assert max(view.source.m, view.source.n) <= sources.MAX_ROWS
        assert view.source.d <= sources.MAX_DIMENSION
    assert read(write_link(view))[0] == view


@pytest.mark.parametrize(
    "columns",
    [{}, {"paired": (True,)}, {"time": ()}, {"cluster": ("a,b",), "within": ("sex", "year")}],
    ids=str,
)
def test_a_link_holds_how_the_rows_were_collected(columns):
    view = View(read("data=example&example=islands&v=1")[0].source, answer=DesignColumns(columns))
    assert read(write_link(view)) == (view, [])
    private = read(write_link(View(Uploaded(), answer=view.answer)))[0].answer
    assert private.roles == view.answer.roles
    assert not any(isinstance(name, str) for names in private.columns.values() for name in names)


@pytest.mark.parametrize("bad", ["design=twins", "design=count-rows", "design=time&design=paired"])
def test_a_design_that_does_not_exist_is_named_as_damage(bad):
    view, notes = read(f"scenario=pairs&{bad}&v=1")
    assert view.answer is None and "(design)" in notes[0]
