"""Share links. Their keys, and what a missing key means, never change within a version."""

import base64
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode

import numpy as np

from lstt_core.design.free import MIN_ROWS
from lstt_core.design.roles import ROLES, DesignColumns, answers
from lstt_core.ratio.settings import DIRECTIONS, ESTIMATORS, GRID_RANGE, MIN_LAM, ClassicSettings
from lstt_core.scenarios.dependent import ALL_SCENARIOS
from lstt_core.scenarios.examples import EXAMPLES
from lstt_core.stats.classic import ClassicStatistic
from lstt_core.stats.methods import BESIDES, COMPARE_METHOD, METHODS
from lstt_core.tables.kinds import KINDS
from lstt_core.workbench import view as views
from lstt_core.workbench.choices import Choices
from lstt_core.workbench.moves import MAX_MOVES, Move, Moves
from lstt_core.workbench.sources import (
    MAX_DIMENSION,
    MAX_ROWS,
    MAX_SEED,
    Drawn,
    FromExample,
    Generated,
    Points,
    Source,
    Uploaded,
    example_groups,
    example_table,
    own_answer,
)
from lstt_core.workbench.view import CompareView, Display, Settings, View, format_number, parse_grid

VERSION = "1"
# Keys that Streamlit, mail programs and social sites add.
FOREIGN_KEYS = ("embed", "utm_", "fbclid", "gclid")

Values = Mapping[str, Sequence[str]]
V = TypeVar("V")
Pairs = list[tuple[str, object]]
_flag = {"0": False, "1": True}.__getitem__


class Query:
    """Read one key at a time, so that one bad value spoils nothing else.

    `damaged` names the keys whose values were refused, and `unread` those never asked for.
    """

    def __init__(self, values: Mapping[str, Sequence[str]]) -> None:
        self._values = values
        self.damaged: list[str] = []
        self.unread = set(values)

    def get(self, key: str, parse: Callable[..., Any], default: Any) -> Any:
        """`parse` is given each text of the key as an argument, so most refuse a repeated key."""
        self.unread.discard(key)
        if key in self._values:
            try:
                return parse(*self._values[key])
            except (KeyError, TypeError, ValueError):
                self.damaged.append(key)
        return default


def between(low: float, high: float) -> Callable[[Any], float]:
    """A parser for numbers of the type of `high`."""

    def parse(text: Any) -> float:
        if not low <= (value := type(high)(text)) <= high:
            raise ValueError(value)
        return value

    return parse


def among(options: Collection[str]) -> Callable[[str], str]:
    return {option: option for option in options}.__getitem__


class Key(NamedTuple):
    """How one field is read from a link. `default` is not the app's, which a release may change."""

    name: str
    parse: Callable[[str], Any]
    default: Any


def _grid(least: float) -> Callable[[str], tuple[float, ...]]:
    return lambda text: tuple(map(between(least, GRID_RANGE[1]), parse_grid("grid", text)))


RUN_KEYS = {
    "method": Key("test", among(METHODS), ClassicStatistic.method),
    "shuffles": Key("shuffles", between(1, views.MAX_SHUFFLES), 999),
    "level": Key("level", between(views.MIN_LEVEL, views.MAX_LEVEL), 0.05),
    "seed": Key("seed", between(0, MAX_SEED), 1),
}
MODEL_KEYS = {
    "sigma": Key("sigma", _grid(GRID_RANGE[0]), None),
    "sigma_scale": Key("sigma_scale", _grid(GRID_RANGE[0]), (0.5, 0.707, 1.0, 1.41, 2.0)),
    "lam": Key("lam", _grid(MIN_LAM), (0.01, 0.0316, 0.1, 0.316, 1.0)),
    "n_centers": Key("centers", {"100": 100, "all": None}.__getitem__, 100),
    "n_folds": Key("folds", between(2, views.MAX_FOLDS), 5),
    "relative": Key("relative", between(0, views.MAX_RELATIVE), 0.0),
    "direction": Key("direction", among(DIRECTIONS), "p/q"),
    "estimator": Key("estimator", among(ESTIMATORS), "plugin"),
    "standardize": Key("standardize", _flag, True),
}


def write_link(view: View) -> str:
    """The query that restores the view, with every setting spelled out."""
    settings, display = view.settings, view.display
    pairs = [
        *((MODEL_KEYS[field].name, value) for field, value in settings.keywords().items()),
        ("axes", "pca" if display.axes is None else [j + 1 for j in display.axes] or "auto"),
        ("surface", "3d" if display.three_d else "contour"),
        ("histogram", display.histogram),
        ("talk", display.talk),
    ]
    if display.tab != "shuffle":
        pairs.append(("tab", views.TABS[display.tab]))
    if display.tab == "beside":
        pairs.append(("beside", display.beside))
    for move in () if isinstance(view.source, Uploaded) else view.moves:
        rows = "pq"[move.side] + ("" if move.row is None else str(move.row + 1))
        pairs.append(("move", [rows, *move.by]))
    return _write(view, pairs)


