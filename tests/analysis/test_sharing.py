"""Files, links, reports and exports: nothing is lost, and users' text stays text."""

import base64
import io
import json
import zlib
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import leastwise as lw
from core.analysis.analysis import Analysis
from core.analysis.choices import Constraint, Point
from core.analysis.edits import (
    constrained,
    toggled,
)
from core.analysis.forecast import forecast
from core.analysis.link import from_query, link
from core.analysis.source import Source
from core.analysis.storage import dumps
from core.data.columns import TEXT
from core.data.examples import EXAMPLES
from core.exports.contents import Contents
from core.exports.script import script
from core.exports.spreadsheets import csv_bytes, workbook_bytes
from tests.references import ROOT

SAVED = ROOT / "tests/analysis/saved"
HOSTILE = [
    "=1+1",
    "<script>alert(1)</script>",
    '"); import os',
    "{=1+1}",
    "\\\"'\n# <img src=//example.invalid/a>",
]


def example(name):
    return Analysis.of(Source.of_example(name))


def through_link(analysis):
    return from_query(dict(parse_qsl(urlsplit(link(analysis, "http://localhost/")).query)))


@st.composite
def analyses(draw):
    rows = draw(st.lists(st.integers(1, 99), min_size=1, max_size=6, unique=True).map(sorted))
    names = draw(st.lists(st.text(min_size=1, max_size=8), min_size=5, max_size=5, unique=True))

    def cells(kind):
        return draw(st.lists(st.none() | kind, min_size=len(rows), max_size=len(rows)))

    columns = [
        np.array(cells(st.floats()), float),
        np.array(cells(st.floats(-1e6, 1e6)), float),
        np.array(cells(st.datetimes()), "M8[us]"),
        np.array(cells(st.integers(-(10**13), 10**13)), "m8[us]"),
        pd.array(cells(st.text(max_size=5)), dtype=TEXT),
    ]
    analysis = Analysis.of(
        Source(
            draw(st.text(max_size=8)), pd.DataFrame(dict(zip(names, columns, strict=True)), rows)
        )
    )
    return analysis.choose(
        left_out=tuple(Point(row, names[1]) for row in rows[: draw(st.integers(0, 2))]),
        formula=draw(st.text(max_size=9)),
        knows=draw(st.sampled_from([(), ("REPEATS", "ONE_PEAK")])),
        scheme=draw(st.sampled_from([None, "1/y^2"])),
        level=draw(st.floats(0.5, 0.999)),
        constraints=(Constraint("decay", "k", low=draw(st.floats(-9, 9))),),
        log_x=draw(st.none() | st.booleans()),
    )


@given(analyses())
def test_a_file_and_a_link_bring_back_the_table_and_every_choice(analysis):
    for opened in (lw.load_analysis(dumps(analysis).encode()), through_link(analysis)):
        assert opened.choices == analysis.choices
        assert opened.source.name == analysis.source.name
        pd.testing.assert_frame_equal(opened.source.table, analysis.source.table, check_exact=True)


@pytest.mark.parametrize(
    "opened",
    [
        lambda: lw.load_analysis(SAVED / "version-1.json"),
        lambda: from_query({"analysis": (SAVED / "version-1.link").read_text().strip()}),
    ],
    ids=["file", "link"],
)
def test_what_was_saved_as_version_1_still_opens(opened):
    analysis = opened()
    assert analysis.fit.params == approx({"a": 0.5, "b": 2**0.5})
    assert analysis.choices.left_out == (Point(7, "count"),)
    assert analysis.source.unread["count"].to_dict() == {8: "<0.05"}
    assert forecast(analysis).answer == "At week 10: 16"


