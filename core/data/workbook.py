"""Sheets of xlsx, xls and ods workbooks, as grids."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from python_calamine import (
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ..notices import InputError
from .grid import Grid
from .limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, check_shape, check_size
from .spelling import has_point, spelled

ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Only cells with content count: programs format empty ones out to the edge of the sheet.
XLSX_CELL = re.compile(rb'[<:]c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')
ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)((?: [^>]*)?)>")
ODS_REPEAT = re.compile(rb'-repeated="(\d+)"')
# XML is searched in pieces of this many bytes, so that the matches take little memory.
PIECE = 4_000_000


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, COMPOUND_FILE))


@contextmanager
def explained_failures() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError as error:
        raise InputError("This workbook has a password. Save a copy without one.") from error
    except BaseException as error:  # a panic in calamine is not an Exception
        raise InputError(
            "This is a damaged workbook, or another kind of Office file. "
            "Open it in a spreadsheet program and save it again as xlsx or CSV."
        ) from error


class Workbook:
    def __init__(self, data: bytes) -> None:
        with explained_failures():
            if data.startswith(ZIP):
                check_archive(zipfile.ZipFile(io.BytesIO(data)))
            self.book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in self.book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.names = [sheet.name for sheet in sheets]

    def grid(self, name: str) -> tuple[Grid, bool]:
        """The sheet's cells, and whether we spelled any number in them with a point."""
        with explained_failures():
            sheet = self.book.get_sheet_by_name(name, load_merged_cells=False)
            check_extent(sheet.height, sheet.width)
            rows = sheet.to_python(preserve_errors=True)
        own_points = any(map(has_point, chain.from_iterable(rows)))
        text = [[c.value if type(c) is CellError else spelled(c) for c in row] for row in rows]
        return Grid.of(text, first_row=sheet.start[0] + 1 if sheet.start else 1), own_points


def check_archive(archive: zipfile.ZipFile) -> None:
    """Measure the sheets first, since calamine allocates each one as a full rectangle."""
    unpacked = sum(member.file_size for member in archive.infolist())
    check_size(unpacked, MAX_UNPACKED_BYTES, "Unpacked, the workbook")
    names = archive.namelist()
    if "content.xml" in names:
        check_ods(archive.read("content.xml"))
    elif "xl/workbook.xml" in names:
        for name in names:
            if name.startswith("xl/worksheets/"):
                check_xlsx(archive.read(name))
    else:
        kinds = {"word/document.xml": "a Word document", "xl/workbook.bin": "an xlsb workbook"}
        kind = next((kind for name, kind in kinds.items() if name in names), "a zip archive")
        raise InputError(f"This is {kind}. Paste its table, or save that as xlsx or CSV.")


def check_xlsx(xml: bytes) -> None:
    height = width = 0
    for start in range(0, len(xml), PIECE):
        if cells := XLSX_CELL.findall(xml, start, xml.find(b">", start + PIECE) + 1 or len(xml)):
            height = max(height, max(int(row) for _, row in cells))
            width = max(width, *map(column_number, {letters for letters, _ in cells}))
            check_extent(height, width)


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def check_ods(xml: bytes) -> None:
    row = column = width = 0
    for tag in ODS_TAG.finditer(xml):
        kind, attributes = tag.groups()
        count = int(repeat[1]) if (repeat := ODS_REPEAT.search(attributes)) else 1
        if kind == b"-cell":
            column += count
            if b"value-type" in attributes:
                width = max(width, column)
                check_extent(row, width)
        elif kind == b"-row":
            row, column = row + count, 0
        else:
            row = width = 0


def check_extent(rows: int, columns: int) -> None:
    advice = "Look for a stray cell far from the data in each sheet, or save the table as CSV."
    check_shape(rows, columns, MAX_SHEET_CELLS, advice)
