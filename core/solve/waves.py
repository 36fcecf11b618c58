"""Search for a wave as a sine plus a cosine, which makes its phase a linear matter."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..formula.calculus import derivative, is_affine, only_within
from ..formula.functions import cos, sin
from ..formula.tape import Array, evaluate
from ..formula.tree import ZERO, Node, factors, replace, substitute, symbol, walk
from .model import Model, model_of
from .sample import Sample


@dataclass(frozen=True)
class Wave:
    amplitude: str
    phase: str
    angle_per_phase: Node
    is_sine: bool


@lru_cache(maxsize=512)
def waves_in(tree: Node, free: tuple[str, ...]) -> tuple[Node, tuple[Wave, ...]]:
    """The tree with each wave split, and the waves. The amplitude's name goes to the sine's
    coefficient and the phase's name to the cosine's."""
    waves: list[Wave] = []
    for part in [part for part in walk(tree) if part.op in ("sin", "cos") and part.has_x]:
        angle = part.args[0]
        taken = {name for wave in waves for name in (wave.amplitude, wave.phase)}
        names = [name for name in free if name not in taken]
        phases = [name for name in names if _is_phase(tree, part, name)]
        amplitudes = [name for name in names if _is_amplitude(tree, part, name)]
        if not phases or not amplitudes:
            continue
        amplitude, phase = amplitudes[0], phases[0]
        unshifted = substitute(angle, {phase: ZERO})
        envelope = derivative(tree, amplitude)
        tree = (
            substitute(tree, {amplitude: ZERO})
            + symbol(amplitude) * replace(envelope, {part: sin(unshifted)})
            + symbol(phase) * replace(envelope, {part: cos(unshifted)})
        )
        waves.append(Wave(amplitude, phase, derivative(angle, phase), part.op == "sin"))
    return tree, tuple(waves)


def _is_phase(tree: Node, wave: Node, name: str) -> bool:
    angle = wave.args[0]
    return (
        only_within(tree, name, wave)
        and is_affine(angle, [name])
        and not derivative(angle, name).has_x
    )


def _is_amplitude(tree: Node, wave: Node, name: str) -> bool:
    return (
        is_affine(tree, [name])
        and factors(derivative(tree, name)).count((wave, 1)) == 1
        and wave not in walk(substitute(tree, {name: ZERO}))
    )


@lru_cache(maxsize=512)
def split(model: Model) -> tuple[Model, tuple[Wave, ...]]:
    bounded = {name for name, _, _ in model.bounds}
    tree, waves = waves_in(model.tree, tuple(n for n in model.parameters if n not in bounded))
    return model_of(tree, model.parameters, model.bounds), waves


def rejoin(model: Model, waves: tuple[Wave, ...], sample: Sample, params: Array) -> Array:
    """From the split model's parameters, (curves, parameters), back to the model's own."""
    for wave in waves:
        amplitude, phase = map(model.parameters.index, (wave.amplitude, wave.phase))
        sine, cosine = params[:, amplitude], params[:, phase]
        angle = np.arctan2(cosine, sine) if wave.is_sine else np.arctan2(-sine, cosine)
        values = model.values(sample.x[..., :1], params[:, None], sample.given)
        params[:, amplitude] = np.hypot(sine, cosine)
        params[:, phase] = angle / evaluate(wave.angle_per_phase, values)[:, 0, 0]
    return params
