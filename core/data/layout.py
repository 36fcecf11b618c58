"""Finding the table among titles, metadata, units, notes and totals."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from typing import Self

import numpy as np
import pyarrow as pa

from ..notices import Finding, InputError, Severity, counted
from .columns import MISSING, NEAR_NUMBER, row_listing
from .dates import DATES, DURATIONS, any_of, folded
from .grid import Cells, Grid, Mask, Positions, filled, matches, selected
from .header import column_names, heading_rows
from .numbers import undressed

# The table's edges are looked for within this many rows of the top and of the bottom.
EDGE_ROWS = 500
# A row with a lone value is more often metadata than data, and counts for this much of one.
LONE_VALUE = 0.05
# A column less full than this may be a calculation beside the table, and does not shape it.
MAIN_COLUMN = 0.4
RULE = r"[-=_:+|─━═┼ ]*|(?:```|~~~).*"
# A spreadsheet's errors, such as #N/A and #DIV/0!, also begin with a hash.
COMMENT = r"#[^A-Z].*|#[A-Z][a-z].*|#{2,}|//.*|% .*"
KEY = r".*[:=]"
SUMMARY = (
    r"(?i:(?:(?:grand |sub)?totals?|sum|mean|average|avg|median|min|max|minimum|maximum|count|n"
    r"|s\.?d|sem|std|st\.? ?dev|standard deviation|summe|gesamt|mittelwert|somme|moyenne|totale"
    rf"|totaal|suma|promedio|slope|intercept|source|notes?)(?:[ .:(].*)?|Σ|{KEY})"
)


class NoTable(InputError):
    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "No rows of numbers were found. Put the values in columns, with their names above."
        )


@dataclass(frozen=True)
class Table:
    names: list[str]
    body: Grid
    findings: list[Finding]


@dataclass(frozen=True)
class Survey:
    """What the rows near a grid's edges hold. Text, values and words are rows by columns."""

    positions: Positions
    text: np.ndarray
    values: Mask
    words: Mask
    # By row: comments, and metadata such as "Operator:" beside its value.
    comments: Mask
    keyed: Mask

    @classmethod
    def of(cls, grid: Grid) -> Self:
        positions, cells = edges(grid)

        def shaped(flat: np.ndarray) -> np.ndarray:
            return flat.reshape(len(grid.columns), -1).T

        values = matches(cells, NEAR_NUMBER)
        words = ~values & ~matches(cells, MISSING)
        with_unit = np.zeros_like(words)
        numerals, units = undressed(selected(cells, words))
        with_unit[words] = filled(units)
        is_time = matches(folded(selected(cells, words)), any_of(*DATES, *DURATIONS))
        values[words] = is_time | (filled(numerals) & ~filled(units))
        values, words, with_unit = shaped(values), shaped(words & ~values), shaped(with_unit)
        # "10 mM" is a value among its like, and a name above plain numbers.
        values = values | (with_unit & (with_unit.sum(0) > values.sum(0)))

        text = shaped(cells.to_numpy(zero_copy_only=False))
        leading = pa.array(text[np.arange(len(text)), (text != "").argmax(1)], pa.string())
        comments, tagged = matches(leading, COMMENT), matches(leading, r"#\S+")
        has_values = values[:, 1:].sum(1) > 0
        if 2 * tagged[has_values].sum() > has_values.sum():  # labels such as #1, #2
            comments &= ~tagged
        words = (words & ~values) | (values & comments[:, None])
        keyed = matches(leading, KEY) & ((text != "").sum(1) > shaped(matches(cells, KEY)).sum(1))
        return cls(positions, text, values & ~words, words, comments, keyed)

    def value_shares(self) -> np.ndarray:
        """How full of values each column is, next to the fullest; 0 for a column of words.

        Only the weightiest run of rows with values is counted.
        """
        counts = self.values.sum(1)
        weights = np.where(counts > 1, counts, LONE_VALUE * counts)
        runs = np.cumsum(counts == 0)
        weights[runs != np.bincount(runs, weights).argmax()] = 0
        values = weights @ self.values
        values[values < weights @ self.words] = 0
        return values / (values.max() or 1)


