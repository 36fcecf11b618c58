"""How often the intervals cover the truth and the verdicts are right, by seeded simulation."""

from collections import defaultdict

import numpy as np

import leastwise as lw

from .curves import TRUTHS, drawn
from .peers import curve

ROWS, NOISE = 30, 0.03


def outcomes(repeats: int, seed: int) -> dict[str, list[bool]]:
    generator, results = np.random.default_rng(seed), defaultdict(list)
    for family in [*TRUTHS] * repeats:
        problem = drawn(family, ROWS, generator, NOISE)
        comparison = lw.compare(problem.x, problem.y)
        fit = comparison.fits[family]
        for name, (low, high) in fit.intervals().iterrows():
            true = problem.truth[str(name)]
            if (family, name) == ("sine", "c"):
                true += 2 * np.pi * round((fit.params["c"] - true) / (2 * np.pi))
            results["95 % profile intervals cover the truth"].append(low <= true <= high)
        x = generator.uniform(0.2, 10, 3)
        bands, true_y = fit.predict(x), curve(family, x, problem.truth)
        new_y = true_y + NOISE * np.ptp(
            curve(family, problem.x, problem.truth)
        ) * generator.standard_normal(3)
        results["95 % confidence bands cover the curve"] += list(
            (bands.ci_low <= true_y) & (true_y <= bands.ci_high)
        )
        results["95 % prediction bands cover a new reading"] += list(
            (bands.pi_low <= new_y) & (new_y <= bands.pi_high)
        )
        results["the true family is among the supported"].append(family in comparison.supported)
        results["a pattern is reported in a true model's gaps"].append(fit.pattern.is_present)
    x = np.linspace(0.2, 10, ROWS)
    for _ in range(10 * repeats):
        line = drawn("line", ROWS, generator, NOISE)
        results["a noisy line gets the line"].append(lw.compare(x, line.y).suggested == "line")
        results["pure noise gets any curve"].append(
            lw.compare(x, generator.normal(5, 1, ROWS)).suggested is not None
        )
        arch = line.y + 5 * NOISE * np.ptp(line.y) * (1 - np.linspace(-1, 1, ROWS) ** 2)
        results["an arch 5 SDs high under a line is noticed"].append(
            lw.fit(x, arch, "line").pattern.is_present
        )
    return results


def main() -> None:
    for name, results in outcomes(repeats=60, seed=1).items():
        print(f"{name:48}{np.mean(results):7.1%} of {len(results):,}")
