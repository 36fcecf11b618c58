"""Curves that share parameters, in time linear in the number of curves.

The shared values are searched on the outside. For each set of them every curve's own parameters
are solved as a batch, and eliminated from the Gauss-Newton step (a Schur complement).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..formula.tape import Array
from .ending import SOUND, Ending, Kind
from .model import Model, model_of
from .polish import Linearised, linearised, pressing
from .sample import Sample
from .solution import Solution, approach, refine, solve
from .triangle import triangle, upper

_MOST_STEPS, _MOST_FRESH_SEARCHES = 200, 4
_SETTLED, _STATIONARY = 1e-13, 1e-9
"""A step that promises less than this share of the RSS is the last, or shows a true minimum."""
_LONGEST_STEP = 3.0
_ABSORBED = 1e-7
"""A shared parameter is lost when the curves' own can mimic all but this share of its effect."""


@dataclass(frozen=True)
class State:
    """Each list has an array for each batch, leading with the curves' axis."""

    shared: Array
    private: list[Array]
    typical: list[Array]
    each_rss: list[Array]

    @property
    def rss(self) -> float:
        return float(sum(rss.sum() for rss in self.each_rss))


@dataclass(frozen=True)
class _Reduced:
    local: Linearised
    """The problem in the shared parameters alone."""
    follow: list[Array]
    """(curves, own, shared): how each curve's own parameters follow a shared one."""
    lengths: Array
    """Of the shared parameters' slopes, before the own were eliminated."""