def find_table(grid: Grid) -> Table:
    grid = without_blanks(grid)
    survey = Survey.of(grid)
    shares = survey.value_shares()
    numeric = shares >= MAIN_COLUMN
    if not numeric.any():
        raise NoTable
    values, words = survey.values[:, numeric].sum(1), survey.words[:, numeric].sum(1)
    enough = min(2, numeric.sum())
    solid = (values >= enough) & (words == 0)
    if not solid.any():
        solid = values > 0
    heading = (values == 0) & (words >= max(enough, numeric.sum() / 2)) & ~survey.keyed
    # Solid rows are surely data, and headings surely are not. The rest go with their neighbours.
    start, stop = main_section(grid, survey, solid, heading)
    first = first_row(survey, numeric, solid, heading, start)
    last = last_row(survey, survey.values[:, shares > 0].sum(1) > 0, first, stop)

    top = start - 1 if start and heading[start] else start
    above = [row for row in range(top, first) if not survey.keyed[row]]
    header = heading_rows(survey.text, grid.rows[survey.positions], above, numeric)
    keep = np.zeros(len(grid.rows), bool)
    keep[survey.positions[first] : survey.positions[last] + 1] = True
    keep[survey.positions[survey.comments]] = False
    if header:
        keep[survey.positions[(survey.text == survey.text[header[0]]).all(1)]] = False
    aside = ~keep
    aside[survey.positions[header]] = False
    findings = []
    if aside.any():
        # Rows that look like data deserve a second look; a title does not.
        doubtful = (solid & aside[survey.positions]).any()
        findings.append(
            Finding(
                "set_aside",
                f"Set aside as not part of the table: {named_rows(grid, aside)}.",
                Severity.CAUTION if doubtful else Severity.NOTE,
            )
        )
    body = grid.select(keep)
    if not header and (turned := upright(body, survey, slice(first, last + 1), findings)):
        return turned
    return named(body, [list(survey.text[row]) for row in header], findings)


def edges(grid: Grid) -> tuple[Positions, Cells]:
    """The rows near the top and the bottom, and their cells, one column after another."""
    height = len(grid.rows)
    positions = np.r_[: min(height, EDGE_ROWS), max(EDGE_ROWS, height - EDGE_ROWS) : height]
    return positions, pa.concat_arrays([column.take(positions) for column in grid.columns])


def without_blanks(grid: Grid) -> Grid:
    """Drop empty rows and columns, and the rules and fences of Markdown."""
    masks = [filled(column) for column in grid.columns]
    keep = reduce(np.logical_or, masks, np.zeros(len(grid.rows), bool))
    if not keep.any():
        raise NoTable
    positions, cells = edges(grid)
    keep[positions] &= ~matches(cells, RULE).reshape(len(masks), -1).all(0)
    columns = [c for c, mask in zip(grid.columns, masks, strict=True) if (mask & keep).any()]
    if not columns:
        raise NoTable
    return replace(grid, columns=columns).select(keep)


def main_section(grid: Grid, survey: Survey, solid: Mask, heading: Mask) -> tuple[int, int]:
    """Each new heading starts a table. Take the longest."""
    follows = np.r_[False, np.diff(grid.rows[survey.positions]) == 1]
    known = np.cumsum(solid | heading)
    starts = [0]
    header = None
    for row in np.flatnonzero(heading):
        has_data = solid[starts[-1] : row].any()
        repeated = header is not None and (survey.text[row] == survey.text[header]).all()
        # Words straight after a row of data are a spoilt row, or a remark.
        spoilt = follows[row] and solid[row - 1] and known[row - 1] > 1
        continues = (
            (repeated or spoilt or survey.comments[row]) if has_data else row and heading[row - 1]
        )
        if not continues:
            starts.append(int(row))
            header = row
    weights = np.diff(survey.positions, append=len(grid.rows)) * solid
    return max(pairwise([*starts, len(solid)]), key=lambda ends: weights[slice(*ends)].sum())


