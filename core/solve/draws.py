"""Draw candidate values of the nonlinear parameters from the data's own scales."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..formula.tape import Array
from .model import Model
from .roles import Option, Role, Y
from .sample import Sample
from .spectrum import strongest_frequencies

_FALLBACK_SHARE = 0.08
"""How often a wide draw ignores a parameter's role."""
_PEAKS = 8


@dataclass(frozen=True)
class Draw:
    count: int
    seed: int = 0
    """0 is the first, narrow draw; later ones range more widely."""
    gaps: Array | None = None
    """(curves, 1, rows): what the best curve so far leaves unexplained."""
    kept: Array | None = None
    """(curves, count, nonlinear): values to keep, and NaN where one is to be drawn."""


def candidates(model: Model, sample: Sample, draw: Draw) -> Array:
    """(curves, count, nonlinear). Some are not finite, and simply score worst."""
    drawn = np.empty((sample.curves, draw.count, len(model.nonlinear)))
    values = dict(sample.given)
    gaps = sample.centred if draw.gaps is None else draw.gaps
    for order, step in enumerate(model.plan):
        dice = _dice(draw.count, draw.seed * 64 + order)
        values["x"], values[Y.name] = _probes(sample, gaps, dice, step.options[0].role)
        place = model.nonlinear.index(step.name)
        value = drawn[..., place]
        options = step.options + step.fallbacks if draw.seed else step.options
        for option, chosen in zip(
            options, dice.shares(len(step.options), len(options)), strict=True
        ):
            np.copyto(value, _drawn(option, values, dice, sample, gaps), where=chosen)
        if model.bounds:
            _bring_within(value, model, model.nonlinear_places[place], dice)
        if draw.kept is not None:
            np.copyto(value, draw.kept[..., place], where=~np.isnan(draw.kept[..., place]))
        values[step.name] = value[..., None]
    return drawn


class _Dice:
    """A seeded Latin hypercube, and what each role makes of it."""

    def __init__(self, count: int, seed: int) -> None:
        generator = np.random.default_rng(seed)
        strata = generator.permuted(np.tile(np.arange(count), (5, 1)), axis=1)
        uniform = (strata + generator.random(strata.shape)) / count
        self.where, self.size, self.kind, self.side, self.option = uniform
        self.sign = np.where(self.side < 0.5, -1.0, 1.0)
        self.reach = 1.0 if seed < 64 else 1.8
        self.probes = np.column_stack([self.where, np.zeros(count), np.ones(count)])
        self._mixes: dict[Role, Array] = {}
        self._shares: dict[tuple[int, int], list[Array]] = {}

    def spread(self, low: float, high: float) -> Array:
        """Log-uniform between two sizes, and further out on a wide draw."""
        return np.sqrt(low * high) * (high / low) ** ((self.size - 0.5) * self.reach)

    def shares(self, count: int, every: int) -> list[Array]:
        """Which candidates take each option: most go to the role's own."""
        if (count, every) not in self._shares:
            rest = _FALLBACK_SHARE if every > count else 0.0
            chosen = np.interp(self.option, [0, 1 - rest, 1], [0, count, every]).astype(int)
            self._shares[count, every] = [chosen == option for option in range(every)]
        return self._shares[count, every]

    def mix(self, role: Role) -> Array:
        """(count, 3): what to take of a reference at a random x, the first x and the last."""
        if role not in self._mixes:
            self._mixes[role] = self._mix(role)
        return self._mixes[role]

    def _mix(self, role: Role) -> Array:
        here, first, last = np.eye(3)
        sign, kind = self.sign[:, None], self.kind[:, None]

        def sized(low: float, high: float) -> Array:
            return self.spread(low, high)[:, None]

        beyond = np.where(sign < 0, first, last) + sign * (last - first) * sized(0.01, 10)
        match role:
            case Role.INSIDE:
                return np.where(kind < 0.85, here, beyond)
            case Role.OUTSIDE:
                return np.select([kind < 0.1, kind < 0.4], [here, -here * sized(0.1, 10)], beyond)
            case Role.RATE:
                local = np.where(kind < 0.75, here, here - first) * sized(0.2, 5)
                return sign * np.where(kind < 0.5, (last - first) * sized(0.03, 5), local)
            case Role.FREQUENCY:
                return np.ones_like(sign) * (last - first)
            case Role.PHASE:
                return here * np.pi * (2 * self.size[:, None] - 1)
            case Role.EXPONENT:
                return here * sign * sized(0.25, 5)
            case Role.SIZE:
                return here * np.where(kind < 0.7, 1, -1) * sized(0.1, 10)
        return np.ones_like(sign) * here


