"""Write a tree as plain text, LaTeX, Python, R or a spreadsheet formula."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from .functions import FUNCTIONS
from .tree import Node, fold

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Sigma Phi Psi Omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξρστυφχψωΓΔΘΛΣΦΨΩ", strict=True))
_GREEK_COMMANDS = {key: rf"\{name}" for name, letter in GREEK.items() for key in (name, letter)}
_LATEX_OWN = {"ln", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max"}
_PAIRS = {
    "python": {"min": "np.minimum", "max": "np.maximum"},
    "r": {"min": "pmin", "max": "pmax"},
}
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


class _Piece(NamedTuple):
    text: str
    binding: int

    @property
    def negative(self) -> bool:
        return self.text.startswith("-")


def render(tree: Node, language: str = "text", names: Mapping[str, str] | None = None) -> str:
    """`names` gives ready-made text for symbols, such as A2 for x."""
    return fold(tree, _Writer(language, names or {}).write).text


def latex_name(name: str) -> str:
    parts = re.fullmatch(r"([^\W\d_]+?)(?:_(\w+)|([0-9]+))?", name)
    stem, subscript = (parts[1], parts[2] or parts[3]) if parts else (name, None)
    stem = _GREEK_COMMANDS.get(stem, stem if len(stem) == 1 else rf"\mathit{{{stem}}}")
    stem = stem.replace("_", r"\_")
    return stem + "_{" + subscript.replace("_", r"\_") + "}" if subscript else stem


class _Writer:
    def __init__(self, language: str, names: Mapping[str, str]) -> None:
        self.language, self.names = language, names
        self.latex = language == "latex"

    def bracketed(self, piece: _Piece, binding: int, signed_ok: bool = False) -> str:
        if piece.binding >= binding and (signed_ok or not piece.negative):
            return piece.text
        return rf"\left({piece.text}\right)" if self.latex else f"({piece.text})"

    def write(self, current: Node, args: list[_Piece]) -> _Piece:
        match current.op:
            case "number":
                return self.number(current.value)
            case "symbol":
                name = latex_name(current.name) if self.latex else current.name
                return _Piece(self.names.get(current.name, name), _ATOM)
            case "neg":
                return self.negated(args[0])
            case "add" | "sub":
                return self.sum(args[0], args[1], minus=current.op == "sub")
            case "mul":
                return self.product(*args)
            case "div":
                return self.quotient(*args)
            case "pow":
                return self.power(*args)
        return self.call(current.op, args)

    def number(self, value: float) -> _Piece:
        if value == math.pi:
            spellings = {"latex": r"\pi", "python": "np.pi", "excel": "PI()"}
            return _Piece(spellings.get(self.language, "pi"), _ATOM)
        digits, _, exponent = repr(value).partition("e")
        digits = digits.removesuffix(".0")
        if exponent and self.latex:
            return _Piece(rf"{digits} \times 10^{{{int(exponent)}}}", _PRODUCT)
        return _Piece(f"{digits}e{int(exponent)}" if exponent else digits, _ATOM)

    def negated(self, piece: _Piece) -> _Piece:
        if piece.negative and piece.binding > _SUM:
            return _Piece(piece.text[1:], _PRODUCT)
        # A spreadsheet reads -x^2 as (-x)^2.
        risky = self.language == "excel" and "^" in piece.text
        return _Piece("-" + self.bracketed(piece, _ATOM if risky else _PRODUCT), _PRODUCT)

    def sum(self, left: _Piece, right: _Piece, minus: bool) -> _Piece:
        if right.negative and right.binding > _SUM:
            right, minus = self.negated(right), not minus
        right_text = self.bracketed(right, _PRODUCT)
        return _Piece(f"{left.text} {'-' if minus else '+'} {right_text}", _SUM)

    def product(self, left: _Piece, right: _Piece) -> _Piece:
        first, second = self.bracketed(left, _PRODUCT, True), self.bracketed(right, _PRODUCT)
        sign = "*"
        if self.latex:
            needs_dot = second[0].isdigit() or second.startswith((r"\frac", r"\mathit"))
            sign = r" \cdot " if needs_dot or first.endswith("}") else r"\,"
        return _Piece(first + sign + second, _PRODUCT)

    def quotient(self, above: _Piece, below: _Piece) -> _Piece:
        if self.latex:
            return _Piece(rf"\frac{{{above.text}}}{{{below.text}}}", _POWER)
        text = f"{self.bracketed(above, _PRODUCT, True)}/{self.bracketed(below, _POWER)}"
        return _Piece(text, _PRODUCT)

    def power(self, base: _Piece, exponent: _Piece) -> _Piece:
        below = self.bracketed(base, _ATOM)
        if self.latex:
            return _Piece(f"{below}^{{{exponent.text}}}", _POWER)
        sign = "**" if self.language == "python" else "^"
        return _Piece(below + sign + self.bracketed(exponent, _ATOM), _POWER)

    def call(self, name: str, args: list[_Piece]) -> _Piece:
        inside = ("," if self.language == "excel" else ", ").join(arg.text for arg in args)
        if template := getattr(FUNCTIONS.get(name), self.language, ""):
            return _Piece(template.format(inside), _ATOM)
        if self.latex and name == "exp" and r"\frac" not in inside:
            return _Piece(f"e^{{{inside}}}", _POWER)
        if self.latex:
            command = rf"\{name}" if name in _LATEX_OWN else rf"\operatorname{{{name}}}"
            return _Piece(rf"{command}\left({inside}\right)", _ATOM)
        usual = {"python": f"np.{name}", "excel": name.upper()}.get(self.language, name)
        return _Piece(f"{_PAIRS.get(self.language, {}).get(name, usual)}({inside})", _ATOM)
