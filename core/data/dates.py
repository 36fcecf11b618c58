"""Dates, times and durations in their usual spellings, read to the microsecond."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Cells, filled, matches, nullable, rewritten, selected, spread_sample
from .notation import Notation, Reading, question

# English, German, French, Spanish, Italian, Portuguese and Dutch, without their accents.
MONTHS = (
    "january jan januar janvier janv enero ene gennaio gen janeiro januari",
    "february feb februar fevrier fevr fev febrero febbraio fevereiro februari",
    "march mar marz mrz mars marzo marco maart mrt",
    "april apr avril avr abril abr aprile",
    "may mai mayo maggio mag maio mei",
    "june jun juni juin junio giugno giu junho",
    "july jul juli juillet juil julio luglio lug julho",
    "august aug aout agosto ago augustus",
    "september sep sept septembre septiembre settembre set setembro",
    "october oct oktober okt octobre octubre ottobre ott outubro out",
    "november nov novembre noviembre novembro",
    "december dec dezember dez decembre diciembre dic dicembre dezembro",
)
MONTH_NUMBERS = {name: place + 1 for place, names in enumerate(MONTHS) for name in names.split()}
# Two-digit years run from 1969 to 2068, as in POSIX.
CENTURY_PIVOT = 69
SECOND = 1_000_000
MINUTE, HOUR, DAY = 60 * SECOND, 3_600 * SECOND, 86_400 * SECOND

NAME = rf"(?P<name>{'|'.join(sorted(MONTH_NUMBERS, key=len, reverse=True))})\.?"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
NTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
YEAR, SHORT_YEAR = r"(?P<year>[12]\d{3})", r"(?P<year>[12]\d{3}|\d\d)"
GAP = r"(?: of | de |,? |[-/])?"
SECONDS = r"(?::(?P<second>[0-5]\d)(?:[.,](?P<fraction>\d+))?)?"
CLOCK = rf"(?P<hour>\d\d?):(?P<minute>[0-5]\d){SECONDS}"
HALF = r" ?(?P<half>[ap])\.?m\.?"
ZONE = r" ?(?:z|utc|gmt)?(?:(?P<west>-?)\+?(?P<zone_hour>[01]\d):?(?P<zone_minute>[0-5]\d))?"
TIME = rf"(?:(?:t|,? +| at ){CLOCK}(?:{HALF})?{ZONE})?"
DATES = (
    rf"{YEAR}[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?{TIME}",
    rf"(?P<first>\d\d?)[-/](?P<next>\d\d?)[-/]{SHORT_YEAR}{TIME}",
    rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{SHORT_YEAR}{TIME}",  # no country puts months first here
    rf"{WEEKDAY}{NTH}{GAP}{NAME}{GAP}{SHORT_YEAR}{TIME}",
    rf"{WEEKDAY}{NAME}[- /]{NTH}(?:,? |[-/,]){SHORT_YEAR}{TIME}",
    rf"{YEAR}[- /]{NAME}(?:[- /]{NTH})?{TIME}",
    rf"{NAME}{GAP}{YEAR}",
    rf"{NAME}(?:-| ?')(?P<year>\d\d)",
    rf"{YEAR}[-/m](?P<month>\d\d)",
    rf"(?P<month>\d\d?)[-/]{YEAR}",
    rf"{YEAR}[- ]?q(?P<quarter>[1-4])",
    rf"q(?P<quarter>[1-4])[- /]{YEAR}",
)
DURATIONS = (
    r"(?P<minus>-?)(?:(?P<days>\d{1,6}) days?,? )?(?P<hour>\d{1,9}):(?P<minute>[0-5]\d)" + SECONDS,
    r"(?P<minus>-?)(?P<minute>\d{1,9}):(?P<second>[0-5]\d)[.,](?P<fraction>\d+)",
    CLOCK + HALF,
)


def any_of(*patterns: str) -> str:
    """One pattern, with no captures, for all of these."""
    return "(?i:" + re.sub(r"\(\?P<\w+>", "(?:", "|".join(patterns)) + ")"


def folded(cells: Cells) -> Cells:
    """Lower case with no accents, which is how the patterns are written."""
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = rewritten(pc.utf8_normalize(cells, "NFKD"), (r"\pM", ""), ("[−–‐]", "-"))
    return pc.ascii_lower(cells)


def month_numbers(names: Cells) -> Any:
    """1 to 12 for each folded month name, and NaN for any other text."""
    places = pc.index_in(pc.utf8_rtrim(names, "."), pa.array(list(MONTH_NUMBERS)))
    numbers = pa.array(list(MONTH_NUMBERS.values()), pa.float64()).take(places)
    return numbers.to_numpy(zero_copy_only=False)


@dataclass(frozen=True)
class Fields:
    """The named groups of the first pattern that each cell matches, as integers; -1 for none."""

    found: Any
    groups: dict[str, Any]

    @classmethod
    def of(cls, cells: Cells, patterns: tuple[str, ...]) -> Self:
        text = folded(cells)
        is_match = matches(text, any_of(*patterns))
        waiting = is_match.copy()
        groups: dict[str, Any] = {}
        for pattern in patterns:
            if not waiting.any():
                break
            parts = pc.extract_regex(selected(text, waiting), f"^{pattern}$")
            places = np.flatnonzero(waiting)[parts.is_valid().to_numpy(zero_copy_only=False)]
            for field, part in zip(parts.type, parts.drop_null().flatten(), strict=True):
                if (present := filled(part)).any():
                    group = groups.setdefault(field.name, np.full(len(cells), -1, np.int32))
                    group[places[present]] = integers(field.name, selected(part, present))
            waiting[places] = False
        return cls(is_match, groups)

    def has(self, name: str) -> Any:
        return self.groups[name] >= 0 if name in self.groups else np.zeros_like(self.found)

    def get(self, name: str, otherwise: Any = 0) -> Any:
        return np.where(self.has(name), self.groups.get(name, 0), otherwise).astype(np.int64)

    def microseconds(self) -> Any:
        """The time on the clock, or the length of a duration."""
        hour = self.get("hour")
        hour = np.where(self.has("half"), hour % 12 + 12 * self.get("half"), hour)
        seconds = 60 * self.get("minute") + self.get("second")
        return DAY * self.get("days") + HOUR * hour + SECOND * seconds + self.get("fraction")

    def proven_orders(self) -> set[bool]:
        """True if some date can only have its day first, and False if some its month."""
        first, following = self.get("first"), self.get("next")
        pairs = {True: (first, following), False: (following, first)}
        return {
            order
            for order, (day, month) in pairs.items()
            if ((day > 12) & (day <= 31) & (month <= 12)).any()
        }


def integers(group: str, text: Cells) -> Any:
    if group == "name":
        return month_numbers(text)
    if group in ("half", "minus", "west"):
        return matches(text, "[p-]")
    if group == "fraction":
        text = pc.utf8_slice_codeunits(pc.ascii_rpad(text, 6, "0"), 0, 6)
    return text.cast(pa.int32()).to_numpy()


def read_dates(fields: Fields, notation: Notation, where: Callable[[int], str]) -> Reading:
    remarks, doubts = [], []
    year = fields.get("year")
    year += np.select([year < CENTURY_PIVOT, year < 100], [2000, 1900])
    first, following = fields.get("first"), fields.get("next")
    day_leads = first > 12
    undecided = (
        (first != following) & (np.maximum(first, following) <= 12) & (first * following > 0)
    )
    proven = fields.proven_orders()
    if len(proven) > 1:
        doubts.append("some dates have the day first and some the month")
    if undecided.any():
        chosen = notation.dayfirst
        orders = proven or notation.orders_elsewhere() if chosen is None else {chosen}
        if len(orders) != 1:
            at = int(undecided.argmax())
            readings = {
                True: f"{spelled(first[at], following[at], year[at])} (day first)",
                False: f"{spelled(following[at], first[at], year[at])} (month first)",
            }
            written = f"{first[at]:02}/{following[at]:02}/{year[at]}"
            choices = {order: f"{written} is {text}" for order, text in readings.items()}
            raise question(where(at), "dayfirst", choices)
        day_leads |= undecided & (True in orders)
    day = fields.get("day", np.where(fields.has("first"), np.where(day_leads, first, following), 1))
    month = np.where(day_leads, following, first)
    month = np.where(fields.has("quarter"), 3 * fields.get("quarter") - 2, month)
    month = fields.get("month", fields.get("name", month))

    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    clock = fields.microseconds()
    real = fields.found & (month >= 1) & (month <= 12) & (days.astype(months.dtype) == months)
    real &= clock <= DAY
    offset = HOUR * fields.get("zone_hour") + MINUTE * fields.get("zone_minute")
    offset *= 1 - 2 * fields.get("west")
    if real.any() and np.ptp(offset[real]):
        remarks.append("the times have different offsets, so all are given in UTC")
        clock -= offset
    moments = days + clock.astype("timedelta64[us]")
    return Reading(np.where(real, moments, np.datetime64("NaT", "us")), remarks, doubts)


def plain_dates(cells: Cells) -> Reading | None:
    """The short road, for a column of ISO dates with no offsets."""
    with suppress(pa.ArrowInvalid):
        nullable(spread_sample(cells)).cast(pa.timestamp("us"))
        return Reading(nullable(cells).cast(pa.timestamp("us")).to_numpy(zero_copy_only=False))
    return None


def spelled(day: int, month: int, year: int) -> str:
    return f"{day} {MONTHS[month - 1].split()[0].title()} {year}"


def read_durations(fields: Fields) -> Reading:
    lengths = (fields.microseconds() * (1 - 2 * fields.get("minus"))).astype("timedelta64[us]")
    two_parts = fields.found & ~fields.has("second") & ~fields.has("half")
    remarks = ("a time such as 1:30 is read as hours and minutes",) if two_parts.any() else ()
    return Reading(np.where(fields.found, lengths, np.timedelta64("NaT", "us")), remarks)