def first_row(survey: Survey, numeric: Mask, solid: Mask, heading: Mask, start: int) -> int:
    first = start + int(solid[start:].argmax())
    has_value = survey.values[:, numeric].sum(1) > 0
    fill = (survey.text != "").sum(1)
    # A name and then numbers, as in "time, 10, 20", is the header unless one stands above.
    named_numbers = has_value & survey.words[:, numeric.argmax()]
    widest_heading = fill[start:first][heading[start:first]].max(initial=0)
    if first > start and (named_numbers & ~survey.keyed & (fill > widest_heading))[first - 1]:
        return first
    if heading[start]:
        return start + int(has_value[start:].argmax())
    while first > start and has_value[first - 1] and not named_numbers[first - 1]:
        first -= 1
    # A plate's column numbers, with an empty corner above its row letters.
    corner = survey.text[first, 0] == "" and not numeric[0] and survey.words[first + 1 :, 0].all()
    return first + 1 if corner and solid[first + 1 :].any() else first


def last_row(survey: Survey, has_value: Mask, first: int, stop: int) -> int:
    labels = survey.text[np.arange(len(has_value)), survey.words.argmax(1)]
    labels = np.where(survey.words.any(1), labels, "")
    # A label that recurs is a group, even if the group is called "total".
    uses = Counter(labels[first:stop])
    leads = survey.words.argmax(1) <= survey.values.argmax(1)
    summary = matches(pa.array(labels, pa.string()), SUMMARY) & leads
    data = [
        row
        for row in range(first, stop)
        if has_value[row] and not (summary[row] and uses[labels[row]] == 1)
    ]
    # One row has no total: a "Count" below a "Time" is a table on its side.
    return (
        data[-1]
        if len(data) > 1
        else first + int(np.flatnonzero(has_value[first:stop]).max(initial=0))
    )


def upright(body: Grid, survey: Survey, rows: slice, findings: list[Finding]) -> Table | None:
    """Turn a table that lies on its side: two long rows, or a few that each begin with a name."""
    height = len(body.rows)
    left = (survey.text[rows] != "").any(0).argmax()
    has_names = survey.words[rows, left].all() and len(set(survey.text[rows, left])) == height
    if not (1 < height < survey.values[rows].sum(1).max() and (height == 2 or has_names)):
        return None
    lines = [line for line in zip(*map(body.line, range(height)), strict=True) if any(line)]
    header = [[name.rstrip(" :=") for name in lines.pop(0)]] if has_names else []
    message = "The values run along rows, so each row is read as a column and renumbered from 1."
    return named(Grid.of(lines), header, [*findings, Finding("read_as", message)])


def named(body: Grid, header: list[list[str]], findings: list[Finding]) -> Table:
    """Name the columns, and drop those that only the set-aside rows used."""
    masks = [filled(column) for column in body.columns]
    if body.delimiter in (",", " ", "\t"):
        overlong, remarks = overlong_rows(body, masks, header)
        findings = findings + remarks
        body, masks = body.select(~overlong), [selected(mask, ~overlong) for mask in masks]
    used = [
        place for place, mask in enumerate(masks) if mask.any() or (header and header[-1][place])
    ]
    names = column_names([[row[place] for place in used] for row in header], len(used))
    return Table(names, replace(body, columns=[body.columns[place] for place in used]), findings)


def overlong_rows(
    body: Grid, masks: list[Mask], header: list[list[str]]
) -> tuple[Mask, list[Finding]]:
    """Rows with digits past the last column, where a number such as 2,5 was split in two."""
    usual = [place for place, mask in enumerate(masks) if 2 * np.count_nonzero(mask) > len(mask)]
    titled = [place for row in header for place, name in enumerate(row) if name]
    width = max(usual + titled, default=len(masks)) + 1
    overlong = np.zeros(len(body.rows), bool)
    if len(body.long_rows) and width < len(masks):
        overlong = np.isin(body.rows, body.long_rows) & matches(body.columns[width], r"[-\d.]+")
    advice = "If a comma or a space is part of a number, separate cells with tabs or semicolons."
    findings = []
    if overlong.any():
        message = f"Left out for having too many cells: {named_rows(body, overlong)}. {advice}"
        findings.append(Finding("rows_left_out", message, Severity.CAUTION))
    if titled and width > max(titled) + 1:
        message = f"The rows have {counted(width, 'cell')}, more than the header names. {advice}"
        findings.append(Finding("unnamed_columns", message, Severity.CAUTION))
    return overlong, findings


def named_rows(grid: Grid, chosen: Mask) -> str:
    positions = np.flatnonzero(chosen)
    joint = ", " if grid.delimiter == "," else " "
    return row_listing(
        grid.rows[positions], lambda at: joint.join(filter(None, grid.line(positions[at])))
    )
