"""Timing that is fair on a busy machine: rivals take turns, and each keeps its best."""

import gc
import math
import time
from collections.abc import Callable, Iterable

_TURN = 0.008


def best_times(*works: Callable[[], object], budget: float = 1.0, least: int = 3) -> list[float]:
    """Seconds for each, from at least `least` rounds and about `budget` seconds in all."""
    best, rounds, deadline = [math.inf] * len(works), 0, time.perf_counter() + budget
    gc.collect()
    while rounds < least or time.perf_counter() < deadline:
        for place, work in enumerate(works):
            turn = time.perf_counter()
            # A quick job is repeated, so that it is not timed on a cache that its rival has filled.
            while (started := time.perf_counter()) - turn < _TURN or best[place] == math.inf:
                work()
                best[place] = min(best[place], time.perf_counter() - started)
        rounds += 1
    return best


def geometric_mean(ratios: Iterable[float]) -> float:
    logs = [math.log(ratio) for ratio in ratios]
    return math.exp(sum(logs) / len(logs))
