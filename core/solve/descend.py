"""Levenberg-Marquardt on the projected problem, for many candidates and curves at once."""

from dataclasses import dataclass
from functools import cache
from math import isfinite

import numpy as np

from ..formula.tape import Array
from .linear import project
from .model import Model
from .sample import Sample

SETTLED = 1e-14
"""A step that promises less than this share of the RSS is lost in its rounding."""
RIVAL_SETTLED = 3e-4
"""A candidate that does not lead is followed only this far."""
_STALL_STEPS, _STALLED = 10, 1e-7
"""So many steps that gain less than this share are a crawl towards a limit, or the polish's job."""
_FREE_STEP = 1e-4
_FIRST_DAMPING, _LEAST_DAMPING = 1e-3, 1e-15
_DAMPING_FACTORS = np.array([10, 2, 0.1])
"""After a step that lost, that gained a little, and that gained about what it promised."""
_LONGEST_STEP = 3.0
"""In multiples of a parameter's size. A longer leap can land on a plateau with no way back."""
HOPE = 4.0
"""A rival is dropped when this many of its promised gains would not catch the leader."""
_ABSORBED = 1e-26
"""A slope with only this share of its square left is rounding: the linear parameters mimic it."""
_SHRINK_AT = 0.7
"""Finished curves leave the batch once no more than this share is still at work."""

_identity = cache(np.eye)


@dataclass(slots=True)
class Descent:
    theta: Array
    """(curves, candidates, nonlinear)"""
    merit: Array
    """(curves, candidates)"""

    def best(self, count: int) -> "Descent":
        order = self.merit.argsort(kind="stable")[:, :count]
        curves = np.arange(len(order))[:, None]
        return Descent(self.theta[curves, order], self.merit[curves, order])

    def beside(self, other: "Descent") -> "Descent":
        theta = np.concatenate([self.theta, other.theta], axis=1)
        return Descent(theta, np.concatenate([self.merit, other.merit], axis=1))


def descend(
    model: Model,
    sample: Sample,
    theta: Array,
    typical: Array,
    steps: int,
    settled: float = SETTLED,
    hope: float = HOPE,
) -> Descent:
    """Improve theta, (curves, candidates, nonlinear), until each curve's best has settled.

    `typical`, (curves, 1, nonlinear), is each parameter's size when it happens to be near 0.
    """
    result = Descent(np.empty_like(theta), np.empty(theta.shape[:2]))
    curves, noise = np.arange(sample.curves), sample.noise[:, None]
    damping = np.full(theta.shape[:2], _FIRST_DAMPING)
    merit, normal, pull, scale = _linearise(model, sample, theta)
    earlier = merit
    for taken in range(steps):
        direction = _solved(normal, damping, pull)
        promised, step = np.vecdot(direction, pull), direction * scale
        working = promised > settled * merit + noise
        if taken > 2 and merit.shape[1] > 1:
            behind = merit - np.minimum.reduce(merit, 1, keepdims=True)
            has_hope = behind <= hope * promised
            working &= (behind == 0) | (has_hope & (promised > RIVAL_SETTLED * merit))
        if taken and taken % _STALL_STEPS == 0:
            working &= earlier - merit > _STALLED * merit
            earlier = merit
        if not np.count_nonzero(working):
            if not model.bounds:
                # A last small, unhindered step needs no check, and spares the polish a pass.
                is_free = (promised <= settled * merit) & (damping < _FIRST_DAMPING)
                is_free &= np.logical_and.reduce(np.abs(step) < _FREE_STEP * np.abs(theta), -1)
                theta = theta + step * is_free[..., None]
            break
        reach = np.abs(step) / np.maximum(np.abs(theta), typical)
        if np.count_nonzero(reach > _LONGEST_STEP):
            step /= np.fmax(reach.max(-1, keepdims=True) / _LONGEST_STEP, 1)
        trial = np.clip(theta + step, *model.nonlinear_limits) if model.bounds else theta + step
        if len(curves) > 1 and len(keep := np.flatnonzero(working.any(1))) <= _SHRINK_AT * len(
            curves
        ):
            result.theta[curves], result.merit[curves] = theta, merit
            sample = sample.take(keep)
            state = (curves, theta, trial, typical, noise, damping, promised, merit, normal, pull)
            curves, theta, trial, typical, noise, damping, promised, merit, normal, pull = (
                array[keep] for array in state
            )
            scale, earlier = scale[keep], earlier[keep]

        tried = _linearise(model, sample, trial)
        gain = merit - tried[0]
        as_promised = gain > 0.25 * promised
        if np.count_nonzero(as_promised) == as_promised.size:
            theta, (merit, normal, pull, scale) = trial, tried
            damping = np.maximum(damping * _DAMPING_FACTORS[2], _LEAST_DAMPING)
            continue
        better = gain > 0
        damping = np.maximum(damping * _DAMPING_FACTORS[better * (1 + as_promised)], _LEAST_DAMPING)
        each = better[..., None]
        theta, merit = np.where(each, trial, theta), np.where(better, tried[0], merit)
        normal = np.where(each[..., None], tried[1], normal)
        pull, scale = np.where(each, tried[2], pull), np.where(each, tried[3], scale)
    result.theta[curves], result.merit[curves] = theta, merit
    return result


def _solved(normal: Array, damping: Array, pull: Array) -> Array:
    """The normal equations have a unit diagonal. LAPACK's overhead would swamp one or two."""
    if pull.shape[-1] > 2:
        damped = normal + damping[..., None, None] * _identity(pull.shape[-1])
        return np.linalg.solve(damped, pull[..., None])[..., 0]
    diagonal = (1 + damping)[..., None]
    if pull.shape[-1] == 1:
        return pull / diagonal
    other = normal[..., 0, 1:]
    return (diagonal * pull - other * pull[..., ::-1]) / ((diagonal - other) * (diagonal + other))


def _linearise(model: Model, sample: Sample, theta: Array) -> tuple[Array, Array, Array, Array]:
    """The merit, the normal equations with columns of length 1, and the scale that undoes that."""
    projection = project(model, sample, theta, slopes=True)
    slopes = projection.slopes
    normal = np.vecdot(slopes[..., :, None, :], slopes[..., None, :, :])
    lengths = normal.diagonal(0, -2, -1)
    scale = (lengths > _ABSORBED * projection.sizes) / np.sqrt(lengths)
    pull = np.vecdot(slopes, projection.gaps[..., None, :]) * scale
    if model.bounds:
        low, high = model.nonlinear_limits
        scale = scale * ~np.where(pull < 0, theta <= low, theta >= high)
    if model.bounds or not isfinite(np.vdot(pull, pull / scale)):
        usable = np.isfinite(pull * scale) & (scale > 0)
        scale, pull = np.where(usable, scale, 0), np.where(usable, pull, 0)
        normal = np.where(usable[..., :, None] & usable[..., None, :], normal, 0)
    return projection.merit, normal * scale[..., :, None] * scale[..., None, :], pull, scale
