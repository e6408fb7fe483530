"""One pass of the route search, at one grain."""

from typing import Final

from mypy_extensions import i64

from engine.game.entity import owner
from engine.game.events import Event
from engine.game.snapshot import Snapshot
from engine.game.world import World
from engine.physics.cell import HAZARD
from engine.physics.controller import (
    CLIMBING,
    FREE,
    KEY_ACTION,
    KEY_DASH,
    KEY_DOWN,
    KEY_JUMP,
    KEY_LEFT,
    KEY_RIGHT,
)
from engine.physics.sweep import harm_margin
from engine.prove.clock import Clock
from engine.prove.frontier import Frontier, Node, Step
from engine.prove.keys import Grain, Keys
from engine.prove.moves import can_jump, is_heeded, moves_from
from engine.prove.values import mix, number_of

_LONGEST_LEAP: Final = 300
_LONGEST_RUN_UP: Final = 24
_LONG_WAIT: Final = 30
_LONGEST_HOLD: Final = 3600
_LONGEST_DEATH: Final = 180
_STEPS_BETWEEN_CHECKS: Final = 8
QUEUE_LIMIT: Final = 24
"""Enough for a pass that looks for a way, and need not show that there is none."""
ITEMS: Final = ("coin", "key", "checkpoint")

# Sizes in bytes, measured on CPython 3.11, for keeping within a memory budget.
_NODE_BYTES: Final = 1100
_BODY_BYTES: Final = 32
_STATE_BYTES: Final = 260
_SEEN_BYTES: Final = 180
_PLACE_BYTES: Final = 1000


