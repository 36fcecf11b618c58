"""Sources, encodings, workbooks, files that are not tables, and limits."""

import gzip
import io
import zipfile
from datetime import datetime, timedelta
from itertools import zip_longest

import openpyxl
import pandas as pd
import pytest
import xlwt

from core.data.read import read_table, read_text, sheet_names
from core.notices import InputError

TEXT = "t,T (°C)\n1,20.5\n2,21.5\n"
ROWS = [
    ["Cooling"],
    [],
    ["day", "mass"],
    [datetime(2026, 3, 4), 1.234],
    [datetime(2026, 3, 5), "2,5"],
]


def workbook(sheets, form="xlsx"):
    file = io.BytesIO()
    if form == "ods":
        with pd.ExcelWriter(file, engine="odf") as writer:
            for name, rows in sheets.items():
                frame = pd.DataFrame(zip_longest(*rows)).T
                frame.to_excel(writer, sheet_name=name, header=False, index=False)
    elif form == "xls":
        book, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="YYYY-MM-DD")
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for r, row in enumerate(rows):
                for c, cell in enumerate(row):
                    sheet.write(r, c, cell, *[dated] * isinstance(cell, datetime))
        book.save(file)
    else:
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(file)
    return file.getvalue()


def archive(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name, data in members.items():
            target.writestr(name, data)
    return file.getvalue()


def test_paths_bytes_and_open_files_read_alike(tmp_path):
    path = tmp_path / "cooling.csv"
    path.write_bytes(data := TEXT.encode())
    for source in (path, str(path), data, io.BytesIO(data), io.StringIO("\ufeff" + TEXT)):
        assert read_table(source).to_dict("list") == {"t": [1, 2], "T (°C)": [20.5, 21.5]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_the_usual_encodings_need_no_keyword(encoding):
    assert list(read_table(TEXT.encode(encoding))) == ["t", "T (°C)"]


def test_other_encodings_are_chosen_by_name():
    assert list(read_table("t,Масса\n1,2".encode("cp1251"), encoding="cp1251")) == ["t", "Масса"]


@pytest.mark.parametrize("form", ["xlsx", "xls", "ods"])
def test_a_workbook_gives_its_first_table_and_names_its_other_sheets(form):
    sheets = {"Cover": [["Version", 2]], "Data": ROWS, "More": [["a", "b"], [7, 8]]}
    data = workbook(sheets, form)
    table = read_table(data)
    assert table.to_dict("index") == {
        4: {"day": datetime(2026, 3, 4), "mass": 1.234},
        5: {"day": datetime(2026, 3, 5), "mass": 2.5},
    }
    assert "“Cover” and “More”" in table.attrs["findings"][0].message
    assert sheet_names(data) == list(sheets)
    assert read_table(data, sheet="More")["b"].item() == read_table(data, sheet=2)["b"].item() == 8


def test_a_sheet_keeps_its_row_numbers_durations_and_error_cells():
    rows = [[], [None, "t", "y"], [None, timedelta(hours=30), 1], [None, timedelta(0), "#DIV/0!"]]
    table = read_table(workbook({"Data": rows}))
    assert table["t"].to_dict() == {3: timedelta(hours=30), 4: timedelta(0)}
    assert "row 4 (“#DIV/0!”)" in table.attrs["findings"][0].message


def test_a_workbooks_own_numbers_ignore_the_decimal_keyword():
    data = workbook({"Data": [["x", "y"], [1.234, "1,234"], [2.345, "1.234,5"]]})
    assert read_table(data, decimal=",").to_numpy().tolist() == [[1.234, 1.234], [2.345, 1234.5]]


def test_text_has_no_sheets():
    assert sheet_names(TEXT.encode()) == []


@pytest.mark.parametrize(
    ("source", "keywords", "message"),
    [
        (b"%PDF-1.4\n1 0 obj\n<< /Length 5 >>\nendobj\n", {}, "a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40), {}, "an image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(40), {"encoding": "latin-1"}, "an image"),
        (gzip.compress(str(list(range(200))).encode(), mtime=0), {}, "a compressed file"),
        (archive({"word/document.xml": ""}), {}, "a Word document"),
        (workbook({"Data": ROWS})[:900], {}, "damaged workbook"),
        (workbook({"Data": ROWS}, "xls")[:900], {}, "damaged workbook"),
        (workbook({"Data": ROWS}), {"sheet": "Other"}, "no sheet “Other”, only “Data”"),
        (workbook({"Data": []}), {}, "No rows of numbers"),
        (TEXT.encode("cp1252"), {"encoding": "utf-8"}, "not utf-8 text"),
        (TEXT.encode(), {"encoding": "runes"}, "no encoding named"),
        (TEXT.encode(), {"decimal": "comma"}, "decimal must be"),
        ("no such file.csv", {}, "could not be read"),
        (12, {}, "Give a path"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_called_by_its_name(source, keywords, message):
    with pytest.raises(InputError, match=message):
        read_table(source, **keywords)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (path := tmp_path / "big.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match="200 MB"):
        read_table(path)


@pytest.mark.parametrize(
    ("parts", "limit"),
    [
        ([("1,2\n", 5_100_000)], "5,000,000 rows"),
        ([("1," * 2_001 + "\n", 3)], "2,000 columns"),
        ([("1 " * 2_001 + "\n", 3)], "2,000 columns"),
        ([("1,2\n", 100_000), ("1," * 1_900, 1)], "cells"),
    ],
    ids=["rows", "columns", "aligned columns", "cells"],
)
def test_text_past_a_limit_is_refused(parts, limit):
    with pytest.raises(InputError, match=limit):
        read_text("".join(line * count for line, count in parts))


def test_a_far_off_cell_is_refused_but_a_far_off_format_is_not():
    book = openpyxl.load_workbook(io.BytesIO(workbook({"Data": ROWS})))
    book.active["BZ1000000"].number_format = "0.0"
    book.save(file := io.BytesIO())
    assert len(read_table(file.getvalue())) == 2
    book.active["BZ1000000"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="stray cell"):
        read_table(file.getvalue())


def test_repeated_ods_rows_count_against_the_limit():
    source = zipfile.ZipFile(io.BytesIO(workbook({"Data": [[1] * 90]}, "ods")))
    members = {name: source.read(name) for name in source.namelist()}
    repeated = b'<table:table-row table:number-rows-repeated="1000000">'
    members["content.xml"] = members["content.xml"].replace(b"<table:table-row>", repeated)
    with pytest.raises(InputError, match="10,000,000 cells"):
        read_table(archive(members))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("core.data.workbook.MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(InputError, match="Unpacked"):
        read_table(archive({"xl/workbook.xml": bytes(1_000_001)}))
