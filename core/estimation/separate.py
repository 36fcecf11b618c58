"""Estimate many curves that have nothing in common but their family, a batch at a time."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ..data.dataset import Dataset
from ..notices import InputError
from ..solve.sample import SEARCH_ROWS, Sample, stacked
from ..solve.solution import solve
from ..spec import FitSpec
from .domain import undefined
from .estimate import Outcome, estimates
from .problem import problem_of
from .single import admitted, in_own_units
from .weighting import depends_on_fit

Progress = Callable[[float], object]
"""Called with the share of the work that is done."""

_BATCH_ROWS = 2**13
"""Rows of all the curves in a batch: with a few candidates for each, they stay in the cache."""


def ignore_progress(share: float) -> None:
    """For callers that show none."""


def batches(samples: dict[int, Sample]) -> Iterator[tuple[list[int], Sample]]:
    """Curves of about one length go together, so that little is padding."""
    by_length: defaultdict[int, list[int]] = defaultdict(list)
    for place, sample in samples.items():
        by_length[1 << (sample.rows - 1).bit_length()].append(place)
    for rows, places in by_length.items():
        count = 1 if rows > SEARCH_ROWS else _BATCH_ROWS // rows
        for first in range(0, len(places), count):
            some = places[first : first + count]
            yield some, stacked([samples[place] for place in some])


def separately(
    datasets: Sequence[Dataset], spec: FitSpec, progress: Progress = ignore_progress
) -> list[Outcome]:
    problem = problem_of(spec)
    one_by_one = (
        spec.bounds or spec.start or depends_on_fit(spec) or (spec.log and problem.model.nonlinear)
    )
    outcomes: dict[int, Outcome] = {}
    samples, weights = {}, {}
    for place, data in enumerate(datasets):
        try:
            if one_by_one:
                progress(place / len(datasets))
                outcomes[place] = in_own_units(data, spec)
            else:
                samples[place], weights[place] = admitted(data, problem)
        except InputError as error:
            outcomes[place] = error
    for places, batch in batches(samples):
        progress(len(outcomes) / len(datasets))
        some = [datasets[place] for place in places]
        fitted = estimates(problem, some, batch, solve(problem.model, batch))
        for place, curve in zip(places, fitted, strict=True):
            if not math.isfinite(curve.solution.rss):
                outcomes[place] = undefined(curve.data, problem)
            else:
                outcomes[place] = (
                    replace(curve, scheme_weights=weights[place]) if spec.scheme else curve
                )
    return [outcomes[place] for place in range(len(datasets))]
