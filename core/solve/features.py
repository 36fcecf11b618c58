"""Starts for a formula with several peaks or steps: side by side, each about as wide as its slot.

Drawn one by one, five places and five widths would almost never all be sensible at once.
"""

import numpy as np

from ..formula.tape import Array
from .model import Model
from .roles import DRAWN, RECIPROCAL_ROLES
from .sample import Sample

_NARROWEST, _WIDEST = 0.12, 0.6
"""As shares of a slot."""


def in_a_row(model: Model, sample: Sample, count: int, seed: int) -> Array:
    """(curves, count, nonlinear), with NaN for a parameter that is neither a place nor a width."""
    generator, names = np.random.default_rng(seed), model.places
    slots = (np.arange(len(names)) + generator.uniform(0.1, 0.9, (count, len(names)))) / len(names)
    centres = np.array([_centres(sample, curve, slots) for curve in range(sample.curves)])
    slot = (sample.x[..., -1] - sample.x[..., 0]) / len(names)
    width = slot * _NARROWEST * (_WIDEST / _NARROWEST) ** generator.random(count)
    at = dict(zip(names, np.moveaxis(centres, -1, 0), strict=True))

    starts = np.full((sample.curves, count, len(model.nonlinear)), np.nan)
    values = dict(sample.given)
    for step in model.plan:
        option = step.options[0]
        beside = sorted(option.names & at.keys())
        if option.names - {*values, "x", DRAWN.name} or not (step.name in at or beside):
            continue
        values["x"] = (at[step.name] if step.name in at else at[beside[0]] + width)[..., None]
        memory = option.tape.memory()
        part = (option.tape.run(values, memory)[0] + np.zeros_like(values["x"]))[..., 0]
        value = option.parameter(
            values, memory, 1 / part if option.role in RECIPROCAL_ROLES else part
        )
        starts[..., model.nonlinear.index(step.name)], values[step.name] = value, value[..., None]
    return np.clip(starts, *model.nonlinear_limits)


def _centres(sample: Sample, curve: int, slots: Array) -> Array:
    """Each candidate shares out x evenly, or by the area under peaks or over dips, or by change."""
    x, y = (values[curve, 0, : sample.counts[curve]] for values in (sample.x, sample.y))
    masses = (
        np.ones(len(y)),
        (y - y.min()) ** 2,
        y - y.min(),
        (y.max() - y) ** 2,
        np.abs(np.diff(y, prepend=y[0])),
    )
    centres = np.empty_like(slots)
    for kind, mass in enumerate(masses):
        some, total = slice(kind, None, len(masses)), np.cumsum(mass)
        centres[some] = np.interp(slots[some] * total[-1], total, x)
    return centres
