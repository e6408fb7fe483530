"""One pass of the route search, at one grain."""

from typing import Final

from mypy_extensions import i64

from engine.game.entity import owner
from engine.game.events import Event
from engine.game.snapshot import Snapshot
from engine.game.world import World
from engine.physics.controller import KEY_ACTION, KEY_DASH, KEY_JUMP, KEY_LEFT, KEY_RIGHT
from engine.prove.frontier import Frontier, Node, Step
from engine.prove.keys import Grain, Keys, mix
from engine.prove.moves import can_jump, moves_from

_LONGEST_LEAP: Final = 300
_LONGEST_RUN_UP: Final = 24
_LONG_WAIT: Final = 30
_MOST_WAITS: Final = 120
QUEUE_LIMIT: Final = 24
"""Enough for a pass that looks for a way, and need not show that there is none."""
ITEMS: Final = ("coin", "key", "checkpoint")

# Sizes in bytes, measured on CPython 3.11, for keeping within a memory budget.
_NODE_BYTES: Final = 1100
_BODY_BYTES: Final = 32
_STATE_BYTES: Final = 260
_SEEN_BYTES: Final = 170
_PLACE_BYTES: Final = 1000


class Search:
    """Explores from a world's present state. It borrows the world only while `run` lasts."""

    def __init__(self, world: World, grain: Grain, own_rules: bool, far_sighted: bool) -> None:
        player = world._player
        assert player is not None
        self.world = world
        self.body = player._body
        self.grain = grain
        self.keys = Keys(world, player, grain, own_rules, far_sighted)
        self.frontier = Frontier()
        self.seen: set[int] = set()
        self.ticks: i64 = 0
        self.finish: Step | None = None
        """The last step of the first route found."""
        self.queue_limit = 0
        """Past this many waiting in one place, a new state is let go. 0 keeps them all."""
        self.stops_at_exit = True
        self.stops_at_death = False
        self.died = False
        self.impatient = False
        """It stopped waiting for something, so running out of states shows nothing."""
        self.tiles: set[tuple[int, int]] = set()
        self.touched: set[tuple[str, int, int]] = set()
        """The kind and the middle of the feet of each coin, key and checkpoint reached."""
        self.footholds: dict[int, tuple[int, int, Snapshot]] | None = None
        """While this is a dict, it gains the first state that stands in each place."""
        self.havens: set[int] = set()
        """Places known to lead out. Standing in one sets `sheltered`."""
        self.sheltered = False
        self._step: Step | None = None
        self._column = self.keys.column()
        self._row = self.keys.row()
        self.tiles.add((self._column, self._row))
        self._keep()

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
        """Go on for about this many ticks, or until a route is found or the states run out."""
        limit = self.ticks + ticks
        while self.ticks < limit and not self.is_done():
            self._expand(self.frontier.pop())

    def _expand(self, node: Node) -> None:
        keys = self.keys
        self._rewind(node)
        keys.read()
        restless = keys.restless
        grounded = self.body.on_ground and self.body.vy >= 0
        for buttons in moves_from(keys):
            self._rewind(node)
            if self._press(buttons) and self._hold(buttons, self.grain.ticks - 1):
                self._keep()
        if keys.smites:
            self._smite(node)
        if not grounded:
            return
        if restless:
            self._rewind(node)
            self._wait()
        for direction in (KEY_RIGHT, KEY_LEFT):
            self._rewind(node)
            self._leap(direction)
            self._rewind(node)
            if self._run_off_edge(direction):
                self._leap(direction)

    def _wait(self) -> None:
        """Stand still until something is seen to have changed, however slowly it moves."""
        keys = self.keys
        keys.read()
        start = keys.state
        for _ in range(i64(_MOST_WAITS)):
            if not self._hold(0, _LONG_WAIT):
                return
            keys.read()
            if keys.state != start or not keys.creeping:
                self._keep()
                return
        self.impatient = True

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
        self.world.restore(node.snapshot)
        self._step = node.step

    def _leap(self, direction: i64) -> None:
        """Make a whole jump, which is never merged with another in flight."""
        buttons = direction | KEY_JUMP
        if self._press(buttons) and self._hold(buttons, _LONGEST_LEAP):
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

    def _press(self, buttons: i64) -> bool:
        """Run the first tick of a move, letting go first of any button that it must press anew."""
        controller = self.keys.controller
        anew: i64 = KEY_DASH | KEY_ACTION
        if controller is None or (
            can_jump(controller) and not (controller.jumping and self.body.vy < 0)
        ):
            anew |= KEY_JUMP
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
                return False
            if name == "hurt" and not self.grain.thorough:
                return False
            complete = complete or name == "level_complete"
        for event in events:
            if event.name in ITEMS and "x" in event.data:
                self.touched.add((event.name, event.data["x"], event.data.get("y", 0)))
        if complete and self.finish is None:
            self.finish = self._step
        return not complete

    def _keep(self) -> None:
        keys = self.keys
        if not self.body.alive:
            return
        keys.read()
        if keys.state in self.seen:
            return
        place = keys.place()
        queue = mix(place, keys.phase)
        if self.queue_limit and self.frontier.waiting_in(queue) >= self.queue_limit:
            return
        self.seen.add(keys.state)
        snapshot = self.world.snapshot()
        self.frontier.push(queue, Node(snapshot, self._step))
        if self.body.on_ground:
            self.sheltered = self.sheltered or place in self.havens
            if self.footholds is not None and place not in self.footholds:
                self.footholds[place] = (keys.column(), keys.row(), snapshot)
