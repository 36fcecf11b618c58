"""Standard curves: reading samples off a curve, and the standards back through it."""

from enum import Enum

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..estimation.estimate import Estimate
from ..formula.tape import Array
from ..notices import InputError, listing
from .landmarks import Landmarks
from .prediction import NewPoints, inverse, solutions

_MOST_STANDARDS = 5000


class Reading(Enum):
    WITHIN = "within the standards"
    BELOW = "below the standards"
    ABOVE = "above the standards"
    OFF_CURVE = "off the curve"
    AMBIGUOUS = "more than one answer"


def by_sample(dilutions: Array, samples: Array, labels: Array) -> Array:
    """From each reading's dilution to each sample's."""
    first = dilutions[np.unique(samples, return_index=True)[1]]
    if len(mixed := np.unique(samples[dilutions != first[samples]])):
        raise InputError(
            f"The readings of {listing(labels[mixed].tolist())} have different dilutions, so they "
            "are not replicates. Give each dilution its own name."
        )
    return first


def read_off(
    estimate: Estimate, marks: Landmarks, y: Array, samples: Array, level: float, new: NewPoints
) -> pd.DataFrame:
    """A row for each sample: replicates, mean y, x, low, high and a `Reading`.

    `samples` numbers each reading's sample from 0. A missing reading is not counted, and a log
    fit averages the logarithms."""
    is_read = ~np.isnan(y)
    counts = np.bincount(samples, is_read).astype(int)

    def averaged(values: Array) -> Array:
        return np.bincount(samples, np.where(is_read, values, 0)) / counts

    with np.errstate(all="ignore"):
        mean = averaged(y)
        if estimate.spec.log:
            geometric = np.exp(averaged(np.log(y)))
            mean = np.where(geometric > 0, geometric, np.minimum(mean, 0))
        # The variance of a mean of m readings is their mean variance over m.
        means = NewPoints(
            None if new.weights is None else 1 / averaged(1 / new.weights),
            None if new.sigma is None else np.sqrt(averaged(new.sigma**2)),
            counts,
        )
    solved = inverse(estimate, marks, mean, level, means)
    low, high = estimate.data.x_range
    solved["distance"] = np.abs(solved["x"] - (low + high) / 2)
    inside = (solved["x"].notna() & ~solved["extrapolated"]).groupby(level=0).sum().to_numpy()
    nearest = solved.sort_values("distance", kind="stable").groupby(level=0).head(1).sort_index()
    x = nearest["x"].to_numpy()
    cases = [inside == 1, inside > 1, x < low, x > high]
    kinds = np.array(
        [Reading.WITHIN, Reading.AMBIGUOUS, Reading.BELOW, Reading.ABOVE, Reading.OFF_CURVE]
    )
    reading = kinds[np.select(cases, list(range(4)), 4)]
    ends = {"low": nearest["pi_low"].to_numpy(), "high": nearest["pi_high"].to_numpy()}
    return pd.DataFrame({"replicates": counts, "y": mean, "x": x, **ends, "reading": reading})


def can_read_back(data: Dataset) -> bool:
    return len(data) <= _MOST_STANDARDS and not data.x_axis.is_time


def recovery(estimate: Estimate, marks: Landmarks) -> pd.DataFrame:
    """By standard: the mean of its replicates read back one by one, recovery and CV in percent."""
    data = estimate.data
    if not can_read_back(data):
        raise InputError(
            f"Reading back needs up to {_MOST_STANDARDS:,} standards, with numbers as x."
        )
    with np.errstate(all="ignore"):
        which, x = solutions(estimate, marks, data.y)
    nearest = np.argsort(-np.abs(x - data.x[which]))
    back = np.full(len(data), np.nan)
    back[which[nearest]] = x[nearest]
    nominal = pd.Index(data.x_axis.values(data.x), name="x")
    by_standard = pd.DataFrame({"y": data.y, "back": data.x_axis.values(back)}, nominal).groupby(
        "x"
    )
    mean = by_standard["back"].mean()
    return pd.DataFrame(
        {
            "replicates": by_standard.size(),
            "y": by_standard["y"].mean(),
            "read_back": mean,
            "recovery_percent": 100 * mean / mean.index.where(mean.index != 0),
            "cv_percent": (100 * by_standard["back"].std() / mean.abs()).where(mean.index != 0),
            "off_curve": by_standard.size() - by_standard["back"].count(),
        }
    )
