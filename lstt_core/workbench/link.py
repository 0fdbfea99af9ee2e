"""Share links. Their keys, and what a missing key means, never change within a version."""

import base64
from collections.abc import Mapping, Sequence
from urllib.parse import urlencode

import numpy as np

from lstt_core.base.samples import MIN_ROWS
from lstt_core.ratio.settings import GRID_RANGE, MIN_LAM
from lstt_core.scenarios import SCENARIOS
from lstt_core.scenarios.examples import EXAMPLES
from lstt_core.stats.classic import DIRECTIONS, ESTIMATORS
from lstt_core.stats.methods import METHODS
from lstt_core.workbench import sources
from lstt_core.workbench import view as views
from lstt_core.workbench.query import Query, one_of, within
from lstt_core.workbench.sources import Drawn, FromExample, Generated, Points, Source, Uploaded
from lstt_core.workbench.view import Display, Model, Settings, View, format_number, parse_grid

VERSION = "1"
# Written out, not taken from the app's defaults, which a later release may change.
V1_SIGMA_SCALE = (0.5, 0.707, 1.0, 1.41, 2.0)
V1_LAM = (0.01, 0.0316, 0.1, 0.316, 1.0)
# Keys that Streamlit, mail programs and social sites add.
FOREIGN_KEYS = ("embed", "utm_", "fbclid", "gclid")

Pairs = list[tuple[str, object]]


def write_link(view: View) -> str:
    """The query that restores the view, with every setting spelled out."""
    settings, display = view.settings, view.display
    pairs: Pairs = [("data", view.source.kind), *_source_pairs(view.source)]
    pairs.append(("test", settings.method))
    if settings.model is not None:
        pairs += _model_pairs(settings.model)
    columns = ",".join(str(j + 1) for j in display.axes or ())
    pairs += [
        ("shuffles", settings.shuffles),
        ("level", format_number(settings.level)),
        ("seed", settings.seed),
        ("axes", "pca" if display.axes is None else columns or "auto"),
        ("surface", "3d" if display.three_d else "contour"),
        ("talk", int(display.talk)),
        # Last, so that a link that was cut short can be told from a whole one.
        ("v", VERSION),
    ]
    return urlencode(pairs, safe=",/")


def read_link(values: Mapping[str, Sequence[str]]) -> tuple[View | None, list[str]]:
    """The view, or None if the query is no link, and notes on whatever was wrong with it.

    No text of the link is repeated in a note.
    """
    values = {key: texts for key, texts in values.items() if not key.startswith(FOREIGN_KEYS)}
    if not values:
        return None, []
    query, notes = Query(values), []
    if "v" not in query:
        notes.append("This link has lost its end, so it may not show what its sender saw.")
    elif query.choice("v", [VERSION], "") != VERSION:
        return None, ["This link is damaged or from a newer LSTT, so its settings were not used."]
    source = _read_source(query)
    view = View(source, _read_settings(query, source), _read_display(query))
    if query.damaged:
        notes.append(
            f"Some of this link ({', '.join(query.damaged)}) was damaged or beyond the app's "
            "limits. Defaults were used instead, so the result may differ from the sender's."
        )
    if query.unread:
        notes.append("Parts of this link were not understood, and were left out.")
    if isinstance(source, Uploaded):
        notes.append("A link never holds uploaded data. Upload the same tables to see the same p.")
    return view, notes


def _source_pairs(source: Source) -> Pairs:
    if isinstance(source, Generated):
        return [
            ("scenario", source.scenario),
            ("m", source.m),
            ("n", source.n),
            ("d", source.d),
            ("effect", format_number(source.effect)),
            ("data_seed", source.seed),
        ]
    if isinstance(source, FromExample):
        return [
            ("example", source.example),
            ("group", source.group),
            *zip("pq", source.values, strict=True),
            *(("column", column) for column in source.columns),
        ]
    if isinstance(source, Drawn):
        return [("p", _pack(source.p)), ("q", _pack(source.q))]
    return []


def _model_pairs(model: Model) -> Pairs:
    return [
        ("sigma" if model.absolute else "sigma_scale", ",".join(map(format_number, model.sigma))),
        ("lam", ",".join(map(format_number, model.lam))),
        ("centers", model.n_centers or "all"),
        ("folds", model.n_folds),
        ("relative", format_number(model.relative)),
        ("direction", model.direction),
        ("estimator", model.estimator),
        ("standardize", int(model.standardize)),
    ]


