"""How large a table may be. Each limit is checked before the memory for it is taken."""

from ..notices import InputError

MEGABYTE = 1_000_000
MAX_BYTES = 200 * MEGABYTE
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
# Short rows are padded to the longest, so a small file can span a huge grid.
MAX_CELLS = 30_000_000
# A workbook's cell passes through a Python object, and costs several times a cell of text.
MAX_SHEET_CELLS = 10_000_000
# Room for a full Excel sheet of four or five columns.
MAX_UNPACKED_BYTES = 250 * MEGABYTE
# Titles, a header and notes do not count against the rows of data.
SPARE_ROWS = 1_000


def check_size(size: int, most: int = MAX_BYTES, what: str = "The data") -> None:
    if size > most:
        raise InputError(
            f"{what} is larger than the limit of {most // MEGABYTE} MB. "
            "Keep only the rows and columns that you need."
        )


def check_shape(rows: int, columns: int, cells: int = MAX_CELLS, advice: str = "") -> None:
    for exceeded, limit in (
        (rows > MAX_ROWS + SPARE_ROWS, f"{MAX_ROWS:,} rows"),
        (columns > MAX_COLUMNS, f"{MAX_COLUMNS:,} columns"),
        (rows * columns > cells, f"{cells:,} cells"),
    ):
        if exceeded:
            raise InputError(
                f"The table is larger than the limit of {limit}. "
                + (advice or "Keep only the rows and columns that you need.")
            )
