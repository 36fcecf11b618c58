"""Cut a typed formula into numbers, names and signs, each with its place."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ..notices import InputError
from .functions import SPELLINGS

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ˣ"
_SIGNS = {"**": "^", "÷": "/", "∕": "/", "⁄": "/", "[": "(", "{": "(", "]": ")", "}": ")"}
_SIGNS |= dict.fromkeys("×·⋅∙∗", "*") | dict.fromkeys("−–—‐‑", "-")
_LETTER = rf"[^\W\d_{_SUPERSCRIPTS}π½¼¾]"
_TOKEN = re.compile(
    rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    rf"|(?P<name>π|{_LETTER}(?:{_LETTER}|[0-9_])*)"
    rf"|(?P<raised>[{_SUPERSCRIPTS}]+)"
    r"|(?P<sign>\*\*|\S)"
)
_SMALL_GREEK = re.compile("[α-ω]")
_SHOWN_EITHER_SIDE = 30


class Token(NamedTuple):
    kind: str
    text: str
    place: int


class FormulaError(InputError):
    """A fault at one place in a formula. `pointer` is two lines: the text, and a caret."""

    def __init__(self, reason: str, text: str, place: int) -> None:
        super().__init__(reason, text, place)
        first = max(0, place - _SHOWN_EITHER_SIDE)
        shown = re.sub(r"\s", " ", text[first : place + _SHOWN_EITHER_SIDE])
        self.place = place
        self.reason = f"At character {place + 1} of the formula: {reason}"
        self.pointer = f"{shown}\n{' ' * (place - first)}^"

    def __str__(self) -> str:
        return f"{self.reason}\n{self.pointer}"


def tokens(text: str, start: int = 0) -> list[Token]:
    read: list[Token] = []
    for match in _TOKEN.finditer(text, start):
        kind, piece, place = str(match.lastgroup), match.group(), match.start()
        if kind == "name":
            read.extend(_names(unicodedata.normalize("NFKC", piece), place))
        elif kind == "raised":
            inner = tokens(f"^({unicodedata.normalize('NFKC', piece)})")
            read.extend(token._replace(place=place) for token in inner)
        else:
            read.append(Token(kind, _SIGNS.get(piece, piece).replace("−", "-"), place))
    return read


def _names(word: str, place: int) -> Iterator[Token]:
    """`αx` and `ωt` are products, while `λmax` is one name."""
    rest = word[1:]
    if _SMALL_GREEK.match(word) and (
        rest in ("x", "t", "e") or rest in SPELLINGS or _SMALL_GREEK.match(rest)
    ):
        yield Token("name", word[0], place)
        yield from _names(rest, place + 1)
    else:
        yield Token("name", word, place)