class Joint:
    def __init__(self, model: Model, shared: tuple[str, ...], batches: Sequence[Sample]) -> None:
        private = tuple(name for name in model.parameters if name not in shared)
        self.names, self.batches, self.count = shared, batches, len(private)
        self.inner = model_of(
            model.tree, private, tuple(b for b in model.bounds if b[0] in private)
        )
        self.full = model_of(model.tree, private + shared, model.bounds)
        self.order = [(private + shared).index(name) for name in model.parameters]
        self.low, self.high = self.full.low[len(private) :], self.full.high[len(private) :]
        self.rounding = sum(float(batch.rounding.sum()) for batch in batches)

    def _given(self, shared: Array) -> list[Sample]:
        values = dict(zip(self.names, shared, strict=True))
        return [batch.giving(values) for batch in self.batches]

    def searched(self, shared: Array) -> State:
        """Every curve's own parameters, found from nothing."""
        shared = np.clip(shared, self.low, self.high)
        by_batch = [solve(self.inner, batch) for batch in self._given(shared)]
        parts = (
            [
                np.array([getattr(solution, name) for solution in solutions])
                for solutions in by_batch
            ]
            for name in ("params", "typical", "rss")
        )
        return State(shared, *parts)

    def moved(self, state: State, shared: Array, follow: list[Array] | None = None) -> State:
        """Every curve's own parameters, found near where they were."""
        private, each_rss = [], []
        for place, batch in enumerate(self._given(shared)):
            before = state.private[place]
            after = before + follow[place] @ (shared - state.shared) if follow else before
            starts = np.clip(np.stack([after, before], axis=1), self.inner.low, self.inner.high)
            params, rss = approach(self.inner, batch, starts, state.typical[place])
            private.append(params)
            each_rss.append(rss)
        return State(shared, private, state.typical, each_rss)

    def _reduced(self, state: State, at_bounds: bool = True) -> _Reduced:
        count, tails, follow, wholes = self.count, [], [], []
        for batch, private in zip(self.batches, state.private, strict=True):
            params = np.hstack([private, np.tile(state.shared, (len(private), 1))])
            whole = np.nan_to_num(triangle(self.full, batch, params), posinf=0, neginf=0)
            frozen = at_bounds & ((private <= self.inner.low) | (private >= self.inner.high))
            factor = linearised(whole[:, : count + 1, : count + 1], frozen).factor()
            basis, rest = whole[..., :count] @ factor, whole[..., count:]
            coupling = basis.swapaxes(1, 2) @ rest
            tails.append((rest - basis @ coupling).reshape(-1, rest.shape[-1]))
            wholes.append(rest.reshape(-1, rest.shape[-1])[:, :-1])
            follow.append(-factor @ coupling[..., :-1])
        tail = upper(np.concatenate(tails)[None])
        local = linearised(
            tail, at_bounds & pressing(state.shared[None], tail, self.low, self.high)
        )
        return _Reduced(local, follow, np.hypot.reduce(np.concatenate(wholes)))

    def descended(self, state: State, typical: Array, steps: int = _MOST_STEPS) -> State:
        """Levenberg-Marquardt in the shared parameters; `typical` is their size near 0."""
        damping, reduced = 0.0, self._reduced(state)
        for _ in range(steps if np.isfinite(state.rss) else 0):
            (step,), (promised,) = reduced.local.step(damping)
            reach = np.abs(step) / np.maximum(np.abs(state.shared), typical)
            step = step / np.fmax(reach.max() / _LONGEST_STEP, 1)
            trial = self.moved(
                state, np.clip(state.shared + step, self.low, self.high), reduced.follow
            )
            if not promised > _SETTLED * state.rss + self.rounding * 1e-3:
                return trial if trial.rss <= state.rss * (1 + _SETTLED) else state
            if trial.rss < state.rss:
                damping *= 0.1 if state.rss - trial.rss > promised / 4 else 2
                state, reduced = trial, self._reduced(trial)
            else:
                damping = max(10 * damping, float(reduced.local.singular.min()) ** 2, 1e-10)
        return state

    def best(self, state: State, typical: Array) -> State:
        """Descend, and go on while a fresh search finds some curve a better basin."""
        for _ in range(_MOST_FRESH_SEARCHES):
            moved = self.descended(state, typical)
            if moved is state or np.allclose(moved.shared, state.shared, 1e-6, 0):
                return moved
            fresh = self.searched(moved.shared)
            better = [new < old for new, old in zip(fresh.each_rss, moved.each_rss, strict=True)]
            private = [
                np.where(chosen[:, None], new, old)
                for chosen, new, old in zip(better, fresh.private, moved.private, strict=True)
            ]
            each_rss = list(map(np.fmin, fresh.each_rss, moved.each_rss))
            state = State(moved.shared, private, fresh.typical, each_rss)
            if state.rss >= moved.rss * (1 - 1e-9):
                return moved
        return self.descended(state, typical)

    def solutions(self, state: State) -> list[list[Solution]]:
        """For each batch. A factor's last columns, one for each shared parameter, are common to
        all curves, and carry the covariance between them."""
        batches = zip(self._given(state.shared), state.private, state.typical, strict=True)
        solutions = [refine(self.inner, *parts) for parts in batches]
        state = replace(
            state, private=[np.array([solution.params for solution in some]) for some in solutions]
        )
        reduced = self._reduced(state, at_bounds=False)
        common, kind = reduced.local.factor()[0], self._kind(state, reduced)
        return [
            [
                self._joined(solution, state.shared, follows, common, kind)
                for solution, follows in zip(some, follow, strict=True)
            ]
            for some, follow in zip(solutions, reduced.follow, strict=True)
        ]

    def _kind(self, state: State, reduced: _Reduced) -> Kind:
        local = reduced.local
        if not local.singular.min() * (local.lengths[0] / reduced.lengths).min() > _ABSORBED:
            return Kind.NOT_UNIQUE
        (step,), (promised,) = self._reduced(state).local.step()
        restless = promised > _STATIONARY * state.rss + self.rounding
        return (
            Kind.NO_BEST_FIT
            if restless and (np.abs(step) > np.abs(state.shared)).any()
            else Kind.SOUND
        )

    def _joined(
        self, solution: Solution, shared: Array, follow: Array, common: Array, kind: Kind
    ) -> Solution:
        count, size = self.count, len(self.order)
        factor = np.zeros((size, size))
        factor[:count, :count] = solution.factor
        factor[:count, count:], factor[count:, count:] = follow @ common, common
        ending = SOUND
        if kind is not Kind.SOUND:
            ending = Ending(kind, np.hstack([follow.T, np.eye(len(shared))])[:, self.order])
        elif solution.ending.directions is not None:
            directions = np.pad(solution.ending.directions, ((0, 0), (0, len(shared))))
            ending = Ending(solution.ending.kind, directions[:, self.order])
        params, typical = (
            np.append(solution.params, shared),
            np.append(solution.typical, np.abs(shared)),
        )
        return Solution(
            params[self.order], solution.rss, factor[self.order], typical[self.order], ending
        )
