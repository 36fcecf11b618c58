"""Thirty visitors at once, each with different data, speaking the browser's own protocol."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from core.analysis.analysis import Analysis
from core.analysis.link import link
from core.analysis.source import Source
from tests.browser.driver import server

VISITORS = 30


def visit(address: str, number: int) -> list[tuple[float, bool]]:
    """Seconds and whether the answer was this visitor's own, for the link and each later page."""
    x, slope = np.arange(40.0), 100 + number
    # These errors are at right angles to the line, so its slope and intercept stay exact.
    table = pd.DataFrame({"x": x, "y": slope * x + np.tile([1, -1, -1, 1], 10)})
    analysis = Analysis.of(Source(f"visitor {number}.", table)).choose(predict_at="10")
    steps = [
        ("comparison", link(analysis, "")[1:], f"rises by {slope} per"),
        ("prediction", "", f"is 10: {10 * slope}"),
        ("comparison", "", f"rises by {slope} per"),
    ]
    results = []
    with connect(
        f"{address.replace('http', 'ws')}/_stcore/stream",
        max_size=None,
        open_timeout=120,
        ping_interval=None,
        proxy=None,
    ) as socket:
        for page, query, expected in steps:
            started, heard, message = time.perf_counter(), b"", BackMsg()
            message.rerun_script.page_name, message.rerun_script.query_string = page, query
            socket.send(message.SerializeToString())
            while not ForwardMsg.FromString(reply := socket.recv(decode=False)).HasField(
                "script_finished"
            ):
                heard += reply
            is_own = (
                expected.encode() in heard
                and heard.count(b"visitor ") == heard.count(f"visitor {number}.".encode()) > 0
            )
            results.append((time.perf_counter() - started, is_own))
    return results


def crowd(address: str, count: int) -> np.ndarray:
    """(visitors, steps, 2)"""
    with ThreadPoolExecutor(count) as pool:
        return np.array(list(pool.map(visit, [address] * count, range(count))))


def main() -> None:
    with server() as (address, process):
        visit(address, VISITORS)
        memory = psutil.Process(process.pid).memory_info
        before = memory().rss
        results = crowd(address, VISITORS)
        print(
            f"{results[..., 1].all(axis=1).sum()} of {VISITORS} visitors got their own right"
            " answers"
        )
        for step, seconds in zip(
            ("opening a link", "Predict", "back to Compare"), results[..., 0].T, strict=True
        ):
            print(f"{step:18}median {np.median(seconds):.2f} s, slowest {seconds.max():.2f} s")
        print(
            f"The server's memory: {before / 1e6:.0f} MB with one visitor, {memory().rss / 1e6:.0f}"
            " MB with all"
        )
