"""Showing text that may hold a user's words, where Streamlit would read it as Markdown."""

import re

import streamlit as st

# These can start Markdown, links, emoji, formulas or Streamlit's own directives.
_ACTIVE = re.compile(r"[\\`*\[\]<>$~|#&@]|\b_|_\b|:\S|www\.|--", re.IGNORECASE)
# These start a list, but only as the first word.
_BULLET = re.compile(r"[-+]|\d+[.)]")


def literal(text: object) -> str:
    """`text` as one Markdown code span. Backslashes alone would not stop links or emoji."""
    line = " ".join(str(text).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"


def plain(text: object) -> str:
    """A name or a whole sentence for any Markdown slot: only its risky words become code spans."""
    return " ".join(
        literal(word) if _ACTIVE.search(word) or (i == 0 and _BULLET.fullmatch(word)) else word
        for i, word in enumerate(str(text).split())
    )


def show_error(error: Exception | str) -> None:
    st.error(plain(error), icon=":material/error:")


def show_notes(notes: tuple[str, ...] | list[str]) -> None:
    for note in notes:
        st.caption(f":material/info: {plain(note)}")
