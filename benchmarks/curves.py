"""Seeded data from every default family, in any units, with the truth that made it."""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, log, pi

import numpy as np

from .peers import by_scipy, curve

Draw = Callable[[float, float], float]
TRUTHS: dict[str, Callable[[Draw, float], dict[str, float]]] = {
    "line": lambda u, sign: {"a": u(1, 5), "b": sign * u(0.3, 2)},
    "quadratic": lambda u, sign: {"a": sign * u(0.3, 0.5), "b": -sign * u(2.5, 4), "c": u(1, 5)},
    "cubic": lambda u, sign: {
        "a": sign * 0.1,
        "b": -sign * u(1.4, 1.6),
        "c": sign * u(5, 7),
        "d": u(1, 5),
    },
    "exponential": lambda u, sign: {"a": u(1, 5), "b": exp(sign * u(0.15, 0.5))},
    "power": lambda u, sign: {"a": u(1, 5), "b": u(1.5, 3) if sign > 0 else u(0.3, 0.7)},
    "sine": lambda u, sign: {"a": u(1, 5), "b": u(0.8, 2.5), "c": u(-pi, pi), "d": u(1, 9)},
    "logarithmic": lambda u, sign: {"a": u(1, 5), "b": sign * u(1, 3)},
    "decay": lambda u, sign: {"plateau": u(2, 5), "span": sign * u(2, 9), "k": u(0.25, 0.9)},
    "michaelis_menten": lambda u, sign: {"vmax": u(2, 9), "km": u(0.7, 4)},
    "logistic": lambda u, sign: {"top": u(2, 9), "k": sign * u(0.8, 2), "x0": u(3.5, 6.5)},
    "dose_response": lambda u, sign: {
        "bottom": u(0.5, 2),
        "top": u(5, 9),
        "ec50": u(2, 5),
        "hill": sign * u(1.8, 4),
    },
    "gompertz": lambda u, sign: {"top": u(2, 9), "k": u(0.6, 1.4), "x0": u(2.5, 5)},
    "gaussian": lambda u, sign: {
        "base": u(1, 3),
        "height": sign * u(2, 9),
        "center": u(3, 7),
        "width": u(0.6, 1.5),
    },
    "biexponential": lambda u, sign: {
        "a1": u(6, 9),
        "k1": u(1.2, 2),
        "a2": u(3, 5),
        "k2": u(0.1, 0.2),
    },
}
"""For x from 0.2 to 10. Each takes a uniform draw and a random sign."""

UNITS = {
    "plain": (0, 1),
    "nanoseconds": (0, 1e-9),
    "years": (1950, 7),
    "epoch seconds": (1.7e9, 3e5),
}
"""Each kind of x as an origin and a unit."""


@dataclass(frozen=True)
class Problem:
    model: str
    x: np.ndarray
    y: np.ndarray
    truth: dict[str, float]

    def rss(self, params: dict[str, float]) -> float:
        return float(np.sum((self.y - curve(self.model, self.x, params)) ** 2))

    def rss_from_truth(self) -> float:
        """What SciPy reaches when started at the truth."""
        reached = by_scipy(
            self.model, self.x, self.y, self.truth, ftol=1e-13, xtol=1e-13, maxfev=5000
        )
        return float(np.fmin(self.rss(reached), self.rss(self.truth)))

    def start(self, generator: np.random.Generator) -> dict[str, float]:
        """Within 20 % of the truth. A frequency or a base must be closer to be a good start."""
        start = {name: value * generator.uniform(0.8, 1.2) for name, value in self.truth.items()}
        if self.model == "sine":
            start["b"] = self.truth["b"] * generator.uniform(0.97, 1.03)
        if self.model == "exponential":
            start["b"] = exp(log(self.truth["b"]) * generator.uniform(0.8, 1.2))
        return start


def noisy(
    model: str, x: np.ndarray, truth: dict[str, float], noise: float, generator: np.random.Generator
) -> Problem:
    """`noise` is the errors' standard deviation as a share of the curve's range."""
    y = curve(model, x, truth)
    return Problem(model, x, y + noise * np.ptp(y) * generator.standard_normal(len(x)), truth)


def drawn(
    family: str, rows: int, generator: np.random.Generator, noise: float = 0.03, even: bool = True
) -> Problem:
    x = np.linspace(0.2, 10, rows) if even else generator.uniform(0.2, 10, rows)
    truth = TRUTHS[family](generator.uniform, generator.choice([-1.0, 1.0]))
    return noisy(family, x, truth, noise, generator)
