"""What a game's tests can assert of a whole level."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from engine.kinds import platformer_rules
from engine.level.level import Level
from engine.project.loading import load_level, load_rules, players_for
from engine.prove.prover import COMPLETABLE, DEFAULT_SECONDS, prove
from engine.replay.determinism import find_fault
from engine.replay.script import parse_script, players_in
from engine.sim.inputs import to_buttons
from engine.sim.rules import Rules
from engine.sim.world import World


def assert_completable(
    level: Level | str | os.PathLike[str],
    rules: Rules | None = None,
    *,
    seconds: float = DEFAULT_SECONDS,
    players: int | None = None,
) -> None:
    """Raise AssertionError, saying why, unless a route is found.

    A path brings its project's rules and number of players.
    """
    __tracebackhide__ = True
    if not isinstance(level, Level):
        rules = rules or load_rules(level)
        players = players_for(Path(level)) if players is None else players
        level = load_level(level)
    players = 1 if players is None else players
    proof = prove(level, rules or platformer_rules(), seconds=seconds, players=players)
    if proof.verdict != COMPLETABLE:
        raise AssertionError(f"{level.path}: {proof}")


def assert_deterministic(
    level: Level, make_rules: Callable[[], Rules], inputs: str | Iterable[int], seed: int = 0
) -> None:
    """Raise AssertionError unless these inputs give one run, straight through or rewound.

    `inputs` is a script such as "30 right; 12 right jump", or the buttons of each tick. A script
    that gives a second player buttons is run with two.
    """
    __tracebackhide__ = True
    if isinstance(inputs, str):
        ticks = parse_script(inputs)
    else:
        ticks = [int(to_buttons(each, "buttons")) for each in inputs]
    players = players_in(ticks)
    if fault := find_fault(lambda: World(level, make_rules(), seed, players=players), ticks):
        raise AssertionError(fault)
