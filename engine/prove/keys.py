"""Decides which states of a world the search treats as the same."""

import zlib
from typing import Final

from mypy_extensions import i64

from engine.game.entity import Entity, owner
from engine.game.world import ASKED_BUTTONS, ASKED_TICK, World
from engine.kinds.enemies import Gun
from engine.kinds.route import Route
from engine.physics.body import Body
from engine.physics.controller import KEY_JUMP, Controller
from engine.physics.units import PIXEL, magnitude, sign

_PRIME: Final = 4_398_046_511_093
_MULTIPLIER: Final = 1_000_003
_NEAR_TILES: Final = 5
_NEAR_PATH_TILES: Final = 8
_SMALL_NUMBER: Final = 8
_AMPLE_HEALTH: Final = 1 << 20
_COUNTED_ELSEWHERE: Final = ("checkpoint", "_travelled", "_timer", "_ticks")


def mix(total: i64, value: i64) -> i64:
    return (total * _MULTIPLIER + value) % _PRIME


class Grain:
    """How finely one pass searches."""

    def __init__(self, ticks: i64, parts: i64, speeds: i64, thorough: bool) -> None:
        self.ticks = ticks
        """How long buttons are held."""
        self.parts = parts
        """How many places across a tile are told apart; 0 tells every state apart."""
        self.speeds = speeds
        """How many speeds between rest and a run or a jump are told apart."""
        self.thorough = thorough
        """It takes harm and shoots, and so can run out of states with a clear conscience."""


