"""From a click to the painted chart in Chromium, beside a bare Streamlit page."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from tests.browser.driver import Visitor, chromium, server

from .curves import drawn

REPEATS = 9
_WATCH = """() => {
  window.watcher?.disconnect();
  window.pressed = window.painted = 0;
  for (const kind of ['click', 'keydown'])
    addEventListener(kind, () => window.pressed ||= performance.now(), {capture: true, once: true});
  window.watcher = new MutationObserver(changes => {
    if (changes.some(change => change.target.closest?.('.vega-embed')))
      requestAnimationFrame(() => window.painted = performance.now());
  });
  window.watcher.observe(document.body, {subtree: true, childList: true, attributeFilter: ['d']});
}"""
_QUIET = """() => window.painted && performance.now() - window.painted > 500
  && document.querySelector('[data-test-script-state=notRunning]')"""


def click_to_paint(visitor: Visitor, click: Callable[[int], object]) -> float:
    """Median milliseconds to the last change in any chart."""
    times = []
    for turn in range(REPEATS):
        visitor.page.evaluate(_WATCH)
        click(turn)
        visitor.page.wait_for_function(_QUIET, polling=250, timeout=120_000)
        times.append(visitor.page.evaluate("window.painted - window.pressed"))
    return median(times)


def clicks(page: Any) -> dict[str, Callable[[int], object]]:
    def predict(turn: int) -> None:
        page.get_by_role("textbox").fill(str(11 + turn))
        page.keyboard.press("Enter")

    views = "y against x", "log y against x"
    return {
        "Data": lambda turn: page.get_by_role("button", name="Swap").click(),
        "Compare families": lambda turn: page.get_by_text("Draw the gaps").click(),
        "Transform": (
            lambda turn: page.get_by_role("button", name=views[turn % 2], exact=True).click()
        ),
        "Predict": predict,
    }


def _wait_for(visitor: Visitor, text: str) -> None:
    """Playwright's own waits look only every half second."""
    shows = "text => document.body.textContent.includes(text)"
    visitor.page.wait_for_function(shows, arg=text, polling=50)


def timed_pages(visitor: Visitor, rows: int) -> dict[str, float]:
    problem = drawn("decay", rows, np.random.default_rng(5))
    table = pd.DataFrame({"time": problem.x, "signal": problem.y + 9}).round(6)
    with TemporaryDirectory() as folder:
        table.to_csv(file := Path(folder, "data.csv"), index=False)
        started = time.perf_counter()
        visitor.page.locator("input[type=file]").set_input_files(file)
        _wait_for(visitor, f"All {rows:,} rows")
    visitor.page.get_by_test_id("stTopNavLink").filter(has_text="Compare").click()
    _wait_for(visitor, "signal settles at")
    print(f"{rows:,} rows, from upload to the verdict: {time.perf_counter() - started:.1f} s")
    times = {}
    for title, click in reversed(clicks(visitor.page).items()):
        visitor.go(title)
        visitor.page.wait_for_timeout(1000)
        times[title] = click_to_paint(visitor, click)
    return times


def main() -> None:
    with chromium() as browser:
        with server(Path(__file__).with_name("bare_page.py")) as (address, _):
            visitor = Visitor(browser, address)
            bare = click_to_paint(visitor, clicks(visitor.page)["Compare families"])
            visitor.context.close()
        with server() as (address, _):
            visitor = Visitor(browser, address)
            small = timed_pages(visitor, 100)
            visitor.go("Data")
            large = timed_pages(visitor, 1_000_000)
    print(
        f"A bare page: {bare:.0f}"
        f" ms\n{'':18}{'100 rows':>10}{'÷ bare':>8}{'1,000,000':>11}{'÷ 100 rows':>12}"
    )
    for title, on_few in reversed(small.items()):
        print(
            f"{title:18}{on_few:7.0f} ms{on_few / bare:8.1f}{large[title]:8.0f}"
            f" ms{large[title] / on_few:12.1f}"
        )
