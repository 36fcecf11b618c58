"""Each page under AppTest: the worked examples, awkward data, and choices that persist."""

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from core.analysis.storage import dumps
from core.data.examples import EXAMPLES
from tests.references import ROOT

PAGES = ("data_entry", "comparison", "transform", "prediction")


class Dashboard:
    def __init__(self, example=None):
        self.app = AppTest.from_file(str(ROOT / "dashboard.py"), default_timeout=60)
        if example:
            self.app.query_params["example"] = example
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception, self.app.exception[0].stack_trace
        return self

    def go(self, page):
        self.app.switch_page(f"pages/{page}.py")
        return self.run()

    def unfolded(self):
        folds = [element.label for element in self.app.expander]
        for key in (*folds, "share"):
            self.app.session_state[key] = True
        return self.run()

    def set(self, kind, key, value):
        getattr(self.app, kind)(key=key).set_value(value)
        return self.run()

    def click(self, label):
        next(button for button in self.app.button if label in button.label).click()
        return self.run()

    def paste(self, text):
        return self.go("data_entry").set("text_area", "pasted", text)

    def upload(self, name, content):
        self.app.file_uploader[0].set_value((name, content, "application/octet-stream"))
        return self.run()

    @property
    def analysis(self):
        return self.app.session_state["analysis"]

    @property
    def text(self):
        kinds = ("header", "subheader", "markdown", "caption", "warning", "error", "latex", "code")
        said = [element.value for kind in kinds for element in getattr(self.app, kind)]
        return "\n".join(
            said + [table.value.to_string(na_rep="–") for table in self.app.dataframe]
        ).replace("\\", "")

    def shows(self, *phrases):
        for phrase in phrases:
            assert phrase in self.text
        return self


def test_the_arch():
    Dashboard().go("comparison").unfolded().shows(
        "crop peaks at 7 when water is 5",
        "below at both ends, above in the middle",
        "y = 7 - 0.2*(x - 5)^2",
        "x̄ = 5 and ȳ = 5.4",
        "Σ(x − x̄)² = 40",
        "8.96",
        "-1.6",
        "The intercept means nothing here",
    )


def test_the_colonies():
    board = (
        Dashboard("colonies").go("comparison").shows("41.4 % per week", "doubling every 2 weeks")
    )
    board.go("transform").unfolded().shows(
        "gradient 0.1505, intercept -0.301", "= 1.414", "gives 8.5"
    )
    board.set("segmented_control", "base", "e").shows("gradient 0.3466")
    board.set("segmented_control", "base", "10").click("Predict with the log fit")
    board.go("prediction").shows(
        "At week 10: 16", "= 1.204", "beyond the data", "This is the log fit"
    )
    board.click("Use the direct fit").shows("This is the direct fit")
    board.set("text_input", "predict_at", "-2").shows("At week -2: 0.25", "before them")
    assert (
        "beyond the data"
        not in board.set("text_input", "predict_at", "2,5").shows("At week 2.5").text
    )


def test_the_power_law():
    Dashboard("power_law").go("transform").shows("gradient 2, intercept 0.4771", "y = 3*x^2")


def test_groups_can_share_a_parameter_and_be_predicted_one_by_one():
    board = Dashboard("puromycin").go("comparison").shows("F = 24.1, p = 6e-6", "vmax differs")
    board.set("multiselect", "shared", ["km"]).shows("F = 44.9")
    board.go("prediction").set("selectbox", "group", "untreated").shows(": 145.5")


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_opens_every_fold_of_every_page(example):
    board = Dashboard(example)
    for page in PAGES:
        assert " nan" not in board.go(page).unfolded().shows(EXAMPLES[example].title).text.lower()


@pytest.mark.parametrize(
    ("pasted", "message"),
    [
        ("x,y\n1,2", "at least 2 rows"),
        ("x,y\n1,2\n2,5", "too few rows"),
        ("x,y\n3,1\n3,2\n3,4", "same x"),
        ("x,y\n1,7\n2,7\n3,7\n4,7", "Every y is 7"),
        ("x,y\n1,0\n2,0\n3,0\n4,0", "Every y is 0"),
        ("x,y\n1,1\n2,inf\n3,4\n4,5", "infinite in row 3"),
        ("x,y\n1,1\n2,oops\n3,4\n4,5\n5,7", "row 3"),
        ("x,y\n1,1\n2,5\n3,4", "the mean"),
        ("x,y\n-2,-8\n-1,-1\n0,0\n1,1\n2,8\n3,27", "cubic"),
        ("name,y\nann,1\nbob,2\ncy,4", "two columns of numbers"),
        ("t,y\n0:00:10,9\n0:01:10,5\n0:02:10,3\n0:03:10,2.1\n0:04:10,1.4\n0:05:10,1.3", "minute"),
        (
            "x,y,g\n1,1,a\n2,2,a\n3,4,a\n4,5,a\n1,1,b\n2,3,b\n3,5,b\n4,8,b\n5,9,b\n1,1,c",
            "Group c could not",
        ),
    ],
)
def test_awkward_data_get_an_answer_or_a_reason_on_every_page(pasted, message):
    board = Dashboard().paste(pasted)
    source = board.analysis.source
    board.go("comparison").shows(message)
    for page in PAGES:
        assert " nan" not in board.go(page).unfolded().text.lower()
    if board.app.segmented_control and "direction" in board.app.session_state:
        board.set("segmented_control", "direction", "x from y").unfolded()
    assert board.analysis.source is source


