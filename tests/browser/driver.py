"""A real server and a real Chromium, for the browser tests and the benchmarks."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

from tests.references import ROOT

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(port):
    for _ in range(600):
        with suppress(OSError), socket.create_connection(("localhost", port)):
            return
        time.sleep(0.1)


@contextmanager
def server(script=ROOT / "dashboard.py"):
    """Gives the address and the process of a freshly started dashboard."""
    port = free_port()
    flags = [
        f"--server.port={port}",
        "--server.address=127.0.0.1",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
    ]
    process = subprocess.Popen(
        [sys.executable, "-m", "streamlit", "run", str(script), *flags],
        stdout=subprocess.DEVNULL,
        cwd=script.parent,
    )
    try:
        wait_for(port)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)


class Visitor:
    """One person at one browser tab."""

    def __init__(self, browser, address, size=(1366, 768), theme="light"):
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, color_scheme=theme
        )
        self.page, self.requests, self.errors = self.context.new_page(), [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(address)
        self.page.get_by_role("button", name="Share").wait_for(timeout=60_000)
        self.settle()

    def settle(self):
        for _ in range(2):  # a click's rerun may not have begun at the first look
            self.page.wait_for_timeout(150)
            self.page.wait_for_selector("[data-test-script-state=notRunning]", timeout=120_000)

    @property
    def main(self):
        return self.page.get_by_test_id("stMain")

    def sees(self, text):
        from playwright.sync_api import expect

        expect(self.page.locator("body")).to_contain_text(text)
        assert not self.page.get_by_test_id("stException").count()

    def press(self, control):
        """By the keyboard, as every job must allow."""
        control.first.focus()
        self.page.keyboard.press("Enter")
        self.settle()

    def go(self, title):
        self.press(self.page.get_by_test_id("stTopNavLink").filter(has_text=title))

    def click(self, name):
        self.press(
            self.page.get_by_role("button", name=name)
            .or_(self.page.get_by_role("radio", name=name))
            .or_(self.page.get_by_role("tab", name=name))
        )

    def unfold(self, label):
        self.press(self.page.locator("summary").filter(has_text=label))

    def type(self, label, text):
        box = (
            self.page.get_by_role("textbox", name=label)
            .or_(self.page.get_by_role("spinbutton", name=label))
            .first
        )
        box.fill(text)
        box.press("Control+Enter" if box.evaluate("box => box.tagName") == "TEXTAREA" else "Enter")
        self.settle()

    def pick(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.focus()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.wait_for()
        box.press("Enter")
        self.settle()

    def type_cells(self, rows):
        """Into the table, from its first cell of data."""
        box = self.main.get_by_test_id("stDataFrame").bounding_box()
        self.page.mouse.click(box["x"] + 0.6 * box["width"], box["y"] + 52)
        for row in rows:
            for cell, move in zip(row, ("Tab", "Enter"), strict=True):
                self.page.wait_for_timeout(200)
                self.page.keyboard.press("Enter")
                self.page.locator(".gdg-input").fill(cell)
                self.page.keyboard.press(move)
                self.settle()
            self.page.keyboard.press("ArrowLeft")

    def upload(self, name, content):
        self.page.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        )
        self.page.wait_for_timeout(300)
        self.settle()

    def saved(self, name):
        with self.page.expect_download(timeout=60_000) as started:
            self.page.get_by_role("button", name=name).first.press("Enter")
        return started.value.path()