class Search:
    """Explores from a world's present state. It borrows the world only while `run` lasts."""

    def __init__(
        self, world: World, grain: Grain, own_rules: bool, far_sighted: bool, clock: Clock
    ) -> None:
        player = world._player
        assert player is not None
        self.world = world
        self.body = player._body
        self.grain = grain
        self.keys = Keys(world, player, grain, own_rules, far_sighted)
        self.frontier = Frontier()
        self.seen: dict[int, int] = {}
        """The best reserve with which each state was met."""
        self.ticks: i64 = 0
        self.finish: Step | None = None
        """The last step of the first route found."""
        self.finish_death: tuple[int, int] | None = None
        """The tile of that route's last death, if it has any."""
        self.queue_limit = 0
        """Past this many waiting in one place, a new state is let go. 0 keeps them all."""
        self.stops_at_exit = True
        self.stops_at_death = False
        self.died = False
        self.has_gaps = False
        """There was something that it could not follow, so running out of states shows nothing."""
        self.tiles: set[tuple[int, int]] = set()
        self.touched: set[tuple[str, int, int]] = set()
        """The kind and the middle of the feet of each coin, key and checkpoint reached."""
        self.footholds: dict[int, tuple[int, int, Snapshot]] | None = None
        """While this is a dict, it gains the first state that stands in each place."""
        self.havens: set[int] = set()
        """Places known to lead out. Standing in one sets `sheltered`."""
        self.sheltered = False
        self._clock = clock
        self._steps: i64 = 0
        self._step: Step | None = None
        self._death: tuple[int, int] | None = None
        self._outlives_death = False
        self._died_in: set[int] | None = None
        """While this is a set, the player may die at will, once in each place."""
        self._deaths: set[int] = set()
        self._slimmed: i64 = 0
        self._column = self.keys.column()
        self._row = self.keys.row()
        self.tiles.add((self._column, self._row))
        self._keep()

    def go_on_after_death(self, at_will: bool = False) -> None:
        self._outlives_death = self.keys.counts_respawn = True
        self._died_in = set() if at_will else None

    def slim_player(self, pixels: i64) -> None:
        """Let the player reach this much further into hazards, and crouch this much lower.

        Under the built-in rules they may also crouch in the air.
        """
        self.keys.ducks_in_air = not self.keys.own_rules
        body = self.body
        body.crouch_height = max(body.crouch_height - pixels, 1)
        if body.fragile:
            body.fragile = False
            self._slimmed = pixels

    def is_exhausted(self) -> bool:
        return self.frontier.size == 0

    def is_done(self) -> bool:
        found = (self.stops_at_exit and self.finish is not None) or (
            self.stops_at_death and self.died
        )
        return found or self.sheltered or self.is_exhausted()

    def memory(self) -> int:
        """Return roughly how many bytes the pass holds."""
        world = self.world
        bodies = len(world._pantry.roster.awake)
        node = _NODE_BYTES + bodies * _BODY_BYTES + len(world._ledger.entities) * _STATE_BYTES
        node += 8 * len(world._pantry._taken)
        places = self.frontier.place_count() * _PLACE_BYTES
        return int(self.frontier.size) * node + len(self.seen) * _SEEN_BYTES + places

    def run(self, ticks: int) -> None:
        """Go on for about this many ticks, or until a route is found or the states run out.

        Raise OutOfBudgetError as soon as the clock runs out.
        """
        limit = self.ticks + ticks
        while self.ticks < limit and not self.is_done():
            self._expand(self.frontier.pop())

    def _expand(self, node: Node) -> None:
        keys = self.keys
        self._rewind(node)
        keys.read()
        restless = keys.restless
        grounded = self.body.on_ground and self.body.vy >= 0
        climbing = keys.controller is not None and keys.controller.mode == CLIMBING
        every_way = self.grain.every_move and is_heeded(keys)
        held = self.world._held
        for buttons in moves_from(keys):
            self._rewind(node)
            self._move(buttons, 0 if every_way else self._to_press_anew())
            if every_way and buttons & held:
                self._rewind(node)
                self._move(buttons, held)
        if keys.smites:
            self._smite(node)
        if restless and (grounded or (climbing and self.grain.thorough)):
            self._rewind(node)
            self._wait()
        if grounded:
            self._leaps(node, KEY_RIGHT)
            self._leaps(node, KEY_LEFT)
            self._die_at_will(node)

    def _move(self, buttons: i64, anew: i64) -> None:
        keys = self.keys
        start = keys.of_player()
        exactly = keys.exactly_of_player()
        if keys.ducks_in_air and buttons & KEY_DOWN and not self.body.on_ground:
            self.body.set_height(self.body.crouch_height)
            self.world._space.moved(self.body)
        if not (self._press(buttons, anew) and self._hold(buttons, self.grain.ticks - 1)):
            return
        self._keep()
        if self.grain.thorough and keys.of_player() == start:
            self._hold_on(buttons, start, exactly)

    def _hold_on(self, buttons: i64, start: i64, exactly: i64) -> None:
        """Keep holding while the player changes by less than is told apart, so that it adds up."""
        keys = self.keys
        met = {int(exactly)}
        limit = self.ticks + _LONGEST_HOLD
        while keys.of_player() == start:
            now = keys.exactly_of_player()
            if now in met:
                return
            met.add(now)
            if self.ticks >= limit:
                self.has_gaps = True
                return
            if not self._hold(buttons, self.grain.ticks):
                return
        self._keep()

    def _wait(self) -> None:
        """Stand still until something has changed, and then until the slowest thing has."""
        keys = self.keys
        keys.read()
        start = keys.state
        limit = self.ticks + _LONGEST_HOLD
        end = self.ticks + (keys.patience if self.grain.thorough else 0)
        while True:
            if not self._hold(0, _LONG_WAIT):
                return
            keys.read()
            if keys.state != start or not keys.creeping:
                break
            if self.ticks >= limit:
                self.has_gaps = True
                return
        self._keep()
        if end > limit:
            self.has_gaps = True
        elif end > self.ticks:
            while end > self.ticks:
                if not self._tick(0):
                    return
            self._keep()

    def _die_at_will(self, node: Node) -> None:
        if self._died_in is None:
            return
        self._rewind(node)
        self.keys.read()
        place = mix(self.keys.place(), number_of(self.world._state["checkpoint"], []))
        if place not in self._died_in:
            self._died_in.add(place)
            self.world._kill(self.keys.player, "hurt")
            self._tick(0)

    def _smite(self, node: Node) -> None:
        world = self.world
        self._rewind(node)
        shot = world._kinds.get("shot")
        for body in world._pantry.roster.awake:
            if shot is not None and body.group & shot.hits:
                self._rewind(node)
                world.remove(owner(body))
                self._keep()

    def _rewind(self, node: Node) -> None:
        self._mind_the_clock()
        self.world.restore(node.snapshot)
        self._step = node.step
        self._death = node.death

    def _mind_the_clock(self) -> None:
        self._steps += 1
        if self._steps % _STEPS_BETWEEN_CHECKS == 0:
            self._clock.check()

    def _leaps(self, node: Node, direction: i64) -> None:
        self._rewind(node)
        self._leap(direction)
        self._rewind(node)
        if self._run_off_edge(direction):
            self._leap(direction)
        if not self.grain.every_move:
            return
        if not self.keys.ducks_in_air:
            self._rewind(node)
            self._leap(direction | KEY_DOWN)
        # The lowest jump of all, which is shorter than a move.
        self._rewind(node)
        if self._press(direction | KEY_JUMP, KEY_JUMP) and self._hold(direction, _LONGEST_LEAP):
            self._keep()

    def _leap(self, direction: i64) -> None:
        """Make a whole jump, which is never merged with another in flight."""
        buttons = direction | KEY_JUMP
        if self._press(buttons, self._to_press_anew()) and self._hold(buttons, _LONGEST_LEAP):
            self._keep()

    def _run_off_edge(self, direction: i64) -> bool:
        """Run to the last tick on which a jump still works, if an edge is near."""
        controller = self.keys.controller
        body = self.body
        if controller is None:
            return False
        for _ in range(i64(_LONGEST_RUN_UP)):
            if not self._tick(direction) or body.vx == 0:
                return False
            if not body.on_ground:
                break
        if body.on_ground or controller.feel.coyote == 0:
            return False
        while controller.coyote > 2 and not body.on_ground:
            if not self._tick(direction):
                return False
        return True

    def _to_press_anew(self) -> i64:
        controller = self.keys.controller
        anew: i64 = KEY_DASH | KEY_ACTION
        if controller is None or (
            can_jump(controller) and not (controller.jumping and self.body.vy < 0)
        ):
            anew |= KEY_JUMP
        return anew

    def _press(self, buttons: i64, anew: i64) -> bool:
        """Run the first tick of a move, letting go first of any button that it must press anew."""
        if self.world._held & buttons & anew and not self._tick(buttons & ~anew):
            return False
        return self._tick(buttons)

    def _hold(self, buttons: i64, ticks: i64) -> bool:
        """Keep holding, but stop on landing. Say whether the run can go on."""
        body = self.body
        for _ in range(ticks):
            airborne = not body.on_ground
            if not self._tick(buttons):
                return False
            if airborne and body.on_ground:
                break
        return True

    def _tick(self, buttons: i64) -> bool:
        """Run a tick, and say whether the move can go on."""
        if not self._step_world(buttons):
            return False
        if self._slimmed and self._is_burnt():
            self.world._kill(self.keys.player, "hazard")
        if self.body.alive:
            return True
        if self._outlives_death:
            self._come_back()
        elif self.world._player is not self.keys.player:
            self.has_gaps = True
        return False

    def _is_burnt(self) -> bool:
        body = self.body
        margin = harm_margin(body) + self._slimmed
        right = body.x + body.width - margin
        bottom = body.y + body.height - self._slimmed
        left = body.x + margin
        top = body.y + margin
        grid = self.world._space.grid
        return left < right and top < bottom and grid.covers(HAZARD, left, top, right, bottom)

    def _come_back(self) -> None:
        self._death = (self._column, self._row)
        if self.keys.smites:  # Under the built-in rules, where the player dies changes nothing.
            self.keys.read()
            if self.keys.surroundings in self._deaths:
                return
            self._deaths.add(self.keys.surroundings)
        for _ in range(i64(_LONGEST_DEATH)):
            if not self._step_world(0):
                return
            if self.body.alive:
                self._keep()
                return
        if self.world._player is not self.keys.player or self.world._state.get("_respawn_tick"):
            self.has_gaps = True

    def _step_world(self, buttons: i64) -> bool:
        self._mind_the_clock()
        step = self._step
        if step is not None and step.buttons == buttons:
            self._step = Step(step.before, buttons, step.ticks + 1)
        else:
            self._step = Step(step, buttons, 1)
        self.ticks += 1
        events = self.world.step(buttons)
        self._note_tile()
        return len(events) == 0 or self._heed(events)

    def _note_tile(self) -> None:
        column = self.keys.column()
        row = self.keys.row()
        if column != self._column or row != self._row:
            self._column = column
            self._row = row
            self.tiles.add((column, row))

    def _heed(self, events: list[Event]) -> bool:
        complete = False
        for event in events:
            name = event.name
            if name == "died" or name == "game_over":
                self.died = True
                self._death = (self._column, self._row)
                if name == "game_over" or not self._outlives_death:
                    return False
            if name == "hurt" and not self.grain.thorough:
                return False
            complete = complete or name == "level_complete"
        for event in events:
            if event.name in ITEMS and "x" in event.data:
                self.touched.add((event.name, event.data["x"], event.data.get("y", 0)))
        if complete and self.finish is None:
            self.finish = self._step
            self.finish_death = self._death
        return not complete

    def _simplify(self) -> None:
        """Change the player in ways that lose no route, and that spare many states."""
        keys = self.keys
        controller = keys.controller
        if controller is None:
            return
        if controller.mode == FREE:
            controller.buffer = 0  # Jump can be pressed again when it would fire.
        zone = self.body.zone
        if keys.smites and zone is not None and zone.heal > 0:
            # This is more than any wait could give.
            state = keys.player.state
            state["health"] = max(state["health"], keys.player._first["health"] + 1)
            controller.dose = 0

    def _keep(self) -> None:
        keys = self.keys
        if not self.body.alive:
            return
        if keys.far_sighted:
            self._simplify()
        keys.read()
        reserve = keys.reserve()
        best = self.seen.get(keys.state)
        if best is not None and best >= reserve:
            return
        place = keys.place()
        queue = mix(place, keys.phase)
        if self.queue_limit and self.frontier.waiting_in(queue) >= self.queue_limit:
            return
        self.seen[keys.state] = reserve
        snapshot = self.world.snapshot()
        self.frontier.push(queue, Node(snapshot, self._step, self._death))
        if self.body.on_ground:
            self.sheltered = self.sheltered or place in self.havens
            if self.footholds is not None and place not in self.footholds:
                self.footholds[place] = (keys.column(), keys.row(), snapshot)
