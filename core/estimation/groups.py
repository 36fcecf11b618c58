"""Estimate a curve for each group, all in the same units and with one error variance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from ..data.dataset import Dataset
from ..formula.tape import Array
from ..spec import FitSpec
from .estimate import Estimate, Outcome, Scatter
from .restating import in_usable_units
from .separate import Progress, ignore_progress, separately
from .shared import jointly

UNEQUAL_SCATTER = 1e-3
"""Below this p in Bartlett's test, separate curves keep their own variances."""


@dataclass(frozen=True, eq=False)
class GroupEstimates:
    whole: Dataset
    places: Sequence[Array]
    """Each group's rows in `whole`."""
    spec: FitSpec
    outcomes: Sequence[Outcome]
    equal_scatter_p: float = 1.0

    @property
    def fitted(self) -> list[Estimate]:
        return [curve for curve in self.outcomes if isinstance(curve, Estimate)]

    @property
    def df(self) -> int:
        return sum(curve.df for curve in self.fitted) + len(self.spec.shared) * (
            len(self.fitted) - 1
        )

    @property
    def loss(self) -> float:
        """The sum of squares on the scale that is fitted."""
        return sum(curve.solution.rss for curve in self.fitted)


def estimate_groups(
    whole: Dataset, places: Sequence[Array], spec: FitSpec, progress: Progress = ignore_progress
) -> GroupEstimates:
    def fit(data: Dataset) -> list[Outcome]:
        if spec.shared:
            return jointly(data, data.parts(places), spec, progress)
        return separately(data.parts(places), spec, progress)

    data, outcomes = in_usable_units(whole, fit)
    return _pooled(GroupEstimates(data, places, spec, outcomes))


def _pooled(groups: GroupEstimates) -> GroupEstimates:
    if groups.whole.known_errors or groups.spec.robust or not groups.fitted:
        return groups
    p = _bartlett(groups.fitted)
    if p < UNEQUAL_SCATTER and not groups.spec.shared:
        return replace(groups, equal_scatter_p=p)
    df = groups.df
    scatter = Scatter(groups.loss / df if df > 0 else np.nan, df)
    outcomes = [
        outcome.with_scatter(scatter) if isinstance(outcome, Estimate) else outcome
        for outcome in groups.outcomes
    ]
    return replace(groups, outcomes=outcomes, equal_scatter_p=p)


def _bartlett(fitted: Sequence[Estimate]) -> float:
    """Bartlett's test from the variances and their degrees of freedom; SciPy's wants raw data."""
    pairs = [pair for curve in fitted if min(pair := (curve.solution.rss, curve.df)) > 0]
    if len(pairs) < 2:
        return 1.0
    rss, df = np.array(pairs).T
    statistic = df.sum() * np.log(rss.sum() / df.sum()) - df @ np.log(rss / df)
    correction = 1 + (np.sum(1 / df) - 1 / df.sum()) / (3 * (len(df) - 1))
    return float(special.chdtrc(len(df) - 1, max(statistic, 0) / correction))
