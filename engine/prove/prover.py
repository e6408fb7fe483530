"""Runs the passes of the search, and turns what they find into a verdict."""

import gc
import os
from collections.abc import Callable
from dataclasses import dataclass, field

from engine.game.errors import LevelError
from engine.game.level import Level
from engine.game.rules import Rules
from engine.kinds.items import lock_color
from engine.kinds.platformer import World, platformer_rules
from engine.project.loading import load_level, load_rules
from engine.prove import explain
from engine.prove.budget import Budget, OutOfBudgetError
from engine.prove.doubt import Doubt
from engine.prove.explain import Tile, tile_of
from engine.prove.flood import flood, is_reached
from engine.prove.frontier import inputs_of
from engine.prove.keys import Grain
from engine.prove.search import ITEMS, QUEUE_LIMIT, Search
from engine.prove.survey import Survey, signature
from engine.prove.tidy import tidy

COMPLETABLE, NO_ROUTE, UNKNOWN = "completable", "no_route", "unknown"
DEFAULT_SECONDS = 60
DEFAULT_MEGABYTES = 400

_FINDING = (
    Grain(6, 2, 1, False),
    Grain(3, 4, 2, True),
    Grain(1, 16, 4, True),
    Grain(1, 0, 0, True),
)
_JOINS_AT_TURN = (0, 60, 300, 2000)
"""When each finer pass starts, if the coarser ones have not run out of states by then."""
_DOUBT_FROM_TURN = 30
_SELDOM = (100_000, 2, 2)


@dataclass
class Proof:
    verdict: str = UNKNOWN
    reason: str = ""
    certainty: str | None = None
    """For no_route: "proof" or "strong evidence"."""
    inputs: bytes = b""
    reached: set[Tile] = field(default_factory=set)
    closest: Tile | None = None
    obstacle: str | None = None
    unreached: list[tuple[str, int, Tile]] | None = None
    """The kind, Tiled id and tile of each item that was looked for and never touched."""
    traps: list[Tile] | None = None
    cut_short: str | None = None
    """Why the lists of items and traps may be incomplete."""
    ticks: int = 0
    seconds: float = 0

    def __str__(self) -> str:
        where = f" The player gets closest at tile {self.closest}." if self.closest else ""
        what = f" In the way: {self.obstacle}." if self.obstacle else ""
        return f"{self.verdict}: {self.reason}.{where}{what}"


def prove(
    level: Level,
    rules: Rules,
    *,
    seconds: float = DEFAULT_SECONDS,
    megabytes: float = DEFAULT_MEGABYTES,
    seed: int = 0,
    items: bool = False,
    traps: bool = False,
    progress: Callable[[Budget], None] | None = None,
) -> Proof:
    """Ctrl-C ends the search, not the call."""
    prover = _Prover(level, rules, seed, Budget(seconds, megabytes, progress))
    # Collecting as often as usual would take a third of the time. Spent shots do need collecting.
    usual = gc.get_threshold()
    gc.set_threshold(*_SELDOM)
    try:
        prover.decide()
        if items or traps:
            prover.survey(items, traps)
    finally:
        gc.set_threshold(*usual)
    prover.proof.ticks, prover.proof.seconds = prover.budget.ticks, prover.budget.elapsed
    return prover.proof