_dice = lru_cache(maxsize=512)(_Dice)


def _probes(sample: Sample, gaps: Array, dice: _Dice, role: Role) -> tuple[Array, Array]:
    """x and y, (curves, count, 3), at a random place among the rows and at both ends."""
    place = dice.probes * (sample.counts[:, None, None] - 1)
    if role is Role.INSIDE and sample.curves == 1:
        # A feature most likely sits where much is still unexplained.
        unexplained = np.square(np.square(gaps[0, 0])).cumsum()
        aimed = unexplained.searchsorted(dice.where[::2] * unexplained[-1])
        place[0, ::2, 0] = np.minimum(np.abs(aimed + dice.size[::2] - 0.5), place[0, 0, 2])
    if sample.curves > 1:
        place += np.arange(0, sample.y.size, sample.rows)[:, None, None]
    rows = np.arange(float(sample.y.size))
    return np.interp(place, rows, sample.x.ravel()), np.interp(place, rows, sample.y.ravel())


def _drawn(
    option: Option, values: dict[str, Array], dice: _Dice, sample: Sample, gaps: Array
) -> Array:
    memory = option.tape.memory()
    reference = option.tape.run(values, memory)[0] + np.zeros(values["x"].shape)
    reference = np.where(np.isfinite(reference), reference, reference[..., :1])
    part = np.vecdot(reference, dice.mix(option.role))
    if option.role is Role.RATE:
        part = 1 / part
    elif option.role is Role.FREQUENCY:
        part = _frequencies(sample, gaps, dice) * (sample.x[..., -1] - sample.x[..., 0]) / part
    return option.parameter(values, memory, part)


def _frequencies(sample: Sample, gaps: Array, dice: _Dice) -> Array:
    """(curves, count): the periodogram's peaks and their harmonics, or anything up to Nyquist."""
    frequencies = sample.nyquist * dice.size
    peaks = dice.kind < 0.6
    harmonic = np.select([dice.side < 0.7, dice.side < 0.9], [1, 0.5], 2) if dice.reach > 1 else 1
    # Ranks follow the order of `option`, so that each share of the draws gets every peak.
    ranks = np.argsort(np.argsort(dice.option[peaks]))
    for curve, count in enumerate(sample.counts):
        x, left = sample.x[curve, 0, :count], gaps[curve, 0, :count]
        nyquist = sample.nyquist[curve, 0]
        best = strongest_frequencies(x, left, nyquist, _PEAKS)
        if dice.reach > 1:
            raw = strongest_frequencies(x, sample.centred[curve, 0, :count], nyquist, _PEAKS)
            # A product of two waves shows as their sum and their difference.
            apart, middle = np.abs(raw[0] - raw[1:3]), (raw[0] + raw[1:3]) / 2
            best = np.concatenate([best[:3], raw[:3], *[apart / 2, middle, apart] * 2, best, raw])
        frequencies[curve, peaks] = best[ranks % len(best)]
    return frequencies * harmonic


def _bring_within(value: Array, model: Model, place: int, dice: _Dice) -> None:
    low, high = model.low[place], model.high[place]
    if np.isfinite(high - low):
        inside = low + (high - low) * dice.size
    else:
        inside = low + np.abs(value - low) if np.isfinite(low) else high - np.abs(value - high)
    np.copyto(value, inside, where=(value < low) | (value > high))
