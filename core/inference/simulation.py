"""The sampling distribution of the estimates, by refitting simulated data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..estimation.estimate import Estimate
from ..notices import InputError
from ..solve.sample import Sample
from ..solve.solution import approach

_MOST_ROWS = 256
"""More rows are stood in for by this many, with errors smaller in proportion."""
_MOST_DRAWS = 20_000


def simulate(estimate: Estimate, multiples: Sequence[int], draws: int, seed: int) -> pd.DataFrame:
    """A row for each draw, indexed by the sample size. The fitted curve is the truth.

    Measuring every x m times is the same least-squares problem as dividing σ by the root of m."""
    if not (estimate.is_sound and estimate.scatter.variance > 0 and len(estimate.values)):
        raise InputError("A simulation needs a fit that the data determine, with some scatter.")
    if not (0 < draws <= _MOST_DRAWS and multiples and min(multiples) >= 1):
        raise InputError(f"Ask for 1 to {_MOST_DRAWS:,} draws, at multiples of at least 1.")
    problem, solution = estimate.problem, estimate.solution
    few = estimate.sample.scattered(_MOST_ROWS).take(np.zeros(draws, int))
    truth = problem.model.curve(few.x[0, 0], solution.params, estimate.given)
    starts, typical = np.tile(solution.params, (draws, 1, 1)), np.tile(solution.typical, (draws, 1))
    generator = np.random.default_rng(seed)
    frames = []
    for multiple in multiples:
        rows = len(estimate.data) * multiple
        spread = np.sqrt(estimate.scatter.variance * few.rows / rows) / few.unit
        y = truth + spread * generator.standard_normal(few.y.shape)
        with np.errstate(all="ignore"):
            sample = Sample(few.x, y, few.root, few.given, estimate.sample)
            params = approach(problem.model, sample, starts, typical)[0]
        frame = pd.DataFrame(problem.outward(params, estimate.given)[0], columns=problem.free)
        frames.append(frame.set_index(pd.Index(np.full(draws, rows), name="rows")))
    return pd.concat(frames)