def changed(change):
    document = json.loads(dumps(example("arch")))
    change(document)
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (dumps(example("arch")).encode()[:-40], "damaged"),
        (b"[1, 2]", "not made by Leastwise"),
        (b"[" * 100_000, "damaged"),
        (changed(lambda own: own.update(version=2)), "newer Leastwise"),
        (changed(lambda own: own["choices"].update(scale="cubic")), "damaged"),
        (changed(lambda own: own["choices"].update(level=7)), "damaged"),
        (changed(lambda own: own["choices"]["columns"].update(x="nowhere")), "damaged"),
        (changed(lambda own: own["data"]["columns"][0]["values"].pop()), "damaged"),
        (changed(lambda own: own["data"]["columns"][0].update(values=[[1]] * 4 + [{}])), "damaged"),
    ],
    ids=range(9),
)
def test_a_damaged_or_newer_file_is_refused(content, message):
    with pytest.raises(lw.InputError, match=message):
        lw.load_analysis(content)


def test_links_are_short_for_examples_and_capped_both_ways():
    assert link(example("census"), "http://localhost/") == "http://localhost/?example=census"
    assert through_link(example("dnase").choose(level=0.9)).choices.level == 0.9
    table = pd.DataFrame(np.random.default_rng(0).random((600, 2)), columns=["x", "y"])
    with pytest.raises(lw.InputError, match="analysis file"):
        link(Analysis.of(Source("large", table)), "http://localhost/")
    with pytest.raises(lw.InputError, match="unpacks to more than"):
        from_query({"analysis": base64.urlsafe_b64encode(zlib.compress(b" " * 5_000_000)).decode()})
    with pytest.raises(lw.InputError, match="all of it was copied"):
        from_query({"analysis": (SAVED / "version-1.link").read_text()[:-30]})


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def hostile(text):
    table = Source.of_example("puromycin").table.set_axis(
        [text, f"{text} y", f"{text} group"], axis=1
    )
    table[f"{text} group"] = table[f"{text} group"].replace({"treated": text})
    return Analysis.of(Source(text, table)).choose(predict_at="0.3 2", unknowns="=2+2: 100 110")


@pytest.mark.parametrize("text", HOSTILE)
def test_users_text_stays_text(text, capsys):
    analysis = hostile(text)
    page = Page(lw.report(analysis))
    assert f"{text} y" in page.text
    assert not page.tags & {"script", "img", "image", "link", "a", "iframe"}
    assert not {
        name for name in page.attributes if "src" in name or "href" in name or name.startswith("on")
    }

    tables = Contents.of(analysis).tables()
    book = openpyxl.load_workbook(io.BytesIO(workbook_bytes(tables)))
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert text in {cell.value for cell in cells}
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    for make in tables.values():
        written = (
            pd.read_csv(io.BytesIO(csv_bytes(make())), header=None, dtype=str).stack().dropna()
        )
        assert not written.str.startswith(("=", "@", "+")).any()

    scope = {}
    exec(script(analysis), scope)
    assert "os" not in scope
    assert scope["x"].name == text


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_script_repeats_the_analysis(name, capsys):
    analysis = example(name)
    analysis = toggled(analysis, Point(2, analysis.choices.columns.y[0]))
    scope = {}
    exec(script(analysis), scope)
    assert scope["fit"].params == analysis.fit.params
    assert analysis.fit.equation() in capsys.readouterr().out


def test_a_report_holds_the_whole_story():
    page = Page(lw.report(example("census")))
    for words in (
        "quadratic describes",
        "y = ",
        "vertex",
        "326.1",
        "beyond the data",
        "268.6",
        "Outliers",
        "Gompertz",
        "least squares",
    ):
        assert words in page.text
    assert "svg" in page.tags
    assert " nan" not in page.text.lower()


@pytest.mark.parametrize("name", ["rainfall", "puromycin", "dnase"])
def test_every_chart_is_valid_and_can_be_saved(name):
    for make in Contents.of(example(name)).charts().values():
        assert make().altair().to_dict()["datasets"]
        assert "<path" in make().svg()
    assert make().png().startswith(b"\x89PNG")


def test_the_scripts_comparison_keeps_the_constraints(capsys):
    analysis, scope = constrained(example("colonies"), Constraint("exponential", "a", 2.0)), {}
    exec(script(analysis), scope)
    pd.testing.assert_frame_equal(scope["comparison"].table, analysis.comparison.table)
