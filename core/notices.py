"""The two ways in which Leastwise speaks up: an error to mend, and a finding to weigh."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum


class InputError(ValueError):
    """Something the user can mend. The message names the cause and, if there is one, the row."""


class Severity(IntEnum):
    NOTE = 0
    CAUTION = 1
    SERIOUS = 2


@dataclass(frozen=True)
class Finding:
    """A fact about the data or a fit, in plain text that may hold users' own words."""

    code: str
    message: str
    severity: Severity = Severity.NOTE


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: -finding.severity))


def listing(items: Sequence[object], most: int = 8, last: str = "and") -> str:
    """Join items as a sentence does: "3, 5 and 8", or "1, 2 and 40 more"."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
