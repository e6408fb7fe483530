"""The time and memory that a search may use, and its progress so far."""

import time
from collections.abc import Callable, Iterable

from engine.prove.search import Search

SLICE = 40_000
"""Ticks in a turn. Passes take turns by ticks, so that runs are repeatable."""


class OutOfBudgetError(Exception):
    """Completes the sentence "the search stopped because ..."."""


class Budget:
    def __init__(
        self, seconds: float, megabytes: float, report: Callable[["Budget"], None] | None
    ) -> None:
        self._start = time.monotonic()
        self._seconds = seconds
        self._megabytes = megabytes
        self._report = report
        self.ticks = 0
        self.tiles = 0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    def holds(self, searches: Iterable[Search]) -> bool:
        return sum(each.memory() for each in searches) <= self._megabytes * 2**20

    def spend(self, search: Search) -> None:
        """Give a pass one turn, or raise OutOfBudgetError."""
        if self.elapsed >= self._seconds:
            raise OutOfBudgetError(f"its {self._seconds:g} s ran out")
        if not self.holds([search]):
            raise OutOfBudgetError(f"its {self._megabytes:g} MB of memory ran out")
        before = search.ticks
        # In small pieces, so that a slow world cannot overrun the clock by much.
        end = before + SLICE
        while search.ticks < end and not search.is_done() and self.elapsed < self._seconds:
            search.run(min(end - search.ticks, 2000))
        self.ticks += search.ticks - before
        self.tiles = max(self.tiles, len(search.tiles))
        if self._report:
            self._report(self)
