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
from .grid import Grid, matches, trimmed
from .limits import check_shape
from .textbook import textbook_grid

# Lines are sampled from a few places, in case a long preamble fills the start.
SAMPLE_LENGTH, SAMPLE_PLACES, SAMPLE_LINES = 16_000, 3, 40
SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
# A comment, or a line such as "Operator: Ann", which need not follow the table's dialect.
REMARK = re.compile(r"\s*(?:#\s|//|[^\d,;\t|]*[^\W\d][.)\]]? ?[:=])")
# Between numbers that something else separates, a comma is a decimal or thousands mark.
SEPARATED_OTHERWISE = re.compile(
    r"\d ?[;\t|]|[^,][;\t|] ?[-−]?\d"
    r"|^(?!.*(?:\D,|,\D|,$))(?=.*\d,\d)(?:.*\S  +\S|[-−+\d.,eE ]*\d [-−+\d.,eE]+$)"
)


def text_grid(text: str) -> Grid:
    text = text.lstrip("\ufeff").encode(errors="replace").decode() if not text.isascii() else text
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    data = text.encode()
    check_shape(int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))), 1)
    if grid := textbook_grid(text):
        return grid
    sample = sample_lines(text)
    if not sample:
        return Grid.of([])
    declared = SEP_LINE.match(text)
    if declared and declared[1].isascii() and declared[1] != '"':
        delimiter, data = declared[1], data[declared.end() - 1 :]
    else:
        delimiter = detected_delimiter(sample)
    if not delimiter:
        return aligned_grid(text, sample)
    try:
        return delimited_grid(data, delimiter, sample)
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
    lines = [line[:SAMPLE_LENGTH] for line in lines if re.search(r"\d", line)]
    lines = [line for line in lines if not REMARK.match(line)] or lines
    return lines[:: len(lines) // SAMPLE_LINES + 1]


def detected_delimiter(sample: list[str]) -> str:
    lines = [re.sub(r'"[^"]*"', "0", line)[: SAMPLE_LENGTH // SAMPLE_LINES] for line in sample]
    has_marks = 2 * sum(bool(SEPARATED_OTHERWISE.search(line)) for line in lines) > len(lines)
    # Only the lines' shape is shown, so that 1,5 cannot pass for one cell, nor a date for two.
    shapes = [re.sub(r"[^;\t|]+" if has_marks else r"[^,;\t|]+", "0", line) for line in lines]
    offered = [mark for mark in ",;\t|" if 2 * sum(mark in line for line in shapes) >= len(shapes)]
    dialect = clevercsv.Detector().detect("\n".join(shapes), delimiters=offered)
    return (dialect.delimiter or "") if dialect else ""


def delimited_grid(data: bytes, delimiter: str, sample: list[str]) -> Grid:
    """Arrow reads the rows of the usual width. The few others are put back in their places."""
    width = max(multimode(len(row) for row in csv.reader(sample, delimiter=delimiter)))
    mark = delimiter.encode()
    if any(f'{delimiter} "' in line for line in sample) or mark + b' "' in data[:SAMPLE_LENGTH]:
        data = data.replace(mark + b' "', mark + b'"')
    line_count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
    check_shape(line_count, width)
    odd_lines: dict[int, str] = {}
    widest = width

    def put_by(row: Any) -> str:
        nonlocal widest
        widest = max(widest, row.actual_columns)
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
    grid = Grid(columns, np.arange(1, height + 1), delimiter)
    if height < line_count + (not data.endswith(b"\n")):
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
