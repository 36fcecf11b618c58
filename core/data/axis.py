"""A column's name and units, and the way between its values and the numbers that are fitted."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..figures import digits_within, figure
from ..formula.tape import Array
from ..notices import InputError

TIME_UNITS = {
    "millisecond": pd.Timedelta(milliseconds=1),
    "second": pd.Timedelta(seconds=1),
    "minute": pd.Timedelta(minutes=1),
    "hour": pd.Timedelta(hours=1),
    "day": pd.Timedelta(days=1),
    "year": pd.Timedelta(days=365.25),
}
_FEWEST_UNITS = 5
"""A time is told in the largest unit of which it holds at least this many."""
_GRAINS = {"D": 20 * 86400, "m": 3600, "s": 60, "ms": 0}
"""A date is told to the day, minute or second where the data span at least so many seconds."""
_COUNTED_NAMES = {*TIME_UNITS, "week", "month", "quarter", "decade", "generation", "cycle"}
_NAME_AND_UNIT = re.compile(r"(.*\S)\s+[(\[]([^()\[\]]{1,20})[)\]]")
_FURTHEST_SECONDS = 6e10
"""About 1,900 years either way, which keeps a date within the calendar."""


@dataclass(frozen=True)
class Axis:
    """The fitted number is u = (value - origin)/unit. Methods named `say…` take u."""

    name: str
    origin: Any = 0.0
    unit: Any = 1.0
    spread: float = 1.0
    """The data's range in u, which decides how many digits are worth showing."""

    @staticmethod
    def of_times(name: str, times: Array) -> Axis:
        first, last = (times.min(), times.max()) if len(times) else np.zeros(2, times.dtype)
        origin = pd.Timestamp(first) if times.dtype.kind == "M" else pd.Timedelta(0)
        return Axis(name, origin, TIME_UNITS[_unit_for((last - first) / np.timedelta64(1, "s"))])

    @property
    def is_date(self) -> bool:
        return isinstance(self.origin, pd.Timestamp)

    @property
    def is_time(self) -> bool:
        return isinstance(self.unit, pd.Timedelta)

    @property
    def is_restated(self) -> bool:
        return self.is_time or (self.origin, self.unit) != (0, 1)

    def restated(self, origin: float, unit: float) -> Axis:
        new_origin = self.origin + origin * self.unit
        return replace(self, origin=new_origin, unit=unit * self.unit, spread=self.spread / unit)

    def numbers(self, values: Array) -> Array:
        expected = "M" if self.is_date else "m" if self.is_time else "f"
        if values.dtype.kind != expected and len(values):
            kinds = {"M": "dates, such as 2030-06-01", "m": "durations, such as 1:30:00"}
            raise InputError(f"{self.name} takes {kinds.get(expected, 'numbers')}.")
        if self.is_time:
            return (
                (values.astype(f"{expected}8[us]") - self._numpy_origin)
                / self._microsecond
                / self._unit_us
            )
        return (values - self.origin) / self.unit if self.is_restated else values

    _microsecond = np.timedelta64(1, "us")

    @property
    def _numpy_origin(self) -> Any:
        return self.origin.as_unit("us").to_numpy()

    @property
    def _unit_us(self) -> float:
        return self.unit / pd.Timedelta(microseconds=1)

    def values(self, u: Any) -> Array:
        """As the user has them. A time that is infinite or off the calendar is missing."""
        u = np.asarray(u, float)
        if not self.is_time:
            return u * self.unit + self.origin
        within = np.abs(u) < _FURTHEST_SECONDS / self.unit.total_seconds()
        return self._numpy_origin + np.where(within, u * self._unit_us, np.nan).round().astype(
            "m8[us]"
        )

    def from_zero(self, u: Array) -> Array:
        """As numbers measured from the user's own 0, with durations in seconds."""
        if self.is_date:
            raise InputError(f"{self.name} holds dates, which have no 0 to be measured from.")
        return self.values(u) / np.timedelta64(1, "s") if self.is_time else self.values(u)

    def in_numbers_of(self, other: Axis, u: Any) -> Array:
        return (
            u
            if other.origin == self.origin and other.unit == self.unit
            else other.numbers(self.values(u))
        )

    @cached_property
    def _parts(self) -> tuple[str, str]:
        parts = _NAME_AND_UNIT.fullmatch(self.name)
        return (parts[1], parts[2]) if parts else (self.name, "")

    @property
    def short_name(self) -> str:
        return self._parts[0]

    @property
    def unit_name(self) -> str:
        """The time unit of u, such as "day", or the unit in the column's name."""
        if self.is_time:
            named = (name for name, size in TIME_UNITS.items() if size == self.unit)
            return next(named, f"{figure(self.unit.total_seconds())} s")
        name, unit = self._parts
        singular = (unit or name).lower().removesuffix("s")
        return singular if singular in _COUNTED_NAMES else unit

    def say(self, u: float) -> str:
        if not self.is_time:
            value = u * self.unit + self.origin
            return figure(value, digits_within(value, self.spread * self.unit))
        time: Any = self.values(u)[()]
        if pd.isna(time):
            return figure(u * np.inf)
        seconds = self.spread * self.unit.total_seconds()
        if self.is_date:
            grain = next(unit for unit, least in _GRAINS.items() if seconds >= least)
            nearest = pd.Timestamp(time).round("min" if grain == "m" else grain)
            text = str(nearest.to_numpy().astype(f"M8[{grain}]"))
            return text.replace("T", " ").removesuffix(" 00:00")
        length = round(abs(float(u)) * self.unit.total_seconds(), 0 if seconds > 60 else 3)
        minutes, rest = divmod(length, 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{'0' if rest < 10 else ''}{rest:g}"
        return f"-{clock}" if u < 0 else clock

    def say_amount(self, u: float) -> str:
        return f"{self.say(u)} {'' if self.is_time else self._parts[1]}".strip()

    def say_at(self, u: float) -> str:
        """ "at week 10", "when water is 5" or "on 2030-06-01"."""
        if self.is_time:
            return f"{'at' if ':' in self.say(u) else 'on'} {self.say(u)}"
        if self.short_name.lower().removesuffix("s") in _COUNTED_NAMES:
            return f"at {self.unit_name} {self.say(u)}"
        return f"when {self.short_name} is {self.say_amount(u)}"

    def say_span(self, length: float) -> str:
        unit = self.unit_name
        if self.is_time and np.isfinite(length):
            seconds = length * self.unit.total_seconds()
            unit = _unit_for(abs(seconds))
            return _counted(figure(seconds / TIME_UNITS[unit].total_seconds(), 3), unit)
        size = figure(length if self.is_time else length * self.unit)
        return _counted(size, unit) if unit else f"{_counted(size, 'unit')} of {self.short_name}"

    def say_per(self) -> str:
        """For a rate in u: "per week"."""
        if not self.is_time and self.unit != 1:
            return f"per {self.say_span(1)}"
        return f"per {self.unit_name or f'unit of {self.short_name}'}"

    @property
    def note(self) -> str:
        """What must be said beside an equation in time."""
        return f"Here {self.say_meaning()}." if self.is_time else ""

    def say_meaning(self) -> str:
        """What x stands for in an equation."""
        if self.is_date:
            return (
                f"x is the number of {self.unit_name}s since"
                f" {self.origin.isoformat(' ').removesuffix(' 00:00:00')}"
            )
        if self.is_time:
            return f"x is {self.name} in {self.unit_name}s"
        text = self.name if self.name != "x" else "your x"
        if self.origin:
            text = f"({text} {'-' if self.origin > 0 else '+'} {abs(self.origin):.17g})"
        return f"x is {text}" + (f"/{self.unit:.15g}" if self.unit != 1 else "")


def _unit_for(seconds: float) -> str:
    fitting = (
        n
        for n, size in reversed(TIME_UNITS.items())
        if seconds >= _FEWEST_UNITS * size.total_seconds()
    )
    return next(fitting, "millisecond" if seconds else "day")


def _counted(size: str, unit: str) -> str:
    return f"{size} {unit}{'s' if size != '1' and unit in (*_COUNTED_NAMES, 'unit') else ''}"
