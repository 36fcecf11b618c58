"""The API's speed beside SciPy and lmfit, which are handed good starts. Above 1, ours is faster."""

import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

import leastwise as lw
from core.families.catalogue import FAMILIES

from .curves import TRUTHS, Problem, drawn
from .peers import by_lmfit, by_scipy
from .timing import best_times, geometric_mean

MILLION = 1_000_000
_DEGREES = {"line": 1, "quadratic": 2, "cubic": 3}
_CALCULATOR = ["line", "quadratic", "cubic", "exponential", "power", "sine"]


def ours(problem: Problem, model: str | None = None) -> Callable[[], object]:
    return lambda: lw.fit(problem.x, problem.y, model or problem.model).stderr


def scipy(problem: Problem, start: dict[str, float]) -> Callable[[], object]:
    if problem.model in _DEGREES:
        return partial(np.polyfit, problem.x, problem.y, _DEGREES[problem.model], cov=True)
    return partial(by_scipy, problem.model, problem.x, problem.y, start)


def peak_memory(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def million_rows(generator: np.random.Generator) -> None:
    print("\nfit, 1,000,000 rows         ms  × SciPy   typed  memory  RSS excess")
    ratios = []
    for family in TRUTHS:
        problem = drawn(family, MILLION, generator)
        start = problem.start(generator)
        typed = f"{FAMILIES[family].formula} "
        seconds, as_typed, theirs = best_times(
            ours(problem), ours(problem, typed), scipy(problem, start), budget=0
        )
        memory = peak_memory(ours(problem)) / (2 * problem.x.nbytes)
        excess = lw.fit(problem.x, problem.y, family).rss / problem.rss_from_truth() - 1
        ratios.append((theirs / seconds, theirs / as_typed))
        print(
            f"{family:22}{1000 * seconds:8.1f}{theirs / seconds:9.1f}"
            f"{theirs / as_typed:8.1f}{memory:8.1f}{excess:12.0e}"
        )
    print(
        f"{'geometric mean':30}"
        + "".join(f"{geometric_mean(column):8.1f}" for column in zip(*ratios, strict=True))
    )


def small_data(generator: np.random.Generator) -> None:
    sizes = (20, 100, 1000)
    print(
        f"\n{'fit: ms, × lmfit, × curve_fit':30}" + "".join(f"{rows:>15,} rows" for rows in sizes)
    )
    ratios = []
    for family in TRUTHS:
        times = np.zeros((len(sizes), 3))
        for place, rows in [*enumerate(sizes)] * 5:
            problem = drawn(family, rows, generator)
            peers = (
                partial(peer, family, problem.x, problem.y, problem.start(generator))
                for peer in (by_lmfit, by_scipy)
            )
            times[place] += np.array(best_times(ours(problem), *peers, budget=0.03)) / 5
        ratios.append(times[:, 1:] / times[:, :1])
        print(
            f"{family:30}"
            + "".join(f"{1000 * ours:8.2f}{a / ours:6.1f}{b / ours:6.2f}" for ours, a, b in times)
        )
    means = np.exp(np.log(ratios).mean(axis=0))
    print(f"{'geometric mean':30}" + "".join(f"{a:14.1f}{b:6.2f}" for a, b in means))


def sensible_starts(x: np.ndarray, y: np.ndarray) -> dict[str, dict[str, float]]:
    """What a careful user would read off the plot."""
    low, high, first, last, middle, span = y.min(), y.max(), y[0], y[-1], np.median(x), np.ptp(x)
    rate = np.sign(last - first) * 4 / span
    return {
        "line": {"a": first, "b": (last - first) / span},
        "quadratic": {"a": 0.1, "b": (last - first) / span, "c": first},
        "cubic": {"a": 0.01, "b": 0.1, "c": (last - first) / span, "d": first},
        "exponential": {"a": first, "b": abs(last / first) ** (1 / span)},
        "power": {"a": y.mean(), "b": np.sign(rate) / 2},
        "sine": {"a": (high - low) / 2, "b": 2 * np.pi / span, "c": 0.1, "d": y.mean()},
        "logarithmic": {"a": y.mean(), "b": (last - first) / 4},
        "decay": {"plateau": last, "span": first - last, "k": 3 / span},
        "michaelis_menten": {"vmax": high, "km": middle},
        "logistic": {"top": high, "k": rate, "x0": middle},
        "dose_response": {"bottom": low, "top": high, "ec50": middle, "hill": np.sign(rate)},
        "gompertz": {"top": high, "k": rate, "x0": middle},
        "gaussian": {"base": low, "height": high - low, "center": x[y.argmax()], "width": span / 6},
        "biexponential": {"a1": first / 2, "k1": 10 / span, "a2": first / 2, "k2": 1 / span},
    }


def _lmfit_loop(problem: Problem) -> None:
    for family, start in sensible_starts(problem.x, problem.y).items():
        by_lmfit(
            family,
            problem.x,
            problem.y,
            start,
            most_evaluations=300 if len(problem.x) >= MILLION else None,
        )


def comparisons(generator: np.random.Generator) -> None:
    print(f"\n{'compare, with its table':40}{'ms':>8}{'× lmfit':>9}{'six families, ms':>18}")
    for rows, families in ((100, list(TRUTHS)), (MILLION, ["decay", "gaussian"])):
        ratios = []
        for family in families:
            problem = drawn(family, rows, generator)
            works = [
                lambda p=problem, f=field: lw.compare(p.x, p.y, f).table
                for field in (None, _CALCULATOR)
            ]
            ours, six, theirs = best_times(
                *works, partial(_lmfit_loop, problem), budget=0, least=3 if rows < MILLION else 1
            )
            ratios.append(theirs / ours)
            print(
                f"{f'{rows:,} rows from {family}':40}"
                f"{1000 * ours:8.0f}{theirs / ours:9.1f}{1000 * six:18.0f}"
            )
        print(f"{'geometric mean':48}{geometric_mean(ratios):9.1f}")


def main() -> None:
    generator = np.random.default_rng(2)
    million_rows(generator)
    small_data(generator)
    comparisons(generator)