def _read_source(query: Query) -> Source:
    kinds = (Generated.kind, FromExample.kind, Drawn.kind, Uploaded.kind)
    kind = query.choice("data", kinds, Generated.kind)
    if kind == Uploaded.kind:
        return Uploaded()
    if kind == Drawn.kind:
        return Drawn(query.get("p", _unpack, ()), query.get("q", _unpack, ()))
    if kind == FromExample.kind:
        return _read_example(query)
    scenario = SCENARIOS[query.choice("scenario", SCENARIOS, "shift")]
    effect = scenario.effect
    return Generated(
        scenario.key,
        query.whole("m", MIN_ROWS, sources.MAX_ROWS, 100),
        query.whole("n", MIN_ROWS, sources.MAX_ROWS, 100),
        query.whole("d", scenario.min_dimension, sources.MAX_DIMENSION, 2),
        query.number("effect", effect.minimum, effect.maximum, effect.default),
        query.whole("data_seed", 0, sources.MAX_SEED, 1),
    )


def _read_example(query: Query) -> FromExample:
    example = EXAMPLES[query.choice("example", EXAMPLES, "penguins")]
    groups = sources.example_groups(example.key)
    group = query.choice("group", groups, example.group)
    first = example.groups if group == example.group else groups[group]
    p, q = (query.choice(side, groups[group], first[i]) for i, side in enumerate("pq"))
    others = set(sources.example_table(example.key).columns) - {group}
    columns = query.several(
        "column",
        lambda texts: tuple(dict.fromkeys(one_of(text, others) for text in texts)),
        tuple(name for name in example.columns if name != group),
    )
    return FromExample(example.key, group, (p, q), columns)


def _read_settings(query: Query, source: Source) -> Settings:
    method = query.choice("test", METHODS, "classic")
    return Settings(
        method,
        _read_model(query, source) if method == "classic" else None,
        query.whole("shuffles", 1, views.MAX_SHUFFLES, 999),
        query.number("level", views.MIN_LEVEL, views.MAX_LEVEL, 0.05),
        query.whole("seed", 0, sources.MAX_SEED, 1),
    )


def _read_model(query: Query, source: Source) -> Model:
    def grid(key: str, least: float) -> tuple[float, ...]:
        def parse(text: str) -> tuple[float, ...]:
            return tuple(within(value, least, GRID_RANGE[1]) for value in parse_grid(key, text))

        return query.get(key, parse, ())

    own = views.own_grids(source)
    absolute = grid("sigma", GRID_RANGE[0])
    sigma = absolute or grid("sigma_scale", GRID_RANGE[0])
    return Model(
        sigma or own.get("sigma_scale", V1_SIGMA_SCALE),
        bool(absolute),
        grid("lam", MIN_LAM) or own.get("lam", V1_LAM),
        None if query.choice("centers", ("100", "all"), "100") == "all" else 100,
        query.whole("folds", 2, views.MAX_FOLDS, 5),
        query.number("relative", 0.0, views.MAX_RELATIVE, 0.0),
        query.choice("direction", DIRECTIONS, "p/q"),
        query.choice("estimator", ESTIMATORS, "plugin"),
        query.flag("standardize", True),
    )


def _read_display(query: Query) -> Display:
    def axes(text: str) -> tuple[int, ...] | None:
        if text in ("pca", "auto"):
            return None if text == "pca" else ()
        first, second = (int(within(int(word), 1, 10**6)) - 1 for word in text.split(","))
        return first, second

    automatic: tuple[int, ...] | None = ()
    return Display(
        query.get("axes", axes, default=automatic),
        query.choice("surface", ("contour", "3d"), "contour") == "3d",
        query.flag("talk", False),
    )


def _pack(points: Points) -> str:
    return base64.urlsafe_b64encode(np.array(points, dtype=">u2").tobytes()).decode().rstrip("=")


def _unpack(text: str) -> Points:
    raw = base64.b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True)
    return Drawn(tuple(map(tuple, np.frombuffer(raw, dtype=">u2").reshape(-1, 2).tolist()))).p
