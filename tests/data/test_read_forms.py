"""Tables written in random combinations of everyday forms read back as they were."""

import csv
import io
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.read import as_cells, read_cells, read_table, read_text, read_values
from core.notices import InputError

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)

NAMES = ["time", "mass (g)", "T (°C)", "a.b", "it's", "**bold**", "CO2", "dose, total", "$x^2$ fit"]
ABOVE = [
    [],
    [["Growth of the culture"], []],
    [["Run 7, repeated on 2026-01-13"]],
    [["# exported by the logger in the lab"], ["# gain = 2.5"]],
    [["Instrument:", "Reader 3000"], ["Samples:", "12"], ["Date:", "2026-01-13"], []],
]
BELOW = [[], [["Total", "99"]], [[], ["Measured at room temperature"]], [[], []]]
DATE_FORMS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%d-%b-%y"]


def number_text(value: Decimal, decimal: str, thousands: str, minus: str) -> str:
    marks = {ord("."): decimal, ord(","): thousands, ord("-"): minus}
    return f"{value:,.2f}".translate(marks)


def written(rows: list[list[str]], form: str) -> str:
    if form == "aligned":
        return "".join("  ".join(cell.rjust(20) for cell in row) + "\n" for row in rows)
    if form == "markdown":
        return "".join(
            f"| {' | '.join(row)} |\n" if len(row) > 1 else "".join(row) + "\n" for row in rows
        )
    file = io.StringIO()
    csv.writer(file, delimiter=form, lineterminator="\n").writerows(rows)
    return file.getvalue()


@seeded
@given(st.data())
def test_a_table_reads_the_same_in_any_combination_of_forms(data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    names = data.draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True))
    height = data.draw(st.integers(4, 8))
    numbers = st.lists(st.decimals(-99999, 99999, places=2), min_size=height, max_size=height)
    columns = [data.draw(numbers) for _ in names]
    marks = pick((".", ""), (",", ""), (".", ","), (",", "."), (",", "\u202f"), (".", "'"))
    minus = pick("-", "−")
    cells = [[number_text(value, *marks, minus) for value in column] for column in columns]
    expected = [[float(value) for value in column] for column in columns]
    if date_form := pick(None, None, None, *DATE_FORMS):
        expected[0] = [datetime(2026, 1, 13) + timedelta(days=20 * row) for row in range(height)]
        cells[0] = [day.strftime(date_form) for day in expected[0]]
    if (missing := pick(None, "", "NA", "n/a", "-")) is not None:
        cells[-1][2], expected[-1][2] = missing, None

    body = [list(row) for row in zip(*cells, strict=True)]
    if pick(False, True):
        body.insert(2, [])
    header = pick([names], [names], [names, ["[s]"] * len(names)], [])
    rows = pick(*ABOVE) + header + body + pick(*BELOW)
    text = written(rows, pick(",", ";", "\t", "aligned", "markdown"))
    text = text.replace("\n", pick("\n", "\r\n", "\r"))
    encodings = ["utf-8", "utf-8-sig", "utf-16"] + ["cp1252"] * (max(text) <= "\xff")
    table = read_table(text.encode(pick(*encodings)))

    assert [[None if pd.isna(v) else v for v in table[name]] for name in table] == expected, text
    assert list(table.index) == [
        number for number, row in enumerate(rows, 1) if row and any(row is line for line in body)
    ]
    if header:
        assert list(table) == [name + " (s)" * (len(header) - 1) for name in names], text


@seeded
@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=20), st.sampled_from(".,"))
def test_floats_are_correctly_rounded(values, mark):
    text = "x\ty\n" + "".join(f"1\t{value:.17e}\n".replace(".", mark) for value in values)
    assert read_text(text)["y"].tolist() == values


@seeded
@given(
    st.lists(
        st.tuples(
            st.floats() | st.sampled_from([1.234, 12.345]),
            st.datetimes(datetime(1000, 1, 1), datetime(2999, 1, 1)),
            st.timedeltas(timedelta(days=-9999), timedelta(days=9999)),
            st.sampled_from(["control", "none", "10 mM salt"]),
        ),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from([None, ".", ","]),
)
def test_cells_read_back_exactly(rows, decimal):
    rows = [*rows, (1.234, datetime(2026, 3, 4), timedelta(0), "treated")]
    table = pd.DataFrame(rows, columns=list("abcd"), index=range(5, 5 + len(rows)))
    back = read_cells(as_cells(table), decimal=decimal)
    assert back.astype(object).equals(table.astype(object))


SCRAPS = [
    *'\n\n\n,,;\t| "#()[]-.:%/e\0',
    "1",
    "2,5",
    "1.234",
    "x",
    "Total",
    "NA",
    "03/04/2026",
    "1:30",
]


@settings(seeded, max_examples=150)
@given(st.lists(st.sampled_from(SCRAPS), max_size=30).map("".join))
def test_any_text_gives_a_table_that_survives_editing_or_a_message(text):
    with suppress(InputError):
        read_values(text, dates=len(text) % 2 == 0)
    try:
        table = read_text(text)
    except InputError:
        return
    assert len(table) and table.columns.is_unique and all(table.columns)
    pd.testing.assert_frame_equal(read_cells(as_cells(table)), table, check_exact=True)


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
def test_a_long_table_keeps_every_row_between_its_title_and_its_total(delimiter):
    days = [date(2000, 1, 1) + timedelta(days=row) for row in range(5000)]
    rows = [[str(day), f"{row}.125"] for row, day in enumerate(days)]
    rows[2500][1] = "<0.05"
    table = read_text(written([["Log"], ["day", "level"], *rows, ["Total", "1"]], delimiter))
    assert table["day"].dt.date.tolist() == days
    assert table["level"].dropna().tolist() == [row + 0.125 for row in range(5000) if row != 2500]
    assert "row 2503 (“<0.05”)" in table.attrs["findings"][-1].message
