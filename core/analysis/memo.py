"""A bounded store of answers that belongs to one table, so that no two visitors share it."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    def __init__(self, size: int) -> None:
        self._size = size
        self._answers: dict[Hashable, Any] = {}

    def __call__(self, key: Hashable, work: Callable[[], T]) -> T:
        answer = self._answers.pop(key, None)
        self._answers[key] = answer = work() if answer is None else answer
        for oldest in list(self._answers)[: -self._size]:
            self._answers.pop(oldest, None)
        return answer
