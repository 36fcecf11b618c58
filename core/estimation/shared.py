"""Estimate curves that share some parameters, starting from what each would choose alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..data.dataset import Dataset
from ..formula.tape import Array
from ..notices import InputError
from ..solve.joint import Joint, State
from ..solve.sample import Sample
from ..spec import FitSpec
from .domain import undefined
from .estimate import Estimate, Outcome, estimates
from .problem import Problem, problem_of, sample_of
from .separate import Progress, batches, ignore_progress, separately
from .single import admitted
from .weighting import depends_on_fit, reweighted, used_weights

_MOST_SCOUTS = 24
"""The shared values are searched on this many groups, and then settled on all."""
_MOST_CANDIDATES, _FINALISTS, _FINALIST_STEPS = 8, 3, 12


def jointly(
    whole: Dataset, datasets: Sequence[Dataset], spec: FitSpec, progress: Progress = ignore_progress
) -> list[Outcome]:
    if spec.robust:
        raise InputError("A robust fit cannot share parameters. Choose one or the other.")
    problem = problem_of(spec)
    outcomes: dict[int, Outcome] = {}
    samples, weights = {}, {}
    for place, data in enumerate(datasets):
        try:
            samples[place], weights[place] = admitted(data, problem)
        except InputError as error:
            outcomes[place] = error
    while samples:
        scouts = _evenly(list(samples), _MOST_SCOUTS)
        guides = _candidates([whole, *(datasets[place] for place in scouts)], spec)
        progress(0.2)
        with np.errstate(all="ignore"):
            fitting = _Fitting(problem, datasets, samples, guides)
            fitting.search({place: samples[place].subsample for place in scouts}, guides)
            progress(0.9)
            if failed := fitting.undefined_groups():
                outcomes |= {place: undefined(datasets[place], problem) for place in failed}
                samples = {place: part for place, part in samples.items() if place not in failed}
                continue
            fitted = [
                replace(curve, scheme_weights=weights[place])
                for place, curve in zip(samples, fitting.estimates(), strict=True)
            ]
            fitted = reweighted(fitted, fitting.refit) if depends_on_fit(spec) else fitted
        outcomes |= zip(samples, fitted, strict=True)
        break
    return [outcomes[place] for place in range(len(datasets))]


def _evenly(items: list[int], most: int) -> list[int]:
    return items if len(items) <= most else [items[i * len(items) // most] for i in range(most)]


def _candidates(datasets: Sequence[Dataset], spec: FitSpec) -> Array:
    """(candidates, shared): the medians of the separate fits, then the best-determined fits."""
    alone = [
        outcome
        for outcome in separately(datasets, replace(spec, shared=()))
        if isinstance(outcome, Estimate)
    ]
    alone.sort(key=lambda curve: not curve.is_sound)
    values = np.array([[curve.params[name] for name in spec.shared] for curve in alone])
    if not alone:
        return np.ones((1, len(spec.shared)))
    sound = values[: sum(curve.is_sound for curve in alone) or None]
    middles = np.quantile(sound, [0.5, 0.25, 0.75], axis=0, method="nearest")
    some = values[_evenly(list(range(len(values))), _MOST_CANDIDATES)]
    return np.unique(np.vstack([middles, some]), axis=0)


class _Fitting:
    state: State

    def __init__(
        self,
        problem: Problem,
        datasets: Sequence[Dataset],
        samples: dict[int, Sample],
        guides: Array,
    ) -> None:
        self.problem, self.datasets, self.places = problem, datasets, list(samples)
        self.typical = np.median(np.abs(guides), axis=0) + 1e-300
        self.members, self.joint = self._joint(samples)

    def _joint(self, samples: dict[int, Sample]) -> tuple[list[list[int]], Joint]:
        members, stacks = zip(*batches(samples), strict=True)
        return list(members), Joint(self.problem.model, self.problem.spec.shared, stacks)

    def search(self, scouts: dict[int, Sample], guides: Array) -> None:
        few = self._joint(scouts)[1]
        leaders = sorted(map(few.searched, guides), key=lambda state: state.rss)[:_FINALISTS]
        rivals = [few.descended(state, self.typical, _FINALIST_STEPS) for state in leaders]
        best = min(rivals, key=lambda state: state.rss)
        state = self.joint.searched(best.shared)
        if [params.shape for params in best.private] == [params.shape for params in state.private]:
            state = min(state, self.joint.moved(best, best.shared), key=lambda state: state.rss)
        self.state = self.joint.best(state, self.typical)

    def undefined_groups(self) -> set[int]:
        batch_rss = zip(self.members, self.state.each_rss, strict=True)
        return {places[at] for places, rss in batch_rss for at in np.flatnonzero(~np.isfinite(rss))}

    def estimates(self) -> list[Estimate]:
        by_place: dict[int, Estimate] = {}
        solved = zip(
            self.members, self.joint.batches, self.joint.solutions(self.state), strict=True
        )
        for places, batch, solutions in solved:
            some = [self.datasets[place] for place in places]
            by_place |= zip(places, estimates(self.problem, some, batch, solutions), strict=True)
        return [by_place[place] for place in self.places]

    def refit(self, curves: list[Estimate]) -> list[Estimate]:
        samples = (sample_of(curve.data, curve.spec.log, used_weights(curve)) for curve in curves)
        self.joint = self._joint(dict(zip(self.places, samples, strict=True)))[1]
        state = self.joint.moved(self.state, self.state.shared)
        self.state = self.joint.descended(state, self.typical)
        return self.estimates()
