"""Buttons as text: "30 right; 12 right jump; 5" is ticks, then the buttons held for them."""

import re
from collections.abc import Iterable
from itertools import groupby

from engine.level.errors import did_you_mean
from engine.sim.buttons import EVERY_COMBINATION, Button

MAX_TICKS = 5_000_000
"""About a day of play."""

_NAMES = {name.lower(): button for name, button in Button.__members__.items()}
_BETWEEN_NAMES = re.compile(r"[\s+|,]+")


def parse_buttons(text: str) -> Button:
    """Raise ValueError for a name that is not a button's."""
    bits = 0
    for name in filter(None, _BETWEEN_NAMES.split(text.lower())):
        if name not in _NAMES:
            hint = did_you_mean(name, _NAMES) or f"; the buttons are {', '.join(_NAMES)}"
            if name.isdigit():
                hint = "; put ';' before each number of ticks"
            raise ValueError(f"unknown button {name[:40]!r}{hint}")
        bits |= _NAMES[name].value
    return EVERY_COMBINATION[bits]


def parse_runs(runs: Iterable[str]) -> list[Button]:
    """Return a Button for each tick. Raise ValueError, naming the run at fault."""
    inputs: list[Button] = []
    for number, run in enumerate(runs, start=1):
        count, *names = run.split(maxsplit=1) or ["0"]
        try:
            if not (count.isascii() and count.isdigit()):
                raise ValueError("it must start with a whole number of ticks")
            if len(count) > 12 or len(inputs) + int(count) > MAX_TICKS:
                raise ValueError(f"a run can last at most {MAX_TICKS:,} ticks")
            inputs += [parse_buttons(" ".join(names))] * int(count)
        except ValueError as error:
            raise ValueError(f"part {number}, {run.strip()[:60]!r}: {error}") from None
    return inputs


def parse_script(script: str) -> list[Button]:
    return parse_runs(re.split(r";|\r\n?|\n", script.removeprefix("\ufeff")))


def runs_of(inputs: Iterable[int]) -> list[str]:
    return [
        " ".join(
            [str(len(list(ticks))), *(name for name, each in _NAMES.items() if each.value & held)]
        )
        for held, ticks in groupby(map(int, inputs))
    ]
