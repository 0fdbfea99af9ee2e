"""The question of how the rows were collected, which for an upload comes already answered."""

import contextlib
from typing import Any

import streamlit as st

from lstt_core.base.errors import InputError
from lstt_core.design.roles import ROLES, DesignColumns, answers
from lstt_core.tables.plan import ColumnPlan
from lstt_core.tables.two_tables import TwoTables
from lstt_core.workbench.sources import FromExample, Generated, Source, Uploaded, own_answer
from pages.ui.common.text import plain
from pages.ui.data.plan_editor import current_plan

QUESTION = "How were the rows collected?"
HELP = (
    "The test shuffles the rows to see what chance alone can do. Some rows belong together, such "
    "as two measurements of one person. The shuffles must respect that, or p will be wrong."
)


def given_answer(source: Source) -> DesignColumns | None:
    """The visitor's answer, unless it is the source's own."""
    answer = st.session_state.get(_key(source))
    return None if answer == own_answer(source) else answer


def set_answer(source: Source, answer: DesignColumns | None) -> None:
    st.session_state[_key(source)] = answer


def ask(source: Source, tables: TwoTables) -> DesignColumns:
    """Draw the question, if the source leaves it open. The answer outlasts a change of tables."""
    if (own := own_answer(source)) is None:
        return DesignColumns()
    state, given, sign = st.session_state, given_answer(source), None
    if tables.origin and tables.origin.every and tables.a[tables.origin.group].nunique() > 1:
        own = DesignColumns.in_time(str(tables.origin.group))
    said = answer = own if given is None else given
    if said.is_unsaid:
        with contextlib.suppress(InputError):
            plan = current_plan(tables)
            answer, sign = plan.design, plan.sign
    # A column stays picked while other answers are tried.
    picked = state.setdefault(f"{_key(source)}-picked", {})
    picked.update(answer.columns)

    def take(part: str | None) -> None:
        if part:
            value = state[f"design-{part}"]
            picked[part] = (
                () if value is None else tuple(value) if ROLES[part].several else (value,)
            )
        set_answer(
            source, DesignColumns({one: picked.get(one, ()) for one in state["design-parts"]})
        )

    def bound(part: str | None, value: Any) -> dict[str, Any]:
        state[key := f"design-{part or 'parts'}"] = value
        return {"key": key, "on_change": take, "args": (part,)}

    st.selectbox(
        QUESTION,
        answers(),
        format_func=answers().__getitem__,
        help=HELP,
        **bound(None, answer.roles),
    )
    for part in answer.roles:
        chosen, label = answer.columns[part], f"Column that {ROLES[part].does}"
        options = list(
            dict.fromkeys([*tables.a.columns, *chosen, *([True] if ROLES[part].by_order else [])])
        )
        if ROLES[part].several:
            st.multiselect(label, options, **bound(part, list(chosen)))
        else:
            first = next(iter(chosen), None)
            st.selectbox(label, options, index=None, format_func=_label, **bound(part, first))
    if said.is_unsaid:
        reason = sign.reason if sign else "Nothing in them shows that rows belong together."
        st.caption(plain(f"Read from the tables. {reason}"))
    elif isinstance(source, Uploaded):
        st.button(
            "Read it from the tables", type="tertiary", on_click=set_answer, args=(source, None)
        )
    return said


def answer_button(source: Source, label: str, design: DesignColumns, **options: Any) -> None:
    st.button(
        plain(label[0].upper() + label[1:]), on_click=set_answer, args=(source, design), **options
    )


def ask_first(source: Source, plan: ColumnPlan) -> bool:
    """For a screen that runs one design only. Returns whether it has to wait for the answer."""
    if plan.rival is None or plan.sign is None:
        return False
    st.info(plain(f"{plan.sign.reason} {plan.sign.question}"), icon=":material/help:")
    with st.container(horizontal=True):
        answer_button(source, "yes", plan.sign.design, type="primary")
        answer_button(source, "no", DesignColumns(), type="primary")
    return True


def _label(option: str | bool) -> str:
    return "None: go by the order of the rows" if option is True else str(option)


def _key(source: Source) -> str:
    if isinstance(source, Generated):
        return f"answer-scenario-{source.scenario}"
    return (
        f"answer-example-{source.example}"
        if isinstance(source, FromExample)
        else f"answer-{source.kind}"
    )
