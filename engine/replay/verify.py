"""Compares what a replay recorded with what its inputs do today."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from engine.game.errors import printable
from engine.game.level import Level
from engine.game.rules import Rules
from engine.project.loading import load_with
from engine.replay.corrections import PHYSICS, corrected_since
from engine.replay.file import Fields, Moment, Replay, ReplayError, Trace
from engine.replay.record import fields_at, record

_MOST_LINES = 8


@dataclass
class Outcome:
    old: Replay
    new: Replay
    tick: int | None
    """The first tick that differs, if any does."""
    details: list[str]

    @property
    def no_longer_completes(self) -> bool:
        return self.old._trace.completes() and not self.new._trace.completes()

    def report(self, path: Path) -> str:
        lines = [
            f"{path}: differs first at tick {self.tick}",
            *(f"  {each}" for each in self.details),
        ]
        if self.old._physics != PHYSICS:
            lines.append(
                f"  It was recorded with physics {self.old._physics}, and this is {PHYSICS}."
            )
        if corrections := corrected_since(self.old._physics):
            lines += ["  Corrected since:", *(f"    {each}" for each in corrections)]
        if self.no_longer_completes:
            lines.append(f"  {self.warning()}")
        return "\n".join(map(printable, lines))

    def warning(self) -> str:
        path = self.old.map_path
        path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        return (
            "WARNING: this run completed its level and NO LONGER DOES. To see whether any run "
            f"can: tilestep prove {path}"
        )


def level_of(replay: Replay, path: Path) -> Level:
    """Load the map of the replay that was read from `path`."""
    if not os.path.isfile(replay.map_path):
        raise ReplayError(path, f"its map is missing: there is no such file as {replay.map_path}")
    return load_with(replay.map_path, replay._overrides)


def verify(replay: Replay, level: Level, rules: Rules) -> Outcome:
    new = record(replay, level, rules)
    expected, found = replay._trace, new._trace
    event = next(
        (pair for pair in zip_longest(expected.events, found.events) if not _same_event(*pair)),
        None,
    )
    checkpoint = next(
        (tick for tick, each in found.checkpoints.items() if each != expected.checkpoints[tick]),
        None,
    )
    event_tick = min(each[0] for each in event if each) if event else None
    mark = _first_difference(expected.marks, found.marks)
    ticks = [checkpoint, event_tick, _first_difference(expected.path, found.path)]
    tick = min(
        (each for each in [*ticks, None if mark is None else mark + 1] if each is not None),
        default=None,
    )
    if tick is None:
        return Outcome(replay, new, None, [])
    details = []
    if 0 <= tick < len(found.path) and expected.path[tick] != found.path[tick]:
        details.append(f"player: expected at {expected.path[tick]}, found at {found.path[tick]}")
    if event:
        details.append(f"events: expected {_event_text(event[0])}, found {_event_text(event[1])}")
    if checkpoint is not None:
        details += _checkpoint_details(expected, found, checkpoint)
    if not details:
        details.append(
            f"expected the entities to sum to {expected.marks[tick - 1]}, "
            f"found {found.marks[tick - 1]}: one's place, speed or state differs here, "
            "and agrees again by the next checkpoint"
        )
    return Outcome(replay, new, tick, details)


def _first_difference(expected: Sequence[object], found: Sequence[object]) -> int | None:
    if expected == found:
        return None
    return next(
        at for at, pair in enumerate(zip(expected, found, strict=True)) if pair[0] != pair[1]
    )


def _same_event(expected: Moment | None, found: Moment | None) -> bool:
    """Data that an event has gained since it was recorded is no difference."""
    if expected is None or found is None:
        return False
    return expected[:2] == found[:2] and expected[2].items() <= found[2].items()


def _event_text(event: Moment | None) -> str:
    if event is None:
        return "no more"
    tick, name, data = event
    return f"{name}{f' {json.dumps(data, ensure_ascii=False)}' * bool(data)} at tick {tick}"


def _checkpoint_details(expected: Trace, found: Trace, tick: int) -> list[str]:
    old, new = fields_at(expected, tick), fields_at(found, tick)
    labels = sorted(
        (label for label in old | new if old.get(label) != new.get(label)),
        key=lambda label: label != "player",
    )
    lines = [
        f"{label} at tick {tick}: expected {_fields_text(label, old, new)}, "
        f"found {_fields_text(label, new, old)}"
        for label in labels[:_MOST_LINES]
    ]
    if len(labels) > _MOST_LINES:
        lines.append(f"and {len(labels) - _MOST_LINES} more")
    return lines


def _fields_text(label: str, these: Fields, those: Fields) -> str:
    if label not in these and label != "world":
        return "none"
    own, other = these.get(label, {}), those.get(label, {})
    names = [name for name in own | other if own.get(name) != other.get(name)]
    if label not in those and label != "world":
        names = ["x", "y"]
    return " ".join(f"{name}={_value_text(own.get(name))}" for name in sorted(names))


def _value_text(value: object) -> str:
    # State is wrapped in a list, so that a state of None is not mistaken for no change.
    if isinstance(value, list) and value:
        return json.dumps(value[0], ensure_ascii=False)
    return "(as at first)" if value is None else json.dumps(value)
