"""Do the groups differ, in which parameter, and by how much?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from ..estimation.estimate import Estimate
from ..estimation.groups import GroupEstimates, estimate_groups
from ..estimation.single import estimate
from ..formula.tape import Array
from .diagnostics import Test, chi_square_test, f_test

DIFFERENCE_LEVEL = 0.05
_LEAST_ERROR = 1e-100


def can_test(groups: GroupEstimates) -> bool:
    return (
        len(groups.fitted) > 1
        and not groups.spec.robust
        and (groups.df > 0 or groups.whole.known_errors)
    )


def sharing_test(groups: GroupEstimates, shared: tuple[str, ...]) -> Test | None:
    """The extra-sum-of-squares test between the fit and one that shares more, or fewer."""
    if not can_test(groups) or set(shared) == set(groups.spec.shared):
        return None
    fitted = groups.fitted
    places = [
        members
        for members, outcome in zip(groups.places, groups.outcomes, strict=True)
        if isinstance(outcome, Estimate)
    ]
    whole, spec = groups.whole, replace(groups.spec, shared=shared, start=())
    if spec.scheme:
        # Sums of squares can be compared only under one set of weights.
        weights = np.ones(len(whole))
        for rows, curve in zip(places, fitted, strict=True):
            weights[rows] = curve.scheme_weights
        whole, spec = replace(whole, weights=weights), replace(spec, scheme=None)
    if set(shared) == set(spec.free):
        one = estimate(whole.part(np.concatenate(places)), replace(spec, shared=()))
        rival = one.solution.rss, one.df
    else:
        other = estimate_groups(whole, places, spec)
        if len(other.fitted) < len(fitted):
            return None
        if len(added := set(shared) - set(groups.spec.shared)) == 1 and _turns_round(groups, other):
            return _wald_test(fitted, added.pop())
        rival = other.loss, other.df
    (loss, df), (simple_loss, simple_df) = sorted(
        [(groups.loss, groups.df), rival], key=lambda pair: pair[1]
    )
    gain, extra = max(simple_loss - loss, 0), simple_df - df
    if whole.known_errors:
        return chi_square_test(gain, extra)
    if df < 1:
        return None
    rounding = sum(float(curve.sample.rounding[0]) for curve in fitted)
    return f_test("F test", gain * (gain > rounding), extra, max(loss, rounding), df)


def _turns_round(apart: GroupEstimates, sharing: GroupEstimates) -> bool:
    """A falling curve can share a rising one's slope by swapping its plateaus, and a wave can
    share the opposite phase by turning upside down. The F test would then see no difference."""
    return any(
        before.is_sound
        and after.problem.is_reversed(after.params) > before.problem.is_reversed(before.params)
        for before, after in zip(apart.fitted, sharing.fitted, strict=True)
    )


def _wald_test(curves: Sequence[Estimate], name: str) -> Test:
    """Whether one parameter's values lie further apart than their standard errors allow."""
    place = curves[0].problem.free.index(name)
    sound = [curve for curve in curves if curve.is_sound]
    gaps = np.array([_difference(curve, sound[0])[place] for curve in sound])
    weights = np.array([max(curve.errors[place], _LEAST_ERROR) ** -2 for curve in sound])
    spread, extra = weights @ (gaps - np.average(gaps, weights=weights)) ** 2, len(curves) - 1
    if curves[0].data.known_errors:
        return chi_square_test(spread, extra)
    df = min(curve.scatter.df for curve in curves)
    return f_test("F test", spread, extra, df, df)


def _difference(curve: Estimate, reference: Estimate) -> Array:
    """By free parameter. Phases are compared the short way round."""
    difference = curve.values - reference.values
    for name, period in curve.problem.coordinates.phases:
        place = curve.problem.free.index(name)
        difference[place] -= period * np.round(difference[place] / period)
    return difference


def contrast(curve: Estimate, reference: Estimate, level: float) -> pd.DataFrame:
    """By parameter: the difference and the ratio, each with its interval by the delta method.

    The ratio's is symmetric in the logarithm, and given only where both values are clear of 0
    and are not phases."""
    spec = curve.spec
    apart = [place for place, name in enumerate(spec.free) if name not in spec.shared]
    values = np.array([curve.values, reference.values])[:, apart]
    factors = np.array([each.slopes @ each.error_factor for each in (curve, reference)])[:, apart]
    df = np.array([curve.scatter.df, reference.scatter.df])
    is_pooled = curve.known_scatter is not None and not spec.robust

    def reach(scaled: np.ndarray) -> np.ndarray:
        private = np.sum(scaled[..., : len(apart)] ** 2, axis=-1)
        common = np.sum((scaled[0] - scaled[1])[:, len(apart) :] ** 2, axis=-1)
        welch = private.sum(0) ** 2 / (private**2 / df[:, None]).sum(0)
        t = special.stdtrit(df[0] if is_pooled else welch, (1 + level) / 2)
        return t * np.sqrt(private.sum(0) + common)

    with np.errstate(all="ignore"):
        difference, half = _difference(curve, reference)[apart], reach(factors)
        clear = (np.abs(values) > curve.quantile(level) * np.hypot.reduce(factors, axis=-1)).all(0)
        clear &= ~np.isin(spec.free, list(dict(curve.problem.coordinates.phases)))[apart]
        ratio = np.where(clear & (values[0] * values[1] > 0), values[0] / values[1], np.nan)
        fold = np.exp(reach(factors / values[..., None]))
        columns = {"difference": difference, "low": difference - half, "high": difference + half}
        columns |= {"ratio": ratio, "ratio_low": ratio / fold, "ratio_high": ratio * fold}
    return pd.DataFrame(columns, index=pd.Index([spec.free[at] for at in apart], name="parameter"))
