"""Unknown samples as people type them: one on each line, with or without a name."""

import re

import pandas as pd

from ..notices import InputError
from .read import read_values

MOST_READINGS = 5000
_NUMBER = r"[-+−]?[\d.][\d.,]*(?:[eE][-+−]?\d+)?%?"
_NAME = re.compile(
    rf"""(?P<marked>[^\t:]*?)\s*:
      | (?!{_NUMBER}[\s;]|{_NUMBER}$|[<>])
        (?P<bare>[^\t]+?(?=\t)|.+?(?=[\s,;]+{_NUMBER}(?:[\s;]|$)))""",
    re.VERBOSE,
)
_COMMA_SEPARATED = re.compile(r"(?:[^\W\d][^,\t;:]*|-?\d*\.\d+)(?:,-?\d*\.\d+)+")
"""A row of CSV. The points show that its commas are not decimal marks."""
_NUMBERED = re.compile(r"(?i:sample|unknown|unk|patient|tube|well|subject)\s+\d+(?=[\s,;]+\S)")


def read_samples(text: str) -> "pd.Series[float]":
    """Readings indexed by their sample's name. The readings on one line are replicates, except
    that a lone line with no name and no tabs is a list of samples."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > MOST_READINGS or len(text) > 40 * MOST_READINGS:
        raise InputError(f"Give at most {MOST_READINGS:,} readings at a time.")
    names: list[str] = []
    readings: list[float] = []
    for number, line in enumerate(lines, 1):
        name, rest = _named(line)
        values = read_values(rest)
        if values.dtype.kind != "f" or values.empty:
            raise InputError(
                f"Line {number} has no reading. Write a name and its readings: A 0.48 0.51"
            )
        is_list = len(lines) == 1 and not name and "\t" not in line
        names += [name or f"#{place + 1 if is_list else number}" for place in range(len(values))]
        readings += values.tolist()
    return pd.Series(readings, pd.Index(names, dtype=object), float)


def _named(line: str) -> tuple[str, str]:
    if _COMMA_SEPARATED.fullmatch(line[:500]):
        line = line.replace(",", ", ")
    match = (":" not in line and _NUMBERED.match(line)) or _NAME.match(line[:500])
    if not match:
        return "", line
    return match[0].strip(" :,;"), line[match.end() :].lstrip(" \t,;")
