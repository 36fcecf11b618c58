"""A fitted curve as code to run, at full precision."""

import numpy as np
import pandas as pd

from ..estimation.estimate import Estimate
from ..formula.render import render
from ..formula.tape import evaluate
from ..formula.tree import Node, X, number, substitute, walk
from ..notices import InputError
from .equation import in_full

_EXCEL_DAY_ZERO = pd.Timestamp("1899-12-30")
LANGUAGES = ("python", "r", "excel", "latex")


def code(estimate: Estimate, language: str) -> str:
    """Only numbers and function names go in: never a user's text."""
    if language not in LANGUAGES:
        raise InputError(f"The language must be one of {', '.join(LANGUAGES)}, not {language!r}.")
    axis = estimate.data.x_axis
    tree = in_full(estimate)
    if language == "latex":
        return "y = " + render(tree, "latex")
    if language == "excel":
        if axis.is_time:
            day = pd.Timedelta(days=1)
            origin = (axis.origin - _EXCEL_DAY_ZERO) / day if axis.is_date else axis.origin / day
            tree = substitute(tree, {"x": (X - number(origin)) / number(axis.unit / day)})
        return "=" + _safe_at_zero(tree, render(tree, "excel", {"x": "A2"}))
    body = render(tree, language) + ("" if tree.has_x else " + 0*x")
    if language == "r":
        return f"f <- function(x) {{\n{_r_time(estimate)}  {body}\n}}\n"
    imports = "import numpy as np\n" + ("from scipy import special\n" if "special." in body else "")
    return f"{imports}\n\ndef f(x):\n    x = {_python_x(estimate)}\n    return {body}\n"


def _safe_at_zero(tree: Node, formula: str) -> str:
    """A spreadsheet has no infinity to pass through, as (ec50/x)^hill does at a zero dose."""
    parts = [float(evaluate(part, {"x": np.float64(0)})) for part in walk(tree)]
    if np.isfinite(parts).all() or not np.isfinite(parts[-1]):
        return formula
    return f"IF(A2=0,{parts[-1]!r},{formula})"


def _python_x(estimate: Estimate) -> str:
    axis = estimate.data.x_axis
    if not axis.is_time:
        return "np.asarray(x, dtype=float)"
    if axis.is_date:
        since = (
            f'np.asarray(x, dtype="datetime64[us]") - np.datetime64("{axis.origin.isoformat()}")'
        )
    else:
        since = (
            'np.asarray(x, dtype="timedelta64[us]") -'
            f' np.timedelta64({axis.origin // pd.Timedelta(microseconds=1)}, "us")'
        )
    return f'({since}) / np.timedelta64(1, "s") / {axis.unit.total_seconds()!r}'


def _r_time(estimate: Estimate) -> str:
    axis = estimate.data.x_axis
    if not axis.is_time:
        return ""
    if axis.is_date:
        seconds, origin = 'as.numeric(as.POSIXct(x, tz = "UTC"))', axis.origin.timestamp()
    else:
        seconds, origin = 'as.numeric(x, units = "secs")', axis.origin.total_seconds()
    return f"  x <- ({seconds} - ({origin!r}))/{axis.unit.total_seconds()!r}\n"
