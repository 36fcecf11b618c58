"""NIST's certified problems, beside SciPy and lmfit with and without NIST's starts."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

import leastwise as lw
from tests.references import NIST, cases, table

from .peers import by_lmfit, by_scipy, curve
from .timing import best_times

Values = Mapping[str, float]
SOLVED = 4
"""Digits for a peer to count as having solved a problem. Leastwise must reach 6."""


def digits(values: Values, certified: Values) -> float:
    errors = [abs(values[name] - value) / (abs(value) or 1) for name, value in certified.items()]
    return float(np.nan_to_num(-np.log10(np.max([*errors, 1e-15])).clip(max=0)))


def matched(case: dict[str, Any], params: Values, errors: Values) -> tuple[Values, Values]:
    """Where terms or signs are interchangeable, pair each certified value with the nearest."""
    certified, x = case["params"], table(case, NIST).x.to_numpy(float)
    our_curve, theirs = (curve(case["formula"], x, values) for values in (params, certified))
    if digits(params, certified) >= SOLVED or not np.allclose(our_curve, theirs, 1e-5, 0):
        return params, errors
    source = {
        n: min(params, key=lambda other: abs(abs(params[other]) - abs(v)))
        for n, v in certified.items()
    }
    values = {name: math.copysign(params[source[name]], certified[name]) for name in certified}
    return values, {name: errors[source[name]] for name in certified}


def main() -> None:
    if not cases(NIST):
        print("NIST's files are absent.")
        return
    peers = [
        (name, solver, start)
        for name, solver in (("SciPy", by_scipy), ("lmfit", by_lmfit))
        for start in (None, "start1", "start2")
    ]
    titles = "".join(f"{name + ' ' + (start or 'none'):>14}" for name, _, start in peers)
    print(f"Digits right in the worst parameter\n{'':10}{'ours':>6}{'errors':>7}{'ms':>7}{titles}")
    solved, count = np.zeros(1 + len(peers), int), 0
    for case in cases(NIST):
        x, y = (column.to_numpy(float) for _, column in table(case, NIST).items())
        fit = lw.fit(x, y, case["formula"])
        params, errors = matched(case, fit.params, fit.stderr)
        (seconds,) = best_times(partial(lw.fit, x, y, case["formula"]), budget=0.1)
        scores = [digits(params, case["params"])]
        if case["kind"] == "nonlinear":
            for _, solver, start in peers:
                values = solver(case["formula"], x, y, case.get(start or ""))
                scores.append(digits(matched(case, values, values)[0], case["params"]))
            solved, count = solved + (np.array(scores) >= SOLVED), count + 1
        ours = f"{scores[0]:6.1f}{digits(errors, case['stderr']):7.1f}{1000 * seconds:7.1f}"
        print(f"{case['name']:10}{ours}" + "".join(f"{score:14.1f}" for score in scores[1:]))
    print(
        f"{f'of {count}':10}{solved[0]:6}{'':14}" + "".join(f"{total:14}" for total in solved[1:])
    )
