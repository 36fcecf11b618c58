"""Sentences on the page. Any of them may hold users' own words, which must stay text."""

import re
from collections.abc import Iterable

import streamlit as st

from core.notices import Finding, Severity

MOST_FINDINGS = 3
# Streamlit makes links, emoji and arrows of these even when they are escaped. Clock times are safe.
_ONLY_SAFE_AS_CODE = re.compile(
    r"(?i)://|www\.|@|:(?!\d\d:)[\w+/-]+:|:material[/_]|^(<->|->|<-|--|>=|<=|~=)$"
)
_MARKUP = re.compile(r"[\\`*_\[\]<>$|~#&!{}]|:(?=\w*[^\W\d])")
_OPENS_A_BLOCK = re.compile(r"^(\d*)([-+=.)])(?=\s|$|[-=])")


def literal(text: str) -> str:
    """Markdown that shows exactly this text, and fetches nothing."""

    def word(piece: str) -> str:
        if not _ONLY_SAFE_AS_CODE.search(piece):
            return _MARKUP.sub(r"\\\g<0>", piece)
        fence = "`" * (1 + piece.count("`"))
        return f"{fence} {piece} {fence}"

    return _OPENS_A_BLOCK.sub(r"\1\\\2", " ".join(map(word, text.split())))


def answer(text: str) -> None:
    st.subheader(literal(text), anchor=False)


def say(text: str) -> None:
    if text:
        st.markdown(literal(text))


def aside(text: str) -> None:
    if text:
        st.caption(literal(text))


def numbered(steps: Iterable[str]) -> None:
    st.markdown("\n".join(f"{number}. {literal(step)}" for number, step in enumerate(steps, 1)))


def warn(*sentences: str) -> None:
    if sentences:
        st.warning("\n\n".join(map(literal, sentences)), icon=":material/warning:")


def finding(note: Finding) -> None:
    if note.severity is Severity.NOTE:
        aside(note.message)
    else:
        warn(note.message)


def findings(notes: Iterable[Finding], most: int = MOST_FINDINGS) -> None:
    """The worst few, with any others folded away."""
    every = list(notes)
    for note in every[:most]:
        finding(note)
    if rest := every[most:]:
        with st.expander(f"{len(rest)} more to know", type="compact"):
            for note in rest:
                say(note.message)
