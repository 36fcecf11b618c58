"""A Python script that repeats an analysis through the public API.

Users' text reaches it only through `repr`, so it is always a string and never code.
"""

import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.analysis import Analysis
from ..analysis.readings import Readings
from ..notices import listing
from ..spec import FitSpec
from .contents import Contents

_OPENING = '''"""Repeats an analysis made with Leastwise."""

from math import inf, nan  # noqa: F401

import pandas as pd

import leastwise as lw
'''


def _series(values: "pd.Series[Any]") -> str:
    name = "" if values.name is None else f", name={values.name!r}"
    if values.dtype.kind == "f":
        numbers = (
            textwrap.wrap(", ".join(map(repr, values.tolist())), 92)
            if len(values) < 10_000
            else [", ".join(map(repr, values.tolist()))]
        )
        return "pd.Series([\n    " + "\n    ".join(numbers) + f"\n]{name})"
    cells = np.where(values.isna(), None, values.astype(str)).tolist()  # type: ignore[call-overload]
    kind = {"M": "pd.to_datetime({}, format='ISO8601')", "m": "pd.to_timedelta({})"}
    return f"pd.Series({kind.get(values.dtype.kind, '{}').format(repr(cells))}{name})"


def _keywords(**values: Any) -> str:
    return "".join(f", {name}={value!r}" for name, value in values.items() if value)


def _constraints(spec: FitSpec) -> dict[str, Any]:
    bounds = {name: (low, high) for name, low, high in spec.bounds}
    given = {"fixed": dict(spec.fixed), "bounds": bounds, "start": dict(spec.start)}
    return {keyword: values for keyword, values in given.items() if values}


def _lines(analysis: Analysis) -> Iterator[str]:
    points, choices, spec = analysis.points, analysis.choices, analysis.fit.estimate.spec
    yield _OPENING
    if points.is_left_out.any():
        yield (
            f"# Left out: row {listing(np.unique(points.x.index[points.is_left_out]).tolist(), 50)}"
        )
    columns = {"x": points.x, "y": points.y, "group": points.group, "errors": points.errors}
    for name, values in columns.items():
        if values is not None:
            yield f"{name} = {_series(values[points.is_offered])}"
    options = _keywords(scale="log" if spec.log else None, weights=spec.scheme, robust=spec.robust)
    if points.errors is not None:
        options += f", {choices.columns.error_keyword}=errors"
    level = f"level={choices.level!r}"
    model = (
        f"{spec.family.id!r}{options}{_keywords(**_constraints(spec), shared=list(spec.shared))}"
    )
    if analysis.groups:
        yield f"\ngroups = lw.fit_groups(x, y, group, {model})"
        yield f"print(groups, groups.tests, sep='\\n')\nfit = groups.fits[{analysis.group!r}]"
    else:
        rules = {each.family.id: held for each in analysis.specs if (held := _constraints(each))}
        yield f"\nfamilies = {[each.family.id for each in analysis.specs]!r}"
        yield f"comparison = lw.compare(x, y, families{options}{_keywords(constraints=rules)})"
        yield f"print(comparison)\n\nfit = lw.fit(x, y, {model})"
    yield f"print(fit)\nprint(fit.intervals({level}))"
    level += _keywords(**analysis.new_error)
    for answer in Contents.of(analysis).answers.values():
        if not isinstance(answer, Readings):
            yield f"\npredictions = fit.predict({_series(answer.table['x'].rename(None))}, {level})"
            yield "print(predictions.to_string())"
            continue
        readings, names = answer.given.tolist(), answer.given.index.tolist()
        call = (
            f"unknowns({readings!r}, {names!r}, dilution={choices.dilution!r}"
            if answer.is_assay
            else f"inverse({readings!r}"
        )
        yield f"\nunknowns = fit.{call}, {level})\nprint(unknowns.to_string())"


def script(analysis: Analysis) -> str:
    return "\n".join(_lines(analysis)) + "\n"