def test_a_blank_table_asks_for_data_on_every_page():
    board = Dashboard().click("Start a blank table")
    for page in PAGES:
        board.go(page).unfolded().shows("Enter some data")


def test_a_failed_load_or_an_example_never_loses_typed_data():
    board = Dashboard().paste("x,y\n1,2\n2,4\n3,7")
    typed = board.analysis
    board.upload("paper.pdf", b"%PDF-1.7\n\x00\x01\x02" * 20).shows("This is a PDF")
    assert board.analysis is typed
    board.set("selectbox", "example", "census").set("selectbox", "example", "dnase").click(
        "Back to Pasted data"
    )
    assert board.analysis is typed


def test_an_ambiguous_date_is_a_question():
    board = (
        Dashboard()
        .upload("a.csv", b"day,n\n03/04/2026,1\n05/04/2026,2\n07/04/2026,4\n")
        .shows("two ways")
    )
    assert board.analysis.source.example
    assert board.click("day first").analysis.source.table["day"].dt.month.tolist() == [4] * 3


def test_a_saved_analysis_opens_by_upload():
    saved = Dashboard("census").go("comparison").set("selectbox", "family", "logistic").analysis
    Dashboard().upload("saved.json", dumps(saved).encode()).go("prediction").shows("268.6")


def test_choices_survive_a_page_switch():
    board = (
        Dashboard("census")
        .go("comparison")
        .set("pills", "knows", ["MULTIPLIES"])
        .set("toggle", "gaps", True)
    )
    board.go("prediction").shows("474.4").go("comparison")
    assert board.app.toggle(key="gaps").value
    assert list(board.analysis.comparison.fits) == ["exponential"]


def test_a_typed_formula_is_shown_back_and_a_fault_is_pointed_at():
    board = Dashboard("colonies").go("comparison").set("text_input", "formula", "N = N0*2^(week/T)")
    board.shows("Parameters found: N0 and T", "your formula").go("prediction").shows(
        "At week 10: 16"
    )
    board.go("comparison").set("text_input", "formula", "a*(x + b").shows(
        "never closed", "exponential describes"
    )


def test_an_option_that_rules_out_every_family_can_be_undone():
    board = Dashboard().paste("x,y\n1,-1\n2,1\n3,3.2\n4,5").go("comparison").unfolded()
    board.app.selectbox(key="scale").set_value("log")
    board.unfolded().shows("no logarithm").app.selectbox(key="scale").set_value("linear")
    board.unfolded().shows("straight line describes")


def test_a_zero_gets_a_reason_and_the_direct_fit_on_transform():
    board = (
        Dashboard()
        .paste("x,y\n0,0\n1,1\n2,2.2\n3,4\n4,8.5")
        .go("transform")
        .click("log y against x")
    )
    board.shows("zero or negative in row 2", "y = ").click("Predict with the direct fit")
    assert board.analysis.fit.family == "exponential"


def test_a_one_parameter_curve_stands_beside_its_expected_value_form():
    x = np.arange(1, 12)
    rows = "\n".join(f"{a},{1 / (1 - a / 15) + 0.02 * (-1) ** a}" for a in x)
    board = Dashboard().paste(f"x,y\n{rows}").go("comparison").unfolded()
    board.set("multiselect", "more_families", ["reciprocal_one"]).unfolded().shows(
        "asymptote", "expected-value", "y1"
    )


def test_spare_columns_become_groups_or_errors_in_one_click():
    page = Dashboard().paste("t,a,b,c,SD\n1,2,3,4,0.1\n2,4,6,8,0.1\n3,6,9,13,0.2\n4,8,12,16,0.2")
    page.click("Use all 3 as y").click("Use SD as errors")
    columns = page.app.session_state["analysis"].choices.columns
    assert (columns.y, columns.errors) == (("a", "b", "c"), "SD")


def test_a_cell_that_cannot_be_read_is_reported_once():
    page = Dashboard().paste("x,y\n1,2\n2,<0.05\n3,6\n4,8")
    (warning,) = page.app.warning
    assert "row 3" in warning.value
