"""What only a browser can show: literal names, clicks on points and cells, and links."""

import pandas as pd
import pytest

from tests.browser.driver import Visitor, server


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ("![a](http://127.0.0.1:9/a.png)", "**b** <img src=//127.0.0.1:9/b> $x^2$"),
        ('a.b [s] it\'s "q" \\', "image"),
        (":red[c] :smile: www.example.invalid", "`d` _e_ -> ~f~ &amp; a:b"),
    ],
)
def test_column_names_show_literally_and_fetch_nothing(visitor, x, y):
    table = pd.DataFrame({x: range(1, 9), y: [2.1, 3.9, 8.2, 16, 31, 66, 127, 255]})
    visitor.upload("*f*.csv", table.to_csv(index=False).encode())
    for page in ("Data", "Compare families", "Transform", "Predict"):
        visitor.go(page)
        visitor.sees(f"*f*.csv · 8 rows of {y} against {x}")
        charts = visitor.main.locator(".vega-embed")
        charts.filter(has_text=x).filter(has_text=y).first.locator(".mark-symbol path").first.hover(
            force=True
        )
        assert visitor.main.locator("img, a[href*=invalid], a[href*=':9']").count() == 0


def test_a_point_is_left_out_and_brought_back_by_clicking_it(visitor):
    for expected in ("4 of the 5 rows are used", "All 5 rows are used"):
        visitor.main.locator(".vega-embed .mark-symbol path").nth(2).click()
        visitor.settle()
        visitor.sees(expected)


def test_typing_into_the_table(visitor):
    visitor.click("Start a blank table")
    visitor.type_cells([["1", "2,5"], ["2", "5"], ["3", "7,5"], ["4", "10"]])
    visitor.sees("All 4 rows are used")
    visitor.go("Compare families")
    visitor.sees("y rises by 2.5 per unit of x")


def test_a_link_opens_the_same_page_for_someone_else_on_a_fresh_server(visitor, browser, address):
    visitor.type("Paste or type", "week,count\n0,3\n1,6\n2,12\n3,24")
    visitor.go("Predict")
    visitor.type("week", "5")
    assert "?" not in visitor.page.url
    visitor.click("Share")
    visitor.sees("The link contains the whole table")
    visitor.click("Make a link")
    link = visitor.page.locator("code").filter(has_text="?analysis=").inner_text()
    with server() as (fresh, _):
        other = Visitor(browser, link.replace(address, fresh))
        other.sees("At week 5: 96")
        other.go("Compare families")
        other.sees("doubling every 1 week")
        other.context.close()
    stranger = Visitor(browser, address)
    stranger.sees("The arch")
    stranger.context.close()
