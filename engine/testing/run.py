"""Drives a world from a test."""

from collections import deque
from collections.abc import Callable
from typing import Self

from engine.level.level import Level
from engine.replay.script import parse_buttons
from engine.sim.entity import Entity
from engine.sim.rules import Rules
from engine.sim.world import World
from engine.testing.text_levels import level_from_text
from engine.testing.text_scenes import draw_as_text

RECENT: "deque[Run]" = deque(maxlen=2)
"""The latest runs, which the pytest plugin draws when a test fails."""


class Run:
    """A world, with the names of all its events so far.

    `level` is a Level, or art for `level_from_text`. Buttons are a Button or names: "right jump".
    """

    __slots__ = ("events", "world")

    def __init__(self, level: Level | str, rules: Rules | None = None, seed: int = 0) -> None:
        self.world = World(level_from_text(level) if isinstance(level, str) else level, rules, seed)
        self.events: list[str] = []
        RECENT.append(self)

    @property
    def player(self) -> Entity:
        if self.world.player is None:
            raise AssertionError("the level has no player")
        return self.world.player

    def hold(self, buttons: int | str, ticks: int = 1) -> Self:
        """Hold the buttons for some ticks."""
        held = parse_buttons(buttons) if isinstance(buttons, str) else buttons
        for _ in range(ticks):
            self.events += [event.name for event in self.world.step(held)]
        return self

    def wait(self, ticks: int = 1) -> Self:
        return self.hold(0, ticks)

    def until(
        self, condition: str | Callable[[], object], buttons: int | str = 0, limit: int = 600
    ) -> int:
        """Hold the buttons until an event of that name comes, or a function returns true.

        Return how many ticks that took, at least 1. Raise AssertionError after `limit` ticks.
        """
        __tracebackhide__ = True
        for tick in range(1, limit + 1):
            seen = len(self.events)
            self.hold(buttons)
            if condition in self.events[seen:] if isinstance(condition, str) else condition():
                return tick
        awaited = (
            f"no {condition!r} event came" if isinstance(condition, str) else "it did not happen"
        )
        raise AssertionError(f"{awaited} in {limit} ticks\n{self}")

    def __str__(self) -> str:
        """Draw the scene around the player."""
        return (
            f"{draw_as_text(self.world)}\nlatest events: {', '.join(self.events[-10:]) or 'none'}"
        )
