"""The functions that a formula may use: value, slope, inverse and spelling, side by side."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from .tree import ONE, TWO, ZERO, Node, node, number


@dataclass(frozen=True)
class Function:
    compute: Callable[..., Any]
    slope: Callable[[Node, Node], Node]
    """The derivative, given the argument and the function's own value."""
    inverse: Callable[[Node], Node] | None = None
    never_negative: bool = False
    latex: str = ""
    python: str = ""
    r: str = ""
    excel: str = ""
    """Templates with {} for the argument, where a language's name is not the usual one."""


def _call(name: str) -> Callable[[Node], Node]:
    return lambda argument: node(name, argument)


def _in_doubles(compute: Callable[..., Any]) -> Callable[..., Any]:
    """SciPy's special functions take no long doubles."""
    return lambda argument: compute(np.asarray(argument, dtype=float))


exp, ln, sqrt, sin, cos = map(_call, ("exp", "ln", "sqrt", "sin", "cos"))
PI = number(math.pi)


def _bell(u: Node) -> Node:
    return number(2 / math.sqrt(math.pi)) * exp(-(u**TWO))


FUNCTIONS: dict[str, Function] = {
    "exp": Function(np.exp, lambda u, f: f, ln, never_negative=True),
    "ln": Function(np.log, lambda u, f: ONE / u, exp, python="np.log({})", r="log({})"),
    "log10": Function(
        np.log10,
        lambda u, f: number(1 / math.log(10)) / u,
        lambda v: number(10) ** v,
        latex=r"\log_{{10}}\left({}\right)",
    ),
    "log2": Function(
        np.log2,
        lambda u, f: number(1 / math.log(2)) / u,
        lambda v: TWO**v,
        latex=r"\log_{{2}}\left({}\right)",
        excel="LOG({},2)",
    ),
    "sqrt": Function(
        np.sqrt, lambda u, f: number(0.5) / f, lambda v: v**TWO, True, latex=r"\sqrt{{{}}}"
    ),
    "cbrt": Function(
        np.cbrt,
        lambda u, f: number(1 / 3) / f**TWO,
        lambda v: v ** number(3),
        latex=r"\sqrt[3]{{{}}}",
        r="(sign({0})*abs({0})^(1/3))",
        excel="(SIGN({0})*ABS({0})^(1/3))",
    ),
    "abs": Function(np.abs, lambda u, f: node("sign", u), lambda v: v, True, r"\left|{}\right|"),
    "sign": Function(np.sign, lambda u, f: ZERO),
    "floor": Function(np.floor, lambda u, f: ZERO, latex=r"\lfloor {}\rfloor", excel="INT({})"),
    "sin": Function(np.sin, lambda u, f: cos(u)),
    "cos": Function(np.cos, lambda u, f: -sin(u)),
    "tan": Function(np.tan, lambda u, f: ONE + f**TWO, _call("atan")),
    "asin": Function(np.arcsin, lambda u, f: ONE / sqrt(ONE - u**TWO), sin),
    "acos": Function(np.arccos, lambda u, f: -ONE / sqrt(ONE - u**TWO), cos),
    "atan": Function(np.arctan, lambda u, f: ONE / (ONE + u**TWO), _call("tan")),
    "sinh": Function(np.sinh, lambda u, f: node("cosh", u), _call("asinh")),
    "cosh": Function(np.cosh, lambda u, f: node("sinh", u), _call("acosh"), True),
    "tanh": Function(np.tanh, lambda u, f: ONE / node("cosh", u) ** TWO, _call("atanh")),
    "asinh": Function(np.arcsinh, lambda u, f: ONE / sqrt(u**TWO + ONE), _call("sinh")),
    "acosh": Function(np.arccosh, lambda u, f: ONE / sqrt(u**TWO - ONE), _call("cosh")),
    "atanh": Function(np.arctanh, lambda u, f: ONE / (ONE - u**TWO), _call("tanh")),
    "erf": Function(
        _in_doubles(special.erf),
        lambda u, f: _bell(u),
        python="special.erf({})",
        r="(2*pnorm(sqrt(2)*({})) - 1)",
    ),
    "erfc": Function(
        _in_doubles(special.erfc),
        lambda u, f: -_bell(u),
        never_negative=True,
        python="special.erfc({})",
        r="(2*pnorm(-sqrt(2)*({})))",
    ),
    "gamma": Function(
        _in_doubles(special.gamma),
        lambda u, f: f * node("_digamma", u),
        latex=r"\Gamma\left({}\right)",
        python="special.gamma({})",
    ),
    # These two arise only in derivatives, of which the second is the highest taken.
    "_digamma": Function(_in_doubles(special.digamma), lambda u, f: node("_trigamma", u)),
    "_trigamma": Function(_in_doubles(lambda u: special.polygamma(1, u)), lambda u, f: ZERO),
}

TWO_ARGUMENT = {"min": np.minimum, "max": np.maximum}

SPELLINGS: dict[str, Callable[[Node], Node]] = {
    **{name: _call(name) for name in FUNCTIONS if not name.startswith("_")},
    **{f"arc{name}": _call(f"a{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "log": ln,
    "sec": lambda u: ONE / cos(u),
    "csc": lambda u: ONE / sin(u),
    "cot": lambda u: ONE / node("tan", u),
    "sech": lambda u: ONE / node("cosh", u),
    "coth": lambda u: ONE / node("tanh", u),
    "expm1": lambda u: exp(u) - ONE,
    "log1p": lambda u: ln(ONE + u),
}
"""Every one-argument function as it may be typed."""
