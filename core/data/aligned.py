"""Text whose cells are separated by spaces, as consoles print it and PDFs give it up."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import multimode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .grid import Cells, Grid, rewritten
from .limits import check_shape
from .textbook import SPACED_VALUE

# A comment mark stays with the word after it, and a unit in brackets with the word before it.
WORD = r'(?:^[#%] +)?(?:"[^"]*"|[^ ]+)(?: \([^)\d][^)]*\)| \[[^\]]*\]| %)?'
# Where gaps of two spaces or more separate the cells, one space joins the words of a label.
PHRASE = r"\pL[^ ]*(?: [\pL(\[][^ ]*)+"
# Lines are split about this many characters at a time, to keep the working copies small.
BATCH = 2_000_000

Span = tuple[int, int]


def aligned_grid(text: str, line_count: int, sample: list[str]) -> Grid:
    # A no-break space is a gap like any other, unless it marks thousands.
    text, *sample = (re.sub(r"\xa0(?!(?<=\d.)\d{3}(?!\d))", " ", part) for part in (text, *sample))
    padded = 2 * sum("  " in line.strip() for line in sample) > len(sample)
    cell = rf"(?:{SPACED_VALUE}|{PHRASE})" if padded else SPACED_VALUE
    pattern = rf"{cell}(?: +|$)|{WORD} *"

    sample_cells = split([line.expandtabs() for line in sample], pattern).to_pylist()
    width = max(multimode(map(len, sample_cells)))
    check_shape(line_count, width)
    spans = column_spans([cells for cells in sample_cells if len(cells) == width])

    def rows_of(lines: list[str]) -> Cells:
        rows = split(lines, pattern)
        odd = pc.list_value_length(rows).to_numpy() != width
        mended = [
            placed(lines[at], rows[at].as_py(), width, spans if padded else [])
            for at in np.flatnonzero(odd).tolist()
        ]
        order = np.where(odd, len(rows) + odd.cumsum() - 1, np.arange(len(rows)))
        return pa.concat_arrays([rows, pa.array(mended, rows.type)]).take(order)

    rows = pa.concat_arrays(list(map(rows_of, batches(text))))
    grid = Grid.of(rows)
    columns = [rewritten(c, ('^"(.*)"$', r"\1")) if '"' in text else c for c in grid.columns]
    return Grid(columns, grid.rows, " ", grid.rows[pc.list_value_length(rows).to_numpy() > width])


def batches(text: str) -> Iterator[list[str]]:
    start = 0
    while start < len(text):
        stop = text.find("\n", start + BATCH) + 1 or len(text)
        yield text[start:stop].removesuffix("\n").expandtabs().split("\n")
        start = stop


def split(lines: list[str], pattern: str) -> Cells:
    """Each line as a list of cells, which keep their spaces and so their positions."""
    marked = rewritten(pa.array(lines, pa.string()), (pattern, "\\0\t"))
    return pc.split_pattern(pc.utf8_rtrim(marked, "\t"), "\t")


def column_spans(rows: list[list[str]]) -> list[Span]:
    """The characters that each column covers, or nothing if the columns do not line up."""
    spans = []
    lefts = np.zeros(len(rows), int)
    for cells in zip(*rows, strict=True):
        starts = lefts + [len(cell) - len(cell.lstrip()) for cell in cells]
        stops = lefts + [len(cell.rstrip()) for cell in cells]
        spans.append((int(starts.min()), int(stops.max())))
        lefts += [len(cell) for cell in cells]
    return spans if all(left[1] <= right[0] for left, right in pairwise(spans)) else []


def placed(line: str, cells: list[str], width: int, spans: list[Span]) -> list[str]:
    """Cells for a line that has too few or too many: a header, or a row with a gap in it."""
    words = list(re.finditer(WORD, line))
    if len(words) == width - 1 > 1 and all(word[0].startswith('"') for word in words):
        return ["", *cells]  # R gives its row labels no name
    attempts = [re.split(r"  +", line.strip())]
    if not spans or not re.search(r"(?:^| )[-−+]?\d", line):
        attempts += [[word[0] for word in words], re.split(r"  +", line), line.split(" ")]
    for attempt in attempts:
        if len(attempt) == width:
            return attempt
    if not spans and len(cells) > width and not re.search(r"\d", line):
        return [line]  # names of several words, with no telling where each ends
    if not spans or (len(cells) == 1 and line[:1].isalpha()):  # the latter is a title or a note
        return cells
    columns: list[list[str]] = [[] for _ in spans]
    starts, stops = np.array(spans).T
    for word in words:
        overlap = np.minimum(stops, word.end()) - np.maximum(starts, word.start())
        columns[int(overlap.argmax())].append(word[0])
    return [" ".join(column) for column in columns]
