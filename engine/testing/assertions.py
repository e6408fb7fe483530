"""What a game's tests can assert of a whole level."""

import os
from collections.abc import Callable, Iterable

from engine.kinds import platformer_rules
from engine.level.level import Level
from engine.project.loading import load_level, load_rules
from engine.prove.prover import COMPLETABLE, DEFAULT_SECONDS, prove
from engine.replay.determinism import find_fault
from engine.replay.script import parse_script
from engine.sim.rules import Rules
from engine.sim.world import World


def assert_completable(
    level: Level | str | os.PathLike[str],
    rules: Rules | None = None,
    *,
    seconds: float = DEFAULT_SECONDS,
) -> None:
    """Raise AssertionError, saying why, unless a route is found. A path brings its own rules."""
    __tracebackhide__ = True
    if not isinstance(level, Level):
        rules = rules or load_rules(level)
        level = load_level(level)
    proof = prove(level, rules or platformer_rules(), seconds=seconds)
    if proof.verdict != COMPLETABLE:
        raise AssertionError(f"{level.path}: {proof}")


def assert_deterministic(
    level: Level, make_rules: Callable[[], Rules], inputs: str | Iterable[int], seed: int = 0
) -> None:
    """Raise AssertionError unless these inputs give one run, straight through or rewound.

    `inputs` is a script such as "30 right; 12 right jump", or the buttons of each tick.
    """
    __tracebackhide__ = True
    ticks = parse_script(inputs) if isinstance(inputs, str) else list(inputs)
    if fault := find_fault(lambda: World(level, make_rules(), seed), ticks):
        raise AssertionError(fault)
