"""How often a fit with no start reaches the RSS of SciPy started at the truth."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

import leastwise as lw
from core.families.catalogue import FAMILIES

from .curves import TRUTHS, UNITS, Problem, drawn, noisy
from .formulas import FRESH, TUNED_ON, Entry
from .timing import best_times

SLACK = 1 + 1e-6
Trial = tuple[str, bool, float]
"""A name, whether the RSS was reached, and the seconds taken."""


def _trial(name: str, problem: Problem, x: np.ndarray, y_unit: float) -> Trial:
    started = time.perf_counter()
    try:
        rss = lw.fit(x, problem.y * y_unit, problem.model).rss / y_unit**2
    except lw.InputError:
        rss = np.inf
    seconds = time.perf_counter() - started
    return name, rss <= problem.rss_from_truth() * SLACK, seconds


def family_trials(repeats: int, seed: int) -> Iterator[Trial]:
    generator = np.random.default_rng(seed)
    for family in TRUTHS:
        for kind, (origin, unit) in [*UNITS.items()] * repeats:
            rows = int(np.exp(generator.uniform(np.log(14), np.log(400))))
            problem = drawn(
                family,
                rows,
                generator,
                generator.choice([0.005, 0.03, 0.08]),
                even=generator.random() < 0.5,
            )
            # A family tied to x = 0 is another curve once x is shifted, so it is only rescaled.
            x = (
                problem.x * (unit + origin)
                if FAMILIES[family].needs_zero
                else problem.x * unit + origin
            )
            yield _trial(f"{family} in {kind}", problem, x, 10.0 ** generator.integers(-9, 13))


def formula_problem(entry: Entry, rows: int, generator: np.random.Generator) -> Problem:
    formula, (low, high, *is_log), ranges = entry
    x = (np.geomspace if is_log else np.linspace)(low, high, rows)
    truth = {name: generator.uniform(*ends) for name, ends in ranges.items()}
    return noisy(formula, x, truth, generator.choice([0.003, 0.01, 0.03]), generator)


def formula_trials(entries: Mapping[str, Entry], repeats: int, seed: int) -> Iterator[Trial]:
    generator = np.random.default_rng(seed)
    for name, entry in [*entries.items()] * repeats:
        rows = int(generator.integers(max(20, 15 * len(entry[2])), 300))
        problem = formula_problem(entry, rows, generator)
        yield _trial(name, problem, problem.x, 1.0)


def _show(title: str, trials: list[Trial]) -> None:
    missed = Counter(name for name, reached, _ in trials if not reached)
    share = 1 - missed.total() / len(trials)
    seconds = np.quantile([trial[2] for trial in trials], [0.5, 1])
    print(
        f"{title}: {share:.2%} of {len(trials):,}; median {1000 * seconds[0]:.1f} ms, slowest"
        f" {1000 * seconds[1]:.0f} ms"
    )
    if missed:
        print(f"  missed: {dict(missed)}")


def _show_short_formulas() -> None:
    generator, times = np.random.default_rng(1), {}
    for name, entry in (TUNED_ON | FRESH).items():
        if len(entry[2]) <= 4:
            problem = formula_problem(entry, 100, generator)
            (seconds,) = best_times(partial(lw.fit, problem.x, problem.y, problem.model), budget=0)
            times[name] = round(1000 * seconds)
    slow = {name: taken for name, taken in times.items() if taken >= 30}
    print(
        f"{len(times)} formulas of up to 4 parameters, on 100 rows: median"
        f" {np.median(list(times.values())):.0f} ms, slowest {max(times.values())} ms; at 30 ms or"
        f" more: {slow}"
    )


def main() -> None:
    _show("Families", list(family_trials(50, seed=1)))
    _show("Formulas tuned on", list(formula_trials(TUNED_ON, 25, seed=1)))
    _show("Fresh formulas", list(formula_trials(FRESH, 25, seed=1)))
    _show_short_formulas()
