"""Read a formula as people write it. The text is only ever parsed, never run."""

import math
import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from ..notices import InputError, listing
from .functions import PI, SPELLINGS, TWO_ARGUMENT, exp, sqrt
from .render import GREEK
from .tokens import FormulaError, Token, tokens
from .tree import Node, X, node, number, substitute, symbol, walk

MOST_CHARACTERS = 2000
MOST_PARAMETERS = 30
MOST_DEPTH = 80
"""Levels of brackets, and operations stacked on one another."""

_LEFT_SIDE = re.compile(r"(?P<name>[^()]*)(?:\((?P<of>[^()]*)\))?")
_ONE_LETTER = re.compile(r"[^\W\d_](?:[0-9]*|_\w+)")
_OPERATIONS = {"+": "add", "-": "sub", "*": "mul", "/": "div"}
_TOO_DEEP = f"the formula is more than {MOST_DEPTH} levels deep. Write it more simply."


@dataclass(frozen=True)
class Formula:
    tree: Node
    parameters: tuple[str, ...]


@lru_cache(maxsize=256)
def parse(text: str, x_name: str = "x") -> Formula:
    """Parse a curve in x. Where x is absent, the x column's name, X or t stands for it."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"The formula has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}."
        )
    start, argument = _left_side(text)
    written = text
    if not x_name.isidentifier() and re.search(r"[^\W\d]", x_name) and not _has_x(text, start):
        # Padding keeps every later character at its place, for error messages.
        whole_name = rf"(?<![^\W\d]){re.escape(x_name)}(?!\w)"
        text = text[:start] + re.sub(whole_name, "x".ljust(len(x_name)), text[start:])
    tree = _Parser(written, tokens(text, start)).whole()
    bare_name = re.split(r"\s*[(\[]", x_name)[0]
    variable = next(
        (name for name in (argument, "x", x_name, bare_name, "X", "t") if name in tree.names), None
    )
    if variable is None or (variable != "x" and tree.has_x):
        raise InputError(_without_x(tree))
    tree = substitute(tree, {variable: X})
    parameters = tuple(part.name for part in walk(tree) if part.name and part is not X)
    if not parameters:
        raise InputError("The formula has no parameter to fit. Put a name, such as a, in it.")
    if len(parameters) > MOST_PARAMETERS:
        raise InputError(
            f"The formula has {len(parameters)} parameters; the limit is {MOST_PARAMETERS}."
        )
    if "y" in parameters:
        raise InputError("y stands on the right of the formula. Write y in terms of x alone.")
    return Formula(tree, parameters)


@lru_cache(maxsize=256)
def expression(text: str) -> Node:
    """Parse any expression, with or without x, such as a family's derived quantity."""
    return _Parser(text, tokens(text)).whole()


def _has_x(text: str, start: int) -> bool:
    return any(token.text == "x" for token in tokens(text, start))


def _left_side(text: str) -> tuple[int, str]:
    """Where the right side starts, and the variable that a left side such as N(t) names."""
    if "=" not in text:
        return 0, "x"
    left = _LEFT_SIDE.fullmatch(text.partition("=")[0].strip())
    if (
        not left
        or left["name"].strip().lower() in SPELLINGS
        or re.search(r"[-+*/^²]|\bln |\blog ", left["name"])
    ):
        raise FormulaError("only y may stand before the = sign. Solve the formula for y.", text, 0)
    return text.index("=") + 1, (left["of"] or "").strip() or "x"


def _without_x(tree: Node) -> str:
    if tree.has_x:
        return "The formula names one variable on the left and x on the right. Use one of them."
    joined = sorted(name for name in tree.names if len(name) > 1 and name[-1] in "xt")
    if joined:
        return (
            f"The formula has no x, because letters written together are one name: "
            f"{listing(joined)}. For a product, write {joined[0][:-1]}*x."
        )
    return "The formula has no x. Write it in terms of x, such as a*exp(-k*x) + c."