class _Prover:
    def __init__(self, level: Level, rules: Rules, seed: int, budget: Budget) -> None:
        self.level, self.rules, self.seed, self.budget = level, rules, seed, budget
        self.fresh = world = World(level, rules, seed)
        if world.player is None:
            raise LevelError(level.path, "there is no player to find a route for")
        self.player = world.player
        kinds = {each._kind for each in world.entities()}
        shots = {kind for name, kind in world._kinds.items() if name in ("shot", "turret_shot")}
        built_in = platformer_rules()._kinds
        self.own_rules = world._book.is_customised(kinds | shots) or any(
            rules._kinds[kind.name] != built_in.get(kind.name) for kind in kinds | shots
        )
        self.proof = Proof()
        self.touched: set[tuple[str, int, int]] = set()
        self.doubt = Doubt(level, rules, seed, self.own_rules, self.proof.reached)
        self.interrupted = False

    def decide(self) -> None:
        proof = self.proof
        try:
            if self.own_rules or not self._is_cut_off():
                self._search()
        except (OutOfBudgetError, KeyboardInterrupt) as stop:
            self.interrupted = isinstance(stop, KeyboardInterrupt)
            if proof.verdict == UNKNOWN:
                proof.reason = f"the search stopped because {str(stop) or 'it was interrupted'}"
                if self.own_rules:
                    proof.reason += (
                        "; without the game's own rules (--no-rules) it has fewer states"
                    )
                elif self.doubt.got_through:
                    proof.reason += (
                        "; a slightly stronger player, with fewer enemies about, does get through"
                    )
        self.doubt.abandon()  # A survey may follow, and needs the memory.
        if proof.verdict != COMPLETABLE and (
            pair := explain.closest_approach(self.fresh, proof.reached)
        ):
            keys = [each for each in self.fresh.entities() if signature(each) in self.touched]
            colors = {lock_color(each) for each in keys if each.kind == "key"}
            proof.closest = pair[0]
            proof.obstacle = explain.obstacle(self.fresh, proof.reached, *pair, colors)

    def _is_cut_off(self) -> bool:
        world, proof = self.fresh, self.proof
        exits = [each for each in world.entities() if each.kind == "exit"]
        reach = flood(world, self.player)
        if any(is_reached(world, reach, each) for each in exits):
            return False
        proof.verdict, proof.certainty = NO_ROUTE, "proof"
        proof.reason = "walls or locked doors cut the exit off" if exits else "the map has no exit"
        proof.reason += ", which is a proof"
        # The verdict stands. This only finds how near the player really gets.
        search = self._pass(_FINDING[0])
        for _ in range(_DOUBT_FROM_TURN):
            self.budget.spend(search)
        return True

    def _pass(self, grain: Grain) -> Search:
        search = Search(World(self.level, self.rules, self.seed), grain, self.own_rules, False)
        self.proof.reached |= search.tiles
        search.tiles, search.touched = self.proof.reached, self.touched
        search.queue_limit = QUEUE_LIMIT
        return search

    def _search(self) -> None:
        """Give turns to passes that look for a route, ever finer, and to one that doubts."""
        doubt = self.doubt
        finding: list[Search] = []
        started = turn = 0
        while True:
            if started < len(_FINDING) and (not finding or turn >= _JOINS_AT_TURN[started]):
                finding.append(self._pass(_FINDING[started]))
                started += 1
            if not self.budget.holds([*finding, *doubt.searches()]):
                doubt.abandon()
                if not self.budget.holds(finding):
                    del finding[:-1]
            for search in finding:
                self.budget.spend(search)
                if search.finish is not None:
                    self._accept(inputs_of(search.finish))
                    return
            finding = [search for search in finding if not search.is_exhausted()]
            if started > 1 or turn >= _DOUBT_FROM_TURN:
                # It gets as long as the others together.
                for _ in range(len(finding) or 1):
                    doubt.take_turn(self.budget)
            if doubt.is_certain:
                self.proof.verdict, self.proof.certainty = NO_ROUTE, "strong evidence"
                self.proof.reason = f"{doubt.reason()}, which is strong evidence"
                return
            if started == len(_FINDING) and not finding and not doubt.is_open:
                raise OutOfBudgetError("it has nothing left to try")
            turn += 1

    def _accept(self, inputs: bytes) -> None:
        if self._report_if_sound(inputs):
            self._report_if_sound(tidy(World(self.level, self.rules, self.seed), inputs))
        else:
            self.proof.reason = (
                "a route was found but does not work in a fresh world, so a rule keeps state "
                "outside the world or uses global randomness"
            )

    def _report_if_sound(self, inputs: bytes) -> bool:
        world = World(self.level, self.rules, self.seed)
        names = {event.name for buttons in inputs for event in world.step(buttons)}
        if "level_complete" not in names or names & {"died", "game_over"}:
            return False
        self.proof.verdict, self.proof.inputs = COMPLETABLE, inputs
        self.proof.reason = f"a route of {len(inputs) / 60:.1f} s completes it in a fresh world"
        return True

    def survey(self, items: bool, traps: bool) -> None:
        proof = self.proof
        survey = Survey(World(self.level, self.rules, self.seed), self.own_rules, self.budget)
        survey.touched |= self.touched
        try:
            if self.interrupted:
                raise KeyboardInterrupt
            if items:
                survey.find_items()
            if traps:
                survey.find_traps()
        except (OutOfBudgetError, KeyboardInterrupt) as stop:
            proof.cut_short = str(stop) or "it was interrupted"
        proof.reached |= survey.tiles
        if items:
            proof.unreached = [
                (each.kind, each._source.id if each._source else 0, tile_of(self.fresh, each))
                for each in self.fresh.entities()
                if each.kind in ITEMS and signature(each) not in survey.touched
            ]
        if traps:
            proof.traps = sorted(survey.traps)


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