def write_compare_link(view: CompareView) -> str:
    """As `write_link`. The names of an upload's columns stay out of it."""
    private = isinstance(view.source, Uploaded)
    choices = Choices() if private else view.choices
    pairs: Pairs = [
        *(("include" if used else "exclude", name) for name, used in choices.wanted.items()),
        *(("kind", f"{kind},{name}") for name, kind in choices.kinds.items()),
        *(("adjust", name) for name in choices.adjust),
        *(("margin", f"{format_number(size)},{name}") for name, size in choices.margin.items()),
    ]
    if view.overview and not private:
        pairs += [("groups", "all"), *([("against", view.reference)] if view.reference else [])]
    return _write(view, pairs)


def read_link(values: Values) -> tuple[View | None, list[str]]:
    """The view, or None if the query is no link, and notes on whatever was wrong with it.

    No text of the link is repeated in a note.
    """
    return _read(values, _read_view)


def read_compare_link(values: Values) -> tuple[CompareView | None, list[str]]:
    return _read(values, _read_compare_view)


def _write(view: View | CompareView, further: Pairs) -> str:
    source, settings = view.source, view.settings
    pairs = [
        ("data", source.kind),
        *_source_pairs(source),
        *(("design", text) for text in _answer_texts(view.answer, source)),
        *((key.name, getattr(settings, field)) for field, key in RUN_KEYS.items()),
        *further,
        # Last, so that a link that was cut short can be told from a whole one.
        ("v", VERSION),
    ]
    return urlencode([(key, _text(value)) for key, value in pairs], safe=",/")


def _read(values: Values, read_view: Callable[[Query, Source], V]) -> tuple[V | None, list[str]]:
    values = {key: texts for key, texts in values.items() if not key.startswith(FOREIGN_KEYS)}
    if not values:
        return None, []
    query, notes = Query(values), []
    if "v" not in values:
        notes.append("This link has lost its end, so it may not show what its sender saw.")
    elif not query.get("v", among([VERSION]), ""):
        return None, ["This link is damaged or from a newer LSTT, so its settings were not used."]
    view = read_view(query, _read_source(query))
    if query.damaged:
        notes.append(
            f"Some of this link ({', '.join(query.damaged)}) was damaged or beyond the app's "
            "limits. Defaults were used instead, so the result may differ from the sender's."
        )
    if query.unread:
        notes.append("Parts of this link were not understood, and were left out.")
    return view, notes


def _read_view(query: Query, source: Source) -> View:
    settings, display = _read_settings(query, source), _read_display(query)
    moves = () if isinstance(source, Uploaded) else query.get("move", _moves, ())
    return View(source, settings, display, _read_answer(query, source), moves)


def _moves(*texts: str) -> Moves:
    if len(texts) > MAX_MOVES:
        raise ValueError(len(texts))
    return tuple(
        Move(
            ("p", "q").index(rows[:1]), int(rows[1:]) - 1 if rows[1:] else None, (*map(float, by),)
        )
        for rows, *by in (text.split(",") for text in texts)
    )


def _read_compare_view(query: Query, source: Source) -> CompareView:
    def kinds(*texts: str) -> dict[str, str]:
        return {name: among(KINDS)(kind) for kind, name in (text.split(",", 1) for text in texts)}

    def margins(*texts: str) -> dict[str, float]:
        amount = between(1e-300, 1e300)
        return {name: amount(size) for size, name in (text.split(",", 1) for text in texts)}

    keys = RUN_KEYS | {"method": RUN_KEYS["method"]._replace(default=COMPARE_METHOD)}
    settings = Settings(model=None, **{field: query.get(*key) for field, key in keys.items()})
    wanted = {
        name: key == "include"
        for key in ("include", "exclude")
        for name in query.get(key, lambda *names: names, ())
    }
    choices = Choices(
        wanted,
        query.get("kind", kinds, {}),
        adjust=query.get("adjust", lambda *names: tuple(dict.fromkeys(names)), ()),
        margin=query.get("margin", margins, {}),
    )
    view = CompareView(source, settings, choices, _read_answer(query, source))
    if not isinstance(source, FromExample) or not query.get("groups", among(["all"]), ""):
        return view
    groups = example_groups(source.example)[source.group]
    return replace(view, overview=True, reference=query.get("against", among(groups), None))


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_text, value))
    return "all" if value is None else value if isinstance(value, str) else format_number(value)


def _source_pairs(source: Source) -> Pairs:
    if isinstance(source, Generated):
        return [("data_seed" if name == "seed" else name, v) for name, v in vars(source).items()]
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


