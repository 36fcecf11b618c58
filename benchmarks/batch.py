"""Many groups at once, and awkward large inputs."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import leastwise as lw

from .curves import Problem, drawn, noisy
from .peers import by_scipy
from .timing import best_times

DOSES = np.repeat(np.geomspace(0.01, 100, 8), 2)


def plate(curves: int, generator: np.random.Generator, **common: float) -> list[Problem]:
    u = generator.uniform
    truths = (
        {"bottom": u(0, 15), "top": u(85, 115), "ec50": 10 ** u(-0.8, 0.8), "hill": u(0.8, 2)}
        | common
        for _ in range(curves)
    )
    return [noisy("dose_response", DOSES, truth, 0.03, generator) for truth in truths]


def long_form(problems: list[Problem]) -> tuple[np.ndarray, ...]:
    x, y = (np.concatenate([getattr(problem, name) for problem in problems]) for name in "xy")
    return x, y, np.repeat(np.arange(len(problems)), [len(problem.x) for problem in problems])


def groups(generator: np.random.Generator) -> None:
    problems = plate(1000, generator)
    starts, columns = [problem.start(generator) for problem in problems], long_form(problems)
    ours, loop = best_times(
        lambda: lw.fit_groups(*columns, "dose_response").stderr,
        lambda: [
            by_scipy(p.model, p.x, p.y, start) for p, start in zip(problems, starts, strict=True)
        ],
    )
    fits = lw.fit_groups(*columns, "dose_response").fits
    reached = np.mean(
        [fits[n].rss <= p.rss_from_truth() * (1 + 1e-6) for n, p in enumerate(problems)]
    )
    print(
        f"\n1,000 curves of 16 points: {1000 * ours:.0f} ms, {loop / ours:.1f}× a loop of"
        f" curve_fit; {reached:.1%} reach its RSS"
    )
    for count in (100, 1000, 10_000):
        columns = long_form(plate(count, generator, hill=1.3))
        (seconds,) = best_times(
            partial(lw.fit_groups, *columns, "dose_response", shared=["hill"]), least=1, budget=0
        )
        print(f"{count:,} curves sharing hill: {seconds:.2f} s")


def awkward(
    rows: int, generator: np.random.Generator
) -> dict[str, tuple[Problem, dict[str, object]]]:
    x, decay = np.linspace(0.2, 10, rows), {"plateau": 2.0, "span": 5.0, "k": 0.5}
    peak = {"base": 1.0, "height": 5.0, "center": 6.3, "width": 0.002}
    wave = {"a": 2.0, "b": 2 * np.pi * 10_000 / 9.8, "c": 1.0, "d": 5.0}
    return {
        "unsorted": (drawn("logistic", rows, generator, even=False), {}),
        "12 values of x": (noisy("decay", np.ceil(x * 1.2), decay, 0.03, generator), {}),
        "a narrow peak": (noisy("gaussian", x, peak, 0.03, generator), {}),
        "10,000 cycles": (noisy("sine", x, wave, 0.1, generator), {}),
        "weights": (drawn("decay", rows, generator), {"weights": generator.uniform(0.5, 2, rows)}),
        "dates": (drawn("decay", rows, generator), {}),
    }


def _jobs(rows: int, generator: np.random.Generator) -> dict[str, Callable[[], object]]:
    jobs: dict[str, Callable[[], object]] = {}
    for name, (problem, options) in awkward(rows, generator).items():
        x = pd.Timestamp("2020") + pd.to_timedelta(problem.x, "D") if name == "dates" else problem.x
        jobs[f"fit: {name}"] = job = partial(lw.fit, x, problem.y, problem.model, **options)
        if not options and job().rss > problem.rss_from_truth() * (1 + 1e-8):
            print(f"MISSED the least RSS: {name}, {rows:,} rows")
    problem = drawn("dose_response", rows, generator, even=False)
    fit = partial(lw.fit, problem.x, problem.y, "dose_response")
    labels = generator.integers(0, 10, rows)
    return jobs | {
        "fit and profiles": lambda: fit().intervals(),
        "fit and checks": lambda: fit().checks,
        "fit and inverse": lambda: fit().inverse(problem.y[:10]),
        "10 groups": partial(lw.fit_groups, problem.x, problem.y, labels, "dose_response"),
        "10 groups, sharing": partial(
            lw.fit_groups, problem.x, problem.y, labels, "dose_response", shared=["hill"]
        ),
    }


def growth(generator: np.random.Generator) -> None:
    small, large = _jobs(100_000, generator), _jobs(1_000_000, generator)
    print(f"\n{'ms':26}{'100,000':>10}{'1,000,000':>11}{'growth':>8}")
    for name in small:
        first, second = best_times(small[name], large[name], least=2, budget=0)
        print(f"{name:26}{1000 * first:10.0f}{1000 * second:11.0f}{second / first:8.1f}")


def small_jobs(generator: np.random.Generator) -> None:
    print()
    for family in ("dose_response", "gaussian", "biexponential", "sine"):
        problem = drawn(family, 100, generator)
        fit = partial(lw.fit, problem.x, problem.y, family)
        (seconds,) = best_times(
            lambda fit=fit: ((result := fit()).intervals(), result.checks), budget=0.3
        )
        print(f"{family}, 100 rows, with all profiles and checks: {1000 * seconds:.0f} ms")
    problem = drawn("decay", 1000, generator)
    (seconds,) = best_times(lambda: lw.report(lw.compare(problem.x, problem.y)), least=1, budget=0)
    print(f"The first report, on 1,000 rows: {seconds:.2f} s")


def main() -> None:
    generator = np.random.default_rng(3)
    groups(generator)
    growth(generator)
    small_jobs(generator)
