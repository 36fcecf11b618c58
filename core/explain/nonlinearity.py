"""How far a fit is from linear, in words and small tables."""

from typing import Any

import pandas as pd

from ..estimation.estimate import Estimate
from ..figures import figure
from ..inference.curvature import CURVATURE_LIMIT, Nonlinearity, nonlinearity
from .meaning import meanings

_TITLES = {"bias": "bias (Box)", "bias_percent": "bias, %", "skewness": "skewness (Hougaard)"}


def curvature_verdict(measures: Nonlinearity) -> str:
    intrinsic, effects = (
        measures.root_f * curvature
        for curvature in (measures.intrinsic, measures.parameter_effects)
    )
    if max(intrinsic, effects) < 1e-9:
        return (
            "This fit is linear in its parameters, or exact: its estimates have no bias and no"
            " skew."
        )
    if intrinsic >= CURVATURE_LIMIT:
        verdict = (
            "This fit is far from linear however it is written, so treat its intervals and bands as"
            " rough"
        )
    elif (
        effects >= CURVATURE_LIMIT
        and measures.table["verdict"].str.endswith("close to linear").all()
    ):
        verdict = (
            "Each parameter alone is close to linear, but together they are not, so prefer their"
            " profile intervals to value ± standard error"
        )
    elif effects >= CURVATURE_LIMIT:
        verdict = (
            "These parameters are far from linear: trust their profile intervals, and not value ±"
            " standard error"
        )
    else:
        verdict = "This fit is close to linear, so its standard errors can be taken at face value"
    return (
        f"{verdict} (Bates-Watts curvatures times √F: intrinsic {figure(intrinsic, 2)}, parameter "
        f"effects {figure(effects, 2)}; under {CURVATURE_LIMIT} is good)."
    )


def shown_nonlinearity(measures: Nonlinearity) -> pd.DataFrame:
    table = measures.table.rename(columns=_TITLES)
    return table[["verdict", *_TITLES.values()]]


def forms_side_by_side(ordinary: Estimate, expected_value: Estimate) -> pd.DataFrame:
    rows = []
    for estimate in (ordinary, expected_value):
        measures = nonlinearity(estimate)
        sizes: dict[str, Any] = {
            "value": estimate.values,
            "standard error": estimate.errors,
            "parameter effects": measures.parameter_effects,
        }
        rows.append(
            shown_nonlinearity(measures).assign(**sizes, meaning=list(meanings(estimate).values()))
        )
    return pd.concat(rows, keys=["ordinary", "expected-value"], names=["form"])