def _answer_texts(answer: DesignColumns | None, source: Source) -> list[str]:
    if answer is None:
        return ["read"] if isinstance(source, Uploaded) else []
    texts = []
    for part, columns in answer.columns.items():
        # An upload's link says that there is a column, but not which.
        named = () if isinstance(source, Uploaded) else columns
        texts += [f"{part}-rows"] if True in columns else [f"{part},{n}" for n in named] or [part]
    return texts or ["free"]


def _read_answer(query: Query, source: Source) -> DesignColumns | None:
    def parse(*texts: str) -> DesignColumns:
        columns: dict[str, tuple[str | bool, ...]] = {}
        for text in texts if texts != ("free",) else ():
            part, *names = text.split(",", 1)
            if part.endswith("-rows") and not names:
                columns[
                    among([key for key in ROLES if ROLES[key].by_order])(part.removesuffix("-rows"))
                ] = (True,)
            else:
                earlier = columns.get(part, ()) if ROLES[among(ROLES)(part)].several else ()
                columns[part] = (*earlier, *names)
        if (answer := DesignColumns(columns)).roles not in answers():
            raise ValueError(texts)
        return answer

    if isinstance(source, Uploaded):
        # A link without the key means free rows, as it always did.
        return query.get(
            "design", lambda *texts: None if texts == ("read",) else parse(*texts), DesignColumns()
        )
    return query.get("design", parse, None) if own_answer(source) is not None else None


def _read_source(query: Query) -> Source:
    kinds = (Generated.kind, FromExample.kind, Drawn.kind, Uploaded.kind)
    kind = query.get("data", among(kinds), Generated.kind)
    if kind == Uploaded.kind:
        return Uploaded()
    if kind == Drawn.kind:
        return Drawn(query.get("p", _unpack, ()), query.get("q", _unpack, ()))
    if kind == FromExample.kind:
        return _read_example(query)
    scenario = ALL_SCENARIOS[query.get("scenario", among(ALL_SCENARIOS), "shift")]
    effect = scenario.effect
    return Generated(
        scenario.key,
        query.get("m", between(MIN_ROWS, MAX_ROWS), 100),
        query.get("n", between(MIN_ROWS, MAX_ROWS), 100),
        query.get("d", between(scenario.min_dimension, MAX_DIMENSION), 2),
        query.get("effect", between(effect.minimum, float(effect.maximum)), effect.default),
        query.get("data_seed", between(0, MAX_SEED), 1),
    )


def _read_example(query: Query) -> FromExample:
    example = EXAMPLES[query.get("example", among(EXAMPLES), "penguins")]
    groups = example_groups(example.key)
    group = query.get("group", among(groups), example.group)
    first = example.groups if group == example.group else groups[group]
    p, q = (query.get(side, among(groups[group]), first[i]) for i, side in enumerate("pq"))
    other = among(set(example_table(example.key).columns) - {group})
    columns = query.get(
        "column",
        lambda *texts: tuple(dict.fromkeys(map(other, texts))),
        tuple(name for name in example.columns if name != group),
    )
    return FromExample(example.key, group, (p, q), columns)


def _read_settings(query: Query, source: Source) -> Settings:
    run = {field: query.get(*key) for field, key in RUN_KEYS.items()}
    if run["method"] != ClassicStatistic.method:
        return Settings(model=None, **run)
    own = views.own_grids(source)
    model = {
        field: query.get(key.name, key.parse, own.get(field, key.default))
        for field, key in MODEL_KEYS.items()
    }
    if model["sigma"]:
        del model["sigma_scale"]
    return Settings(model=ClassicSettings(**model), **run)


def _read_display(query: Query) -> Display:
    def axes(text: str) -> tuple[int, ...] | None:
        if text in ("pca", "auto"):
            return None if text == "pca" else ()
        first, second = (int(between(1, 10**6)(word)) - 1 for word in text.split(","))
        return first, second

    three_d = query.get("surface", among(("contour", "3d")), "contour") == "3d"
    histogram = query.get("histogram", among(("auto", "linear", "log")), "auto")
    tab = query.get("tab", {word: tab for tab, word in views.TABS.items()}.__getitem__, "shuffle")
    beside, talk = query.get("beside", among(BESIDES), "means"), query.get("talk", _flag, False)
    return Display(query.get("axes", axes, ()), three_d, talk, histogram, tab, beside)


def _pack(points: Points) -> str:
    return base64.urlsafe_b64encode(np.array(points, dtype=">u2").tobytes()).decode().rstrip("=")


def _unpack(text: str) -> Points:
    raw = base64.b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True)
    return Drawn(tuple(map(tuple, np.frombuffer(raw, dtype=">u2").reshape(-1, 2).tolist()))).p
