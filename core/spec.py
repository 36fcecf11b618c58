"""What is to be fitted, and how. Arrays of weights belong to the data, not here."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .families.family import Family
from .notices import InputError, listing

SCHEMES = {"1/y": ("y", 1), "1/y^2": ("y", 2), "1/x": ("x", 1), "1/x^2": ("x", 2)}
"""Each weighting scheme's variable and power."""
ROBUST_TUNING = {"huber": 1.345, "bisquare": 4.685}
"""The usual constants, which keep 95 % of the precision when the errors are normal."""


@dataclass(frozen=True)
class FitSpec:
    family: Family
    log: bool = False
    scheme: str | None = None
    robust: str | None = None
    fixed: tuple[tuple[str, float], ...] = ()
    bounds: tuple[tuple[str, float, float], ...] = ()
    start: tuple[tuple[str, float], ...] = ()
    shared: tuple[str, ...] = ()

    @property
    def free(self) -> tuple[str, ...]:
        held = dict(self.fixed)
        return tuple(name for name in self.family.parameters if name not in held)


def fit_spec(
    family: Family,
    scale: str = "linear",
    scheme: str | None = None,
    robust: str | None = None,
    fixed: Mapping[str, float] | None = None,
    bounds: Mapping[str, Any] | None = None,
    start: Mapping[str, float] | None = None,
    shared: Any = (),
) -> FitSpec:
    """Check the keywords of a fit and gather them."""
    if scheme is not None:
        scheme = scheme.replace("**", "^").replace("²", "^2").replace(" ", "")
    _check_choice("scale", scale, ("linear", "log"))
    _check_choice("weights", scheme, (*SCHEMES, None))
    _check_choice("robust", robust, (*ROBUST_TUNING, None))
    shared = (shared,) if isinstance(shared, str) else tuple(shared or ())
    for role, given in (
        ("fixed", fixed),
        ("bounds", bounds),
        ("start", start),
        ("shared", dict.fromkeys(shared)),
    ):
        if given is None:
            continue
        if not isinstance(given, Mapping):
            raise InputError(f"{role} must be a dict by parameter name.")
        if unknown := [name for name in given if name not in family.parameters]:
            raise InputError(
                f"{role} names {listing(unknown)}, but the parameters of {family.id} are "
                f"{listing(family.parameters, 30)}."
            )
    held = {name: _number(f"The fixed value of {name}", v) for name, v in (fixed or {}).items()}
    starts = {name: _number(f"The start for {name}", v) for name, v in (start or {}).items()}
    limits = {name: _limits(name, pair) for name, pair in (bounds or {}).items()}
    for name, (low, high) in limits.items():
        if not low <= held.get(name, starts.get(name, low)) <= high:
            raise InputError(f"The value given for {name} lies outside its bounds. Change one.")
        if low == high:
            held[name] = low
    return FitSpec(
        family,
        scale == "log",
        scheme,
        robust,
        tuple(held.items()),
        tuple((n, *p) for n, p in limits.items() if n not in held and p != (-math.inf, math.inf)),
        tuple(item for item in starts.items() if item[0] not in held),
        tuple(name for name in family.parameters if name in shared and name not in held),
    )


def _check_choice(role: str, value: Any, choices: tuple[str | None, ...]) -> None:
    if value not in choices:
        names = [repr(choice) for choice in choices]
        raise InputError(f"{role} must be {listing(names, last='or')}, not {value!r}.")


def _number(what: str, value: Any, allowed: float = 0.0) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not (math.isfinite(number) or number == allowed):
        raise InputError(f"{what} must be a finite number, not {value!r}.")
    return number


def _limits(name: str, pair: Any) -> tuple[float, float]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"The bounds of {name} must be a pair, such as (0, None).")
    low, high = (
        end if given is None else _number(f"A bound of {name}", given, end)
        for given, end in zip(pair, (-math.inf, math.inf), strict=True)
    )
    if low > high:
        raise InputError(f"The lower bound of {name} is above its upper bound. Swap them.")
    return low, high
