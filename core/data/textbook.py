"""Data as textbooks print it, in pairs or as two lists, and values typed on one line."""

import re

import pyarrow as pa

from ..notices import InputError
from .dates import DATES, DURATIONS, any_of
from .grid import Grid, rewritten

# Nobody types more than this, and longer text is spared the patterns' backtracking.
TYPED_LENGTH = 200_000
PAIR = re.compile(r"[(\[]([^()\[\]\n]*\d[^()\[\]\n]*)[)\]]")
BETWEEN_PAIRS = re.compile(r"(?:[^\d\n]*[:=\n])?(?:[\s,;.{}\[\]]|and)*")
LIST = re.compile(
    r"(?:(?P<label>[^\W\d].{0,60}?)(?: *(?P<colon>[:=]) *|[,; ] *))??(?:c?\(|[\[{])?"
    r"(?P<values>[-+−.]*\d(?:[-+−\d.,;% ]|(?<=\d)[eE])*)[\]})]?;?"
)
SECOND_LIST = re.compile(r"(?<=[\d\])}])(?:[;,]| and|) +(?=[^\W\d]\w* ?[:=])")
# Two values on a line are a row of a table.
SHORTEST_LIST = 3
SPACED_VALUE = any_of(*DATES, *DURATIONS)


def textbook_grid(text: str) -> Grid | None:
    if len(text) > TYPED_LENGTH:
        return None
    return pairs(text) or two_lists(text)


def pairs(text: str) -> Grid | None:
    """(1, 3.8), (3, 6.2) as a row for each pair."""
    if not BETWEEN_PAIRS.fullmatch(PAIR.sub("", text)):
        return None
    rows = [re.split(separator(inside), inside.strip()) for inside in PAIR.findall(text)]
    if not any(len(row) == 2 for row in rows):
        return None
    for number, row in enumerate(rows, 1):
        if len(row) != 2:
            raise InputError(f"Pair {number} does not hold two values. Write it as (1, 3.8).")
    return Grid.of(rows)


def two_lists(text: str) -> Grid | None:
    """Two lines such as "x = 1, 2, 3" as two rows, which the layout then turns upright."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) == 1:
        lines = SECOND_LIST.split(lines[0])
    rows, lists = [], []
    for line in lines:
        match = LIST.fullmatch(line)
        listed = match["values"].strip(" ,;.") if match else ""
        values = re.split(separator(listed), listed)
        if match and len(values) >= SHORTEST_LIST:
            rows.append([match["label"] or "", *values])
            lists.append((match, len(values)))
        else:
            rows.append([line])
    if len(lists) != 2 or bool(lists[0][0]["label"]) != bool(lists[1][0]["label"]):
        return None
    lengths = [length for _, length in lists]
    # Any other line must be a title, and could not be a header or one more row.
    longest = max((len(re.split("[,;\t ]+", row[0])) for row in rows if len(row) == 1), default=0)
    first = lists[0][0]
    if longest and not first["colon"] and (not first["label"] or longest > lengths[0]):
        return None
    if not first["colon"] and re.search(r"[;,]\S", first[0]) and ", " not in first[0]:
        return None  # ordinary delimited rows, which may have gaps
    if lengths[0] != lengths[1]:
        raise InputError(
            f"The first list has {lengths[0]} values and the second has {lengths[1]}. "
            "Give each x a y, with a comma and a space between values."
        )
    return Grid.of(rows)


def separator(listed: str) -> str:
    """A bare comma separates only where nothing else does; elsewhere it is part of a number."""
    return next((mark for mark in (";", ", +", r"(?<=\d) +") if re.search(mark, listed)), ",")


def typed_pieces(text: str) -> list[str]:
    """Split typed values, keeping the spaces and commas that belong to a date or a number."""
    piece = rf"{SPACED_VALUE},?(?:[ \t\r\n;]|$)|[^ \t\r\n;]+(?: ?[x×*] ?10[^ \t\r\n;]+| %)?"
    marked = rewritten(pa.array([text]), (piece, "\\0\n"))[0].as_py()
    pieces = (piece.strip(" \t\r;").removesuffix(",") for piece in marked.split("\n"))
    return [piece for piece in pieces if piece]
