"""The address of Experiments, which restores the view and its settings."""

from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from lstt_core.design.roles import DesignColumns
from lstt_core.experiments.study import CONTENDERS
from lstt_core.scenarios import SCENARIOS
from lstt_core.stats.methods import COMPARE_METHOD
from lstt_core.workbench.choices import Choices
from lstt_core.workbench.link import (
    RUN_KEYS,
    VERSION,
    Query,
    Values,
    among,
    between,
    read_compare_link,
    write_compare_link,
)
from lstt_core.workbench.sources import MAX_SEED, FromExample, Generated, Uploaded, own_answer
from lstt_core.workbench.view import CompareView, Settings
from pages.ui.data.address import follow, link_notes, open_address
from pages.ui.data.chooser import chosen_source, restore_data
from pages.ui.data.design_question import given_answer, set_answer
from pages.ui.data.plan_editor import choices_key
from pages.ui.data.scenario_picker import SIZES
from pages.ui.experiments import live

Parser = Callable[[str], Any]


def _one(options: Iterable[float]) -> Parser:
    return {f"{option:g}": option for option in options}.__getitem__


def _ends(parse: Parser) -> Parser:
    def both(text: str) -> tuple[Any, Any]:
        low, high = sorted(map(parse, text.split(",")))
        return low, high

    return both


_RUN = ("tests", "trials", "shuffles", "seed")
# The keys of each view. They never change, nor does their meaning.
VIEW_KEYS = {
    "paper": (),
    "table": (*_RUN, "level", "eta"),
    "power": (*_RUN, "level", "ratio", "against", "largest", "rows", "sizes"),
    "rows": (*_RUN, "level", "ratio", "target"),
    "null": (*_RUN, "ratio", "rows"),
}
PARSERS: dict[str, Parser] = {
    "view": among(VIEW_KEYS),
    "tests": lambda text: [among(CONTENDERS)(name) for name in text.split(",") if name],
    "trials": _one(live.TRIALS),
    "shuffles": _one(live.SHUFFLES),
    "seed": between(0, MAX_SEED),
    "level": _one(live.LEVELS),
    "eta": _ends(between(0, 1.0)),
    "ratio": _one(live.SIZE_RATIOS),
    "against": among(live.AGAINST),
    "rows": _one(SIZES),
    "sizes": _ends(_one(SIZES)),
    "target": _one(live.TARGETS),
}


def open_link() -> list[str]:
    """Set every control from the address, once. Returns notes on a damaged link."""
    if linked := open_address(_read):
        data, settings = linked
        source, view = data.source, settings.get("view", "paper")
        if view == "table":
            restore_data(source)
            # A link that names no design is of free rows, as it always was.
            names_none = data.answer is None and own_answer(source)
            set_answer(source, DesignColumns() if names_none else data.answer)
            if not isinstance(source, Uploaded):
                st.session_state[_choices_key(source)] = data.choices
        elif view != "paper" and isinstance(source, Generated):
            st.session_state["dimension"] = source.d
            if view != "null":
                st.session_state["scenario"] = source.scenario
                st.session_state[f"effect-{source.scenario}"] = source.effect
        st.session_state.update({_control(key, view): value for key, value in settings.items()})
    return link_notes()


def follow_view(view: str) -> None:
    state = st.session_state
    pairs = [("view", view), *_data_pairs(view)]
    for key in VIEW_KEYS[view]:
        if (value := state.get(_control(key, view))) is not None:
            parts = value if isinstance(value, list | tuple) else [value]
            pairs.append((key, ",".join(_text(part) for part in parts)))
    follow("" if view == "paper" else urlencode([*pairs, ("v", VERSION)], safe=","))


def _read(values: Values) -> tuple[tuple[CompareView, dict[str, Any]] | None, list[str]]:
    """The data are written as in a link to Compare tables."""
    own = {*PARSERS, "largest"}
    rest = {key: texts for key, texts in values.items() if key not in own}
    data, notes = read_compare_link(rest or ({"data": [Generated.kind]} if values else {}))
    if data is None:
        return None, notes
    parsers = dict(PARSERS)
    if isinstance(data.source, Generated):
        effect = SCENARIOS[data.source.scenario].effect
        parsers["largest"] = between(effect.step, float(effect.maximum))
    query = Query(values)
    found = {key: query.get(key, parse, None) for key, parse in parsers.items()}
    if query.damaged:
        notes.append(f"Some of this link ({', '.join(query.damaged)}) was damaged, and not used.")
    return (data, {key: value for key, value in found.items() if value is not None}), notes


def _data_pairs(view: str) -> list[tuple[str, str]]:
    state = st.session_state
    if view == "table":
        source = chosen_source()
        choices = state.get(_choices_key(source), Choices())
        given = given_answer(source)
        answer = (own_answer(source) or None) if given is None else given
        test = Settings(COMPARE_METHOD, None)
        link = write_compare_link(CompareView(source, test, choices, answer))
        others = {"v", *(key.name for key in RUN_KEYS.values())}
        return [pair for pair in parse_qsl(link, keep_blank_values=True) if pair[0] not in others]
    pairs = {"d": state.get("dimension")}
    if view in ("power", "rows"):
        pairs |= {"scenario": state["scenario"], "effect": state.get(f"effect-{state['scenario']}")}
    return [(key, _text(value)) for key, value in pairs.items() if value is not None]


def _choices_key(source: object) -> str:
    return choices_key(False, source.columns if isinstance(source, FromExample) else None)


def _control(key: str, view: str) -> str:
    """The session's key of the control that a link's key sets."""
    special = {
        "view": "experiment",
        "largest": f"experiment-effect-{st.session_state.get('scenario')}",
        "trials": "experiment-null-trials" if view == "null" else "experiment-trials",
    }
    return special.get(key, f"experiment-{key}")


def _text(value: object) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)
