"""Levenberg-Marquardt on the projected problem, for many candidates and curves at once."""

from dataclasses import dataclass

import numpy as np

from ..formula.tape import Array
from .linear import project
from .model import Model
from .sample import EPSILON, Sample

SETTLED = 1e-14
"""A step that promises less than this share of the RSS is lost in its rounding."""
_FIRST_DAMPING, _LEAST_DAMPING = 1e-3, 1e-15
_LONGEST_STEP = 3.0
"""In multiples of a parameter's size. A longer leap can land on a plateau with no way back."""
_HOPE = 4.0
"""A rival is dropped when this many of its promised gains would not catch the leader."""
_SHRINK_AT = 0.7
"""Finished curves leave the batch once no more than this share is still at work."""


@dataclass(slots=True)
class Descent:
    theta: Array
    """(curves, candidates, nonlinear)"""
    merit: Array
    """(curves, candidates)"""

    def best(self, count: int) -> "Descent":
        order = np.argsort(self.merit, axis=1, kind="stable")[:, :count]
        curves = np.arange(len(order))[:, None]
        return Descent(self.theta[curves, order], self.merit[curves, order])

    def beside(self, other: "Descent") -> "Descent":
        theta = np.concatenate([self.theta, other.theta], axis=1)
        return Descent(theta, np.concatenate([self.merit, other.merit], axis=1))


def descend(
    model: Model, sample: Sample, theta: Array, typical: Array, steps: int, settled: float = SETTLED
) -> Descent:
    """Improve theta, (curves, candidates, nonlinear), until each curve's best has settled.

    `typical`, (curves, 1, nonlinear), is each parameter's size when it happens to be near 0.
    """
    result = Descent(np.empty_like(theta), np.empty(theta.shape[:2]))
    curves = np.arange(sample.curves)
    identity = np.eye(theta.shape[-1])
    low, high = model.low[model.nonlinear_places], model.high[model.nonlinear_places]
    noise = EPSILON**2 * sample.energy[:, None]
    damping = np.full(theta.shape[:2], _FIRST_DAMPING)
    merit, normal, pull, scale = _linearise(model, sample, theta, low, high)
    for taken in range(steps):
        damped = normal + damping[..., None, None] * identity
        direction = np.linalg.solve(damped, pull[..., None])[..., 0]
        promised = np.vecdot(direction, pull)
        lead = merit.min(axis=1, keepdims=True)
        working = promised > settled * merit + noise
        if taken > 2:
            working &= merit - _HOPE * promised <= lead
        unfinished = working.any(axis=1)
        remaining = np.count_nonzero(unfinished)
        if not remaining:
            break
        step = direction * scale
        excess = (np.abs(step) / np.maximum(np.abs(theta), typical)).max(-1, keepdims=True)
        trial = theta + step / np.fmax(excess / _LONGEST_STEP, 1)
        if model.bounds:
            trial = np.clip(trial, low, high)
        if remaining <= _SHRINK_AT * len(curves):
            result.theta[curves], result.merit[curves] = theta, merit
            keep = np.flatnonzero(unfinished)
            sample = sample.take(keep)
            state = (curves, theta, trial, typical, noise, damping, promised, merit, normal, pull)
            curves, theta, trial, typical, noise, damping, promised, merit, normal, pull = (
                array[keep] for array in state
            )
            scale = scale[keep]

        tried = _linearise(model, sample, trial, low, high)
        gain = merit - tried[0]
        better = gain > 0
        factor = np.where(gain > 0.25 * promised, 0.1, 2)
        damping = np.maximum(damping * np.where(better, factor, 7), _LEAST_DAMPING)
        if better.all():
            theta, (merit, normal, pull, scale) = trial, tried
        else:
            each = better[..., None]
            theta, merit = np.where(each, trial, theta), np.where(better, tried[0], merit)
            normal = np.where(each[..., None], tried[1], normal)
            pull, scale = np.where(each, tried[2], pull), np.where(each, tried[3], scale)
    result.theta[curves], result.merit[curves] = theta, merit
    return result


def _linearise(
    model: Model, sample: Sample, theta: Array, low: Array, high: Array
) -> tuple[Array, Array, Array, Array]:
    """The merit, the normal equations with columns of length 1, and the scale that undoes that."""
    found = project(model, sample, theta, slopes=True)
    slopes = found.slopes
    normal = np.vecdot(slopes[..., :, None, :], slopes[..., None, :, :])
    pull = np.vecdot(slopes, found.gaps[..., None, :])
    scale = normal.diagonal(0, -2, -1) ** -0.5
    if model.bounds:
        scale = scale * ~np.where(pull < 0, theta <= low, theta >= high)
    if not np.isfinite((scale * pull).sum() + normal.sum()):
        usable = np.isfinite(scale * pull) & (scale > 0)
        scale, pull = np.where(usable, scale, 0), np.where(usable, pull, 0)
        normal = np.where(usable[..., :, None] & usable[..., None, :], normal, 0)
    return found.merit, normal * scale[..., :, None] * scale[..., None, :], pull * scale, scale