class Keys:
    """Sums a world up as numbers. Equal `state` means near enough the same."""

    def __init__(
        self, world: World, player: Entity, grain: Grain, own_rules: bool, far_sighted: bool
    ) -> None:
        grid = world._space.grid
        controller = player._controller
        self.world = world
        self.player = player
        self.body = player._body
        self.controller: Controller | None = controller
        self.grain = grain
        self.own_rules = own_rules
        self.far_sighted = far_sighted
        self.smites = far_sighted and not own_rules
        """Enemies are removed at will, which does all that shots can in far fewer states."""
        self.tile_width = grid.cell_width
        self.tile_height = grid.cell_height
        exact = grain.parts == 0
        self.exact = exact
        self.across: i64 = 1 if exact else max(grid.cell_width // grain.parts, 1)
        self.along: i64 = 1 if exact else max(grid.cell_height // grain.parts, 1)
        self.run: i64 = 1 if exact else max(world._feel.run // grain.speeds, 1)
        self.jump: i64 = 1 if exact else max(world._feel.jump // (2 * grain.speeds), 1)

        # Other bodies count more coarsely than the player, most of all where every one counts.
        self.blur: i64 = 2 if far_sighted else 1
        self.state: i64 = 0
        self.progress: i64 = 0
        """Doors, switches, crates and the like: what makes an old place worth a new visit."""
        self.phase: i64 = 0
        """Roughly where the platforms near the player are."""
        self.restless = False
        """Something near the player moves by itself, so waiting may help."""
        self.creeping = False
        """Waiting long enough is sure to make a different state."""
        self.threatened = False
        self.has_target = False
        """Under a game's own rules, there is something that a shot can hit."""

    def column(self) -> i64:
        return (self.body.x + (self.body.width >> 1)) // self.tile_width

    def row(self) -> i64:
        return (self.body.y + self.body.height - 1) // self.tile_height

    def place(self) -> i64:
        return mix(mix(self.progress, self.column()), self.row())

    def read(self) -> None:
        """Bring the sums up to date with the world."""
        world = self.world
        self.state = self._of_player()
        self.progress = len(world._state.get("keys", ())) if not self.own_rules else 0
        self.phase = 0
        self.restless = self.own_rules
        self.creeping = self.threatened = self.has_target = False
        world._pantry.admit()
        for body in world._pantry.roster.awake:
            if body is not self.body:
                self._add(body)
        for entity in world._ledger.entities:
            if entity._kind.name == "switch" and entity._values().get("on"):
                self.progress = (self.progress + mix(entity._body.order, 1)) % _PRIME
        if self.own_rules:
            self._add_own_state()
        self.state = mix(self.state, self.progress)

    def _of_player(self) -> i64:
        body = self.body
        feel = self.world._feel
        key = mix(mix(body.x // self.across, (body.y + body.height) // self.along), body.height)
        key = mix(key, sign(body.vx) * ((magnitude(body.vx) + (self.run >> 1)) // self.run))
        key = mix(mix(key, body.vy // self.jump), 1 if body.on_ground else 0)
        health = self.player._values().get("health")
        key = mix(key, min(int(health), _AMPLE_HEALTH) if isinstance(health, (int, float)) else 0)
        if self.exact:
            key = mix(mix(mix(key, body.rest_x), body.rest_y), body.facing)
        controller = self.controller
        if controller is None:
            return mix(key, self.world._held)
        ticks = self.grain.ticks
        key = mix(mix(key, controller.mode), (controller.lock + ticks - 1) // ticks)
        key = mix(mix(key, controller.air_jumps), 1 if controller.jumping else 0)
        key = mix(mix(key, controller.momentum // self.run), controller.dose * 4 // PIXEL)
        key = mix(key, (controller.invulnerable + 11) // 12)
        if not body.on_ground:
            key = mix(key, (controller.coyote + ticks - 1) // ticks)
        if feel.dash:
            key = mix(mix(key, 1 if controller.can_dash else 0), (controller.dash_wait + 5) // 6)
        if self.world._asked & ASKED_BUTTONS:
            key = mix(key, self.world._held)
        if self.exact:
            key = mix(mix(key, controller.buffer), self.world._held & KEY_JUMP)
        return key

    def _add(self, body: Body) -> None:
        entity = owner(body)
        route = entity._fixed
        if body.structural:
            self._add_solid(entity, body)
        elif self._is_near(body, _NEAR_TILES) or self.far_sighted:
            moving = body.vx != 0 or body.vy != 0 or body.ticking
            if not moving and body.gravity == 0:
                return
            key = mix(self._spot(body, 2 * self.blur), sign(body.vx))
            self.state = mix(mix(self.state, key), sign(body.vy) + 3 * entity._kind.number)
            if body.ticking and not isinstance(route, Route) and body.vx == 0:
                self.state = mix(self.state, self._moment(self.world._tick % _cycle(entity)))
            self.restless = self.threatened = True
            self.creeping = self.creeping or body.vx != 0 or body.vy != 0 or isinstance(route, Gun)

    def _add_solid(self, entity: Entity, body: Body) -> None:
        route = entity._fixed
        if body.loose:
            tile = mix(body.x // self.tile_width, body.y // self.tile_height)
            self.progress = mix(self.progress, tile)
            self.state = mix(self.state, self._spot(body, self.blur))
            self.restless = self.restless or not body.on_ground or not body.plain
        elif isinstance(route, Route):
            if self.far_sighted or self._is_near_path(entity, route):
                travelled: i64 = int(entity._values()["_travelled"]) // PIXEL
                stride = max(min(self.across, route.speed * self.grain.ticks // PIXEL), 1)
                if self.far_sighted:
                    stride = self.blur * self.across
                self.state = mix(self.state, travelled // stride)
                self.phase = mix(self.phase, travelled // (2 * self.tile_width))
                self.restless = True
                self.creeping = self.creeping or body.vx != 0 or body.vy != 0
        elif not body.ticking:
            self.progress = mix(self.progress, body.order)
        elif self.far_sighted or self._is_near(body, _NEAR_TILES):
            timer = entity._values().get("_timer")
            if isinstance(timer, int) and timer:
                self.state = mix(mix(self.state, body.order), self._moment(timer))
                self.state = mix(self.state, body.solidity)
                self.restless = True
                self.creeping = self.creeping or timer > 1

    def _spot(self, body: Body, blur: i64) -> i64:
        return mix(body.x // (blur * self.across), body.y // (blur * self.along))

    def _moment(self, ticks: i64) -> i64:
        return ticks // (self.grain.ticks * self.blur * self.blur * self.blur)

    def _is_near(self, other: Body, tiles: i64) -> bool:
        return self._is_within(
            other.x, other.y, other.x + other.width, other.y + other.height, tiles
        )

    def _is_near_path(self, entity: Entity, route: Route) -> bool:
        body = entity._body
        x, y = route.place(int(entity._values()["_travelled"]))
        left = body.x - x // PIXEL
        top = body.y - y // PIXEL
        return self._is_within(
            left + route.left,
            top + route.top,
            left + route.right + body.width,
            top + route.bottom + body.height,
            _NEAR_PATH_TILES,
        )

    def _is_within(self, left: i64, top: i64, right: i64, bottom: i64, tiles: i64) -> bool:
        across = tiles * self.tile_width
        along = tiles * self.tile_height
        return self.body.overlaps(left - across, top - along, right + across, bottom + along)

    def _add_own_state(self) -> None:
        """A game's own rules may hang anything on state, chance or the clock."""
        world = self.world
        shot = world._kinds.get("shot")
        self._add_values(world._state, True)
        still: i64 = 0
        for body in world._pantry.bodies():
            entity = owner(body)
            if entity._kind.name == "coin":
                continue
            self._add_values(entity._values(), False)
            self.has_target = self.has_target or (shot is not None and shot.hits & body.group != 0)
            if body.gravity == 0 and body.vx == 0 and body.vy == 0 and not body.steered:
                still += 1
                self.state = mix(self.state, self._spot(body, 1))
        self.progress = mix(self.progress, still)
        self.state = mix(self.state, world._random % _PRIME)
        if world._asked & ASKED_TICK:
            self.state = mix(self.state, world._tick // (4 * self.grain.ticks))

    def _add_values(self, values: dict[str, object], of_world: bool) -> None:
        for name, value in values.items():
            if name in _COUNTED_ELSEWHERE:
                continue
            number = _number(value)
            self.state = mix(self.state, number)
            # Other numbers are usually timers and scores, and would make every tick novel.
            if isinstance(value, (bool, str, tuple)) or (of_world and number <= _SMALL_NUMBER):
                self.progress = mix(self.progress, number)


def _number(value: object) -> i64:
    """Return a state value as a number that is the same in every process."""
    if isinstance(value, (int, float)):
        return hash(value) % _PRIME
    if isinstance(value, str):
        return zlib.crc32(value.encode("utf-8", "replace"))
    if isinstance(value, tuple):
        total: i64 = 1
        for item in value:
            total = mix(total, _number(item))
        return total
    return value._body.order + 1 if isinstance(value, Entity) else 0


def _cycle(entity: Entity) -> i64:
    gun = entity._fixed
    return gun.interval if isinstance(gun, Gun) else 1
