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
from engine.prove.budget import Budget
from engine.prove.clock import Clock, OutOfBudgetError
from engine.prove.doubt import Doubt
from engine.prove.explain import Tile, tile_of
from engine.prove.flood import Flood
from engine.prove.frontier import inputs_of
from engine.prove.keys import Grain
from engine.prove.playtest import Playtest
from engine.prove.search import ITEMS, QUEUE_LIMIT, Search
from engine.prove.survey import Survey, signature
from engine.prove.tidy import tidy

COMPLETABLE, NO_ROUTE, UNKNOWN = "completable", "no_route", "unknown"
DEFAULT_SECONDS = 60
DEFAULT_MEGABYTES = 400

_FINDING = (
    Grain(6, 2, 1, False),
    Grain(3, 4, 2, True),
    Grain(6, 2, 1, True, every_move=True),
    Grain(1, 16, 4, True, every_move=True),
    Grain(1, 0, 0, True, every_move=True),
)
_JOINS_AT_TURN = (0, 60, 120, 300, 2000)
"""When each finer pass starts, if the coarser ones have not run out of states by then."""
_DOUBT_FROM_TURN = 30
_DYING = (Grain(6, 2, 1, True, every_move=True), Grain(3, 4, 2, True, every_move=True))
_PLAYTEST_TICKS_A_TILE = 2000
_MOST_PLAYTEST_TICKS = 600_000
_GRACE = 0.25
"""Seconds past the budget in which a route that was found in time may still be checked."""
_RUNS_AFTER_TIDYING = 8
"""Time is kept for this many runs of the route: to check it again, record it and draw it."""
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
        self.asked = 0
        """Whether a rule has been seen to read the tick or the buttons."""
        self.death: Tile | None = None
        """Where the player dies on a route that was found, and that works."""

    def decide(self) -> None:
        proof = self.proof
        try:
            self._search()
        except (OutOfBudgetError, KeyboardInterrupt) as stop:
            self.interrupted = isinstance(stop, KeyboardInterrupt)
            if proof.verdict == UNKNOWN:
                proof.reason = f"the search stopped because {str(stop) or 'it was interrupted'}"
                proof.reason += self._hint()
        self.doubt.abandon()  # A survey may follow, and needs the memory.
        if proof.verdict == COMPLETABLE or self.death is not None:
            return
        if pair := explain.closest_approach(self.fresh, proof.reached):
            keys = [each for each in self.fresh.entities() if signature(each) in self.touched]
            colors = {lock_color(each) for each in keys if each.kind == "key"}
            proof.closest = pair[0]
            proof.obstacle = explain.obstacle(self.fresh, proof.reached, *pair, colors)

    def _hint(self) -> str:
        if self.death is not None:
            return f"; the only route found takes a death, at tile {self.death}"
        if self.doubt.dying_may_help:
            return "; there may be a route that takes a death"
        if self.own_rules:
            return "; without the game's own rules (--no-rules) it has fewer states"
        if self.doubt.route is not None:
            return "; a slightly stronger player, with fewer enemies about, does get through"
        return ""

    def _refuse_by_walls(self) -> None:
        proof = self.proof
        exits = self.fresh.entities("exit")
        proof.verdict, proof.certainty = NO_ROUTE, "proof"
        proof.reason = "walls or locked doors cut the exit off" if exits else "the map has no exit"
        proof.reason += ", which is a proof"
        # The verdict stands. This only finds how near the player really gets.
        search = self._pass(_FINDING[0])
        for _ in range(_DOUBT_FROM_TURN):
            self.budget.spend(search)

    def _world(self) -> World:
        world = World(self.level, self.rules, self.seed)
        world._asked = self.asked
        return world

    def _pass(self, grain: Grain) -> Search:
        search = Search(self._world(), grain, self.own_rules, False, self.budget.clock)
        self.proof.reached |= search.tiles
        search.tiles, search.touched = self.proof.reached, self.touched
        search.queue_limit = QUEUE_LIMIT
        return search

    def _search(self) -> None:
        """Give turns to the flood, to ever finer passes that look for a route, and to doubt."""
        doubt = self.doubt
        flood = None if self.own_rules else Flood(self.fresh, self.player)
        finding: list[Search] = []
        started = turn = 0
        while True:
            if flood is not None:
                flood.take_turn(self.budget.clock)
                if flood.cuts_off_exits:
                    self._refuse_by_walls()
                    return
            if started < len(_FINDING) and (not finding or turn >= _JOINS_AT_TURN[started]):
                finding.append(self._pass(_FINDING[started]))
                started += 1
            if not self.budget.holds([*finding, *doubt.searches()]):
                doubt.abandon()
                if not self.budget.holds(finding):
                    del finding[:-1]
            if any(self._finds_route(search) for search in finding):
                return
            finding = [search for search in finding if not search.is_done()]
            if (started > 1 or turn >= _DOUBT_FROM_TURN) and self._doubt_decides(finding):
                return
            if started == len(_FINDING) and not finding and not doubt.is_open:
                raise OutOfBudgetError("it has nothing left to try")
            turn += 1

    def _finds_route(self, search: Search) -> bool:
        """Give a pass a turn, and say whether that ends the search."""
        self.budget.spend(search)
        self.asked |= search.world._asked
        if search.finish is None:
            return False
        inputs = inputs_of(search.finish)
        if search.finish_death is not None:
            if "level_complete" in self._events_of(inputs):
                self.death = search.finish_death
            return False
        if not self._accept(inputs):
            self.proof.reason = (
                "a route was found but does not work in a fresh world, so a rule keeps state "
                "outside the world or uses global randomness"
            )
        return True

    def _doubt_decides(self, finding: list[Search]) -> bool:
        """Give doubt its turns, and say whether that ends the search. It may add a pass."""
        doubt, proof = self.doubt, self.proof
        if not doubt.is_open:
            return False
        suspected = doubt.dying_may_help
        for _ in range(doubt.share() * (len(finding) or 1)):
            doubt.take_turn(self.budget)
        if doubt.route is not None and self._accept(doubt.route):
            return True
        if not doubt.is_certain:
            if doubt.dying_may_help and not suspected:
                finding.append(self._dying_pass(_DYING[0]))
            return False
        if doubt.dying_may_help:
            finding.clear()
            self._find_death()
            return True
        playtest = self._playtest()
        if playtest is None:
            proof.verdict, proof.certainty = NO_ROUTE, "strong evidence"
            proof.reason = f"{doubt.reason()}, which is strong evidence"
        elif proof.verdict == UNKNOWN and not proof.reason:
            doubt.abandon()
            finding.append(playtest)
            return False
        return True

    def _dying_pass(self, grain: Grain) -> Search:
        search = self._pass(grain)
        search.go_on_after_death()
        return search

    def _find_death(self) -> None:
        """Look for a route with a death in it, given that there is none without."""
        for grain in _DYING:
            search = self._dying_pass(grain)
            while self.death is None and not search.is_done():
                if self._finds_route(search):
                    return
        if self.death is None:
            raise OutOfBudgetError("it has nothing left to try")
        self.proof.reason = (
            f"it takes a death: a route completes it by dying at tile {self.death}, and the "
            "search for one with no death ran out of states"
        )

    def _playtest(self) -> Search | None:
        """Check a refusal by random play. If that does what doubt could not, return a new pass."""
        doubt = self.doubt
        test = Playtest(self._world(), self.own_rules, self.budget.clock)
        test.go_on_after_death()
        ticks = min(_PLAYTEST_TICKS_A_TILE * len(doubt.tiles), _MOST_PLAYTEST_TICKS)
        while test.ticks < ticks and not test.is_done():
            self._finds_route(test)
        if test.finish is None and test.stood <= doubt.tiles and self.asked == doubt.asked:
            return None
        return Playtest(self._world(), self.own_rules, self.budget.clock)

    def _accept(self, inputs: bytes) -> bool:
        """Report a route, tidied as far as time allows, if it works in a fresh world."""
        clock = self.budget.clock
        before = clock.elapsed
        if not self._report_if_sound(inputs):
            return False
        spare = clock.left - _RUNS_AFTER_TIDYING * (clock.elapsed - before)
        if spare > 0:
            self._report_if_sound(tidy(self._world(), inputs, Clock(spare)))
        return True

    def _events_of(self, inputs: bytes) -> set[str]:
        world = self._world()
        names: set[str] = set()
        for buttons in inputs:
            self.budget.clock.check(_GRACE)
            names.update(event.name for event in world.step(buttons))
        return names

    def _report_if_sound(self, inputs: bytes) -> bool:
        names = self._events_of(inputs)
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
