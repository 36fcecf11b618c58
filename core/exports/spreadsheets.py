"""Tables as CSV and as a workbook. Text stays text: a spreadsheet runs none of it as a formula."""

import io
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from ..data.spelling import spelled
from ..notices import InputError

_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")
_MOST_SHEET_ROWS = 1_000_000


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    flat = table.reset_index(drop=table.index.names == [None], allow_duplicates=True)
    return flat.apply(lambda values: values.map(spelled) if values.dtype.kind == "m" else values)


def _inert(cell: Any) -> Any:
    """CSV cannot mark a cell as text, so an apostrophe goes before any would-be formula."""
    return (
        f"'{cell}"
        if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_SIGNS)
        else cell
    )


def csv_bytes(table: pd.DataFrame) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    flat = _flat(table).apply(
        lambda values: values.map(_inert) if values.dtype.kind == "O" else values
    )
    return flat.rename(columns=_inert).to_csv(index=False).encode("utf-8-sig")


def workbook_bytes(tables: Mapping[str, Callable[[], pd.DataFrame]]) -> bytes:
    """A sheet for each table. One too long for a sheet goes on over several."""
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter") as book:
        for name, make in tables.items():
            with suppress(InputError):  # a table that these data do not have
                table = _flat(make())
                for part, first in enumerate(range(0, len(table), _MOST_SHEET_ROWS)):
                    sheet = book.book.add_worksheet(f"{name} {part + 1}" if part else name)
                    sheet.add_write_handler(str, _write_text)
                    sheet.set_column(0, table.shape[1], 18)
                    table[first : first + _MOST_SHEET_ROWS].to_excel(
                        book, sheet_name=sheet.name, index=False, freeze_panes=(1, 0)
                    )
    return file.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    """Left to itself, XlsxWriter makes formulas and links of text that looks like them."""
    return sheet.write_string(row, column, text, *style) if text else 0
