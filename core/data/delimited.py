"""Text to a grid: separated by commas, tabs, semicolons or bars, or aligned with spaces."""

import csv
import re
from statistics import multimode
from typing import Any

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..notices import InputError
from .aligned import aligned_grid
from .dates import MONTH_NUMBERS
from .grid import Grid, matches, trimmed
from .limits import MAX_COLUMNS, check_shape
from .textbook import textbook_grid

# Lines are sampled from a few places, in case a long preamble fills the start.
SAMPLE_LENGTH, SAMPLE_PLACES, SAMPLE_LINES = 16_000, 3, 40
# A sampled line is cut to this length, which still shows whether it has too many columns.
LONGEST_LINE = 50 * MAX_COLUMNS
SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
# A comment, or a line such as "Operator: Ann", which need not follow the table's dialect.
REMARK = re.compile(r"\s*(?:#\s|//|[^\d,;\t|]*[^\W\d][.)\]]? ?[:=])")
# Quoted text, "March 1, 2026" and a date with its time keep their commas and gaps.
WHOLE_CELL = re.compile(
    rf'"[^"]*"|\b(?i:{"|".join(MONTH_NUMBERS)})\.? \d\d?, \d{{4}}|(?<=\d) +\d\d?:\d\d[:\d]*'
)
# Between numbers that something else separates, a comma is a decimal or thousands mark.
SEPARATED_OTHERWISE = re.compile(
    r"""
    \d\ ?[;\t|] | [^,][;\t|]\ ?[-−]?\d        # a stronger delimiter beside a number,
    | ^(?!.*(?:\D,|,\D|,$))                   # or commas only between digits, and
      (?: .*\S\ \ +\S                         # a wide gap
        | [-−+\d.,eE\ ]*\d\ [-−+\d.,eE]+$ )   # or nothing but numbers and spaces
    """,
    re.VERBOSE,
)


def text_grid(text: str) -> Grid:
    if not text.isascii():  # a clipboard can hold half of a surrogate pair
        text = text.lstrip("\ufeff").encode(errors="replace").decode()
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    line_count = text.count("\n") + (not text.endswith("\n"))
    check_shape(line_count, 1)
    if grid := textbook_grid(text):
        return grid
    sample = sample_lines(text)
    if not sample:
        return Grid.of([])
    declared = SEP_LINE.match(text)
    if declared and declared[1].isascii() and declared[1] != '"':
        delimiter, text = declared[1], text[declared.end() - 1 :]
    else:
        delimiter = detected_delimiter(sample)
    if not delimiter:
        return aligned_grid(text, line_count, sample)
    try:
        return delimited_grid(text.encode(), line_count, delimiter, sample)
    except (csv.Error, pa.ArrowInvalid) as error:
        raise InputError(
            "The text could not be split into cells. Look for a quotation mark that is not closed."
        ) from error


def sample_lines(text: str) -> list[str]:
    """Some lines that are likely to be rows of data."""
    if len(text) <= SAMPLE_LENGTH * SAMPLE_PLACES:
        lines = text.split("\n")
    else:
        lines = []
        for place in range(SAMPLE_PLACES):
            start = text.rfind("\n", 0, place * len(text) // SAMPLE_PLACES) + 1
            stop = text.find("\n", start + SAMPLE_LENGTH // SAMPLE_PLACES)
            lines += text[start : stop if stop > 0 else None].split("\n")
    lines = lines[:: len(lines) // (4 * SAMPLE_LINES) + 1]
    lines = [line[:LONGEST_LINE] for line in lines if re.search(r"\d", line)]
    lines = [line for line in lines if not REMARK.match(line)] or lines
    return lines[:: len(lines) // SAMPLE_LINES + 1]


def detected_delimiter(sample: list[str]) -> str:
    lines = [
        WHOLE_CELL.sub("0", line[:SAMPLE_LENGTH])[: SAMPLE_LENGTH // SAMPLE_LINES]
        for line in sample
    ]
    has_marks = 2 * sum(bool(SEPARATED_OTHERWISE.search(line)) for line in lines) > len(lines)
    # Only the lines' shape is shown, so that 1,5 cannot pass for one cell, nor a date for two.
    shapes = [re.sub(r"[^;\t|]+" if has_marks else r"[^,;\t|]+", "0", line) for line in lines]
    offered = [mark for mark in ",;\t|" if 2 * sum(mark in line for line in shapes) >= len(shapes)]
    dialect = clevercsv.Detector().detect("\n".join(shapes), delimiters=offered)
    return (dialect.delimiter or "") if dialect else ""


def delimited_grid(data: bytes, line_count: int, delimiter: str, sample: list[str]) -> Grid:
    """Arrow reads the rows of the usual width. The few others are put back in their places."""
    width = max(multimode(len(row) for row in csv.reader(sample, delimiter=delimiter)))
    mark = delimiter.encode()
    if any(f'{delimiter} "' in line for line in sample) or mark + b' "' in data[:SAMPLE_LENGTH]:
        data = data.replace(mark + b' "', mark + b'"')
    check_shape(line_count, width)
    odd_lines: dict[int, str] = {}
    widths: dict[int, int] = {}

    def put_by(row: Any) -> str:
        widths[row.number] = row.actual_columns
        odd_lines[row.number - 1] = row.text
        return "skip"

    names = [str(place) for place in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=put_by,
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False, column_types=dict.fromkeys(names, pa.string())
        ),
    )
    height = len(table) + len(odd_lines)
    widest = max([width, *widths.values()])
    check_shape(height, widest)
    columns = [trimmed(c.chunk(0) if c.num_chunks == 1 else c.combine_chunks()) for c in table]
    if odd_lines:
        odd = Grid.of(list(csv.reader(odd_lines.values(), delimiter=delimiter)))
        is_odd = np.zeros(height, bool)
        is_odd[list(odd_lines)] = True
        order = np.where(is_odd, len(table) + is_odd.cumsum(), (~is_odd).cumsum()) - 1
        columns += [pa.repeat("", len(table))] * (widest - width)
        others = [*odd.columns, *[pa.repeat("", len(odd_lines))] * (widest - len(odd.columns))]
        columns = [pa.concat_arrays(pair).take(order) for pair in zip(columns, others, strict=True)]
    long_rows = [number for number, count in widths.items() if count > width and delimiter == ","]
    grid = Grid(columns, np.arange(1, height + 1), delimiter, long_rows)
    if height < line_count:
        check_quotes(grid, width)
    return grid


def check_quotes(grid: Grid, width: int) -> None:
    """A cell may hold line breaks, but one that holds whole rows began with a stray quote."""
    mark = re.escape(grid.delimiter)
    for column in grid.columns:
        swallowed = matches(column, rf"(?s:.*\n(?:.*{mark} ?)?-?\d.*)")
        swallowed &= pc.count_substring(column, grid.delimiter).to_numpy() >= width - 1
        if swallowed.any():
            raise InputError(
                f"A quotation mark in row {grid.rows[swallowed.argmax()]} is not closed, "
                "and hides the rows after it. Remove it or close it."
            )
