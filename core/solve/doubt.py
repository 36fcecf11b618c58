"""When a minimum should not be trusted to be the best one."""

import numpy as np

from ..formula.tape import Array
from .linear import Projection
from .model import Model
from .sample import Sample

_PATTERN_Z = 2.4
"""Neighbouring gaps that agree by this many standard errors suggest a better curve."""
_WILD, _WILD_SHARE = 6.0, 0.15
"""A gap is wild when its square exceeds this many variances plus this share of the RSS."""
_CLEAR_SIGNAL = 30.0
"""Below this F ratio against the mean, a feature of the noise could rival the curve."""


def suspect(
    model: Model, sample: Sample, theta: Array, projection: Projection, typical: Array
) -> Array:
    """(curves,): patterned gaps, a faint signal, or a parameter that the fit no longer feels."""
    gaps, rss, count = projection.gaps[:, 0], projection.merit[:, 0], len(model.parameters)
    free = sample.counts - count
    # One wild gap hides any pattern in the others, and may itself mark a wrong curve.
    wildest = np.maximum.reduce(gaps * gaps, -1)
    agreement = np.vecdot(gaps[:, 1:], gaps[:, :-1]) * np.sqrt(sample.counts)
    is_random = (agreement < _PATTERN_Z * (rss - wildest)) & (
        wildest * free < rss * (_WILD + _WILD_SHARE * free)
    )
    is_clear = (sample.variation - rss) * free > _CLEAR_SIGNAL * count * rss
    felt = np.vecdot(projection.slopes, projection.slopes) * np.maximum(np.abs(theta), typical) ** 2
    return ~(is_random & is_clear & (np.minimum.reduce(felt[:, 0], -1) * free >= rss))