class _Parser:
    """Recursive descent: sums of products of signed powers of atoms."""

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text = text
        self.waiting = [Token("end", "", len(text)), *reversed(tokens)]
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.waiting[-1]

    def take(self, *texts: str) -> str:
        return self.waiting.pop().text if self.next.text in texts else ""

    def fault(self, reason: str, token: Token | None = None) -> FormulaError:
        return FormulaError(reason, self.text, (token or self.next).place)

    def join(self, op: str, *args: Node) -> Node:
        made = node(op, *args)
        if made.height > MOST_DEPTH:
            raise self.fault(_TOO_DEEP)
        return made

    def whole(self) -> Node:
        tree = self.sum()
        if self.next.kind != "end":
            raise self.unexpected()
        return tree

    def unexpected(self) -> FormulaError:
        reasons = {
            "": "the formula stops short. A number or a name should come here.",
            ")": "this bracket has no partner, or nothing stands before it.",
            ",": "a comma cannot stand here. Write decimals with a point, as in 0.5.",
        }
        other = f"“{self.next.text}” cannot stand here. Use numbers, names and + - * / ^ ( )."
        return self.fault(reasons.get(self.next.text, other))

    def sum(self) -> Node:
        tree = self.product()
        while sign := self.take("+", "-"):
            tree = self.join(_OPERATIONS[sign], tree, self.product())
        return tree

    def factor_follows(self) -> bool:
        return self.next.kind in ("name", "number") or self.next.text in ("(", "√")

    def product(self) -> Node:
        tree = self.signed()
        divided = False
        while (sign := self.take("*", "/")) or self.factor_follows():
            if not sign and self.next.kind == "number":
                raise self.fault("a sign such as * or + is missing before this number.")
            if not sign and divided and tree.names:
                raise self.fault(
                    "this could stand above or below the division line. "
                    "Write a/(b*c) for below, or a/b*c for above."
                )
            divided = sign == "/"
            tree = self.join(_OPERATIONS[sign or "*"], tree, self.signed())
        return tree

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise self.fault(_TOO_DEEP)
        sign = self.take("+", "-")
        tree = self.signed() if sign else self.power()
        self.depth -= 1
        return -tree if sign == "-" else tree

    def power(self) -> Node:
        base = self.atom()
        if not self.take("^"):
            return base
        exponent = self.signed()
        return exp(exponent) if base is symbol("e") else self.join("pow", base, exponent)

    def closed(self, opening: Token, closing: str = ")") -> None:
        if self.next.kind == "end":
            raise self.fault("this bracket is never closed.", opening)
        if not self.take(closing):
            raise self.unexpected()

    def atom(self) -> Node:
        token = self.next
        if token.kind not in ("number", "name") and token.text not in ("(", "|", "√"):
            raise self.unexpected()
        self.waiting.pop()
        if token.kind == "number":
            if math.isinf(float(token.text)):
                raise self.fault("this number is too large for a computer to hold.", token)
            return number(float(token.text))
        if token.kind == "name":
            return self.named(token)
        if token.text == "√":
            return sqrt(self.signed())
        inner = self.sum()
        self.closed(token, ")" if token.text == "(" else "|")
        return inner if token.text == "(" else self.join("abs", inner)

    def named(self, token: Token) -> Node:
        name, bracket = token.text, self.next.text == "("
        if name in ("pi", "π", "PI"):
            return PI
        if bracket and name.lower() in (*TWO_ARGUMENT, "pow"):
            return self.pair(name.lower())
        if name.lower() in SPELLINGS and (bracket or (name in SPELLINGS and name != "gamma")):
            return self.applied(name.lower())
        if bracket and not (_ONE_LETTER.fullmatch(name) or name in GREEK):
            near = get_close_matches(name.lower(), SPELLINGS, n=1)
            guess = f" Did you mean {near[0]}?" if near else ""
            raise self.fault(
                f"there is no function called {name}.{guess} For a product, write {name}*(…).",
                token,
            )
        return symbol(name)

    def pair(self, name: str) -> Node:
        opening = self.waiting.pop()
        first = self.sum()
        if not self.take(",", ";"):
            raise self.fault(f"{name} takes two values, as in {name}(x, a).")
        second = self.sum()
        self.closed(opening)
        return self.join(name, first, second)

    def applied(self, name: str) -> Node:
        """`sin(x)`, `sin^2(x)` or `sin x`."""
        exponent = self.signed() if self.take("^") else None
        if exponent is not None and exponent.value <= 0:
            raise self.fault(f"put the power after the bracket, as in {name}(x)^2.")
        if self.next.text == "(":
            argument = self.atom()
        else:
            bare = self.signed() if self.factor_follows() else None
            if bare is None or self.factor_follows():
                raise self.fault(f"{name} needs brackets round its argument, as in {name}(b*x).")
            argument = bare
        value = SPELLINGS[name](argument)
        return value if exponent is None else self.join("pow", value, exponent)
