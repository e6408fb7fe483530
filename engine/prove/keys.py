"""Decides which states of a world the search treats as the same."""

from typing import Final

from mypy_extensions import i64

from engine.game.entity import Entity, owner
from engine.game.world import ASKED_BUTTONS, ASKED_TICK, World
from engine.kinds.enemies import Gun
from engine.kinds.route import Route
from engine.kinds.shots import fade
from engine.kinds.solids import crumble
from engine.physics.body import Body
from engine.physics.controller import Controller
from engine.physics.units import PIXEL, magnitude, sign
from engine.prove.values import PRIME, mix, number_of

_NEAR_TILES: Final = 5
_NEAR_PATH_TILES: Final = 8
_SMALL_NUMBER: Final = 8
_AMPLE_HEALTH: Final = 1 << 20


class Grain:
    """How finely one pass searches."""

    def __init__(
        self, ticks: i64, parts: i64, speeds: i64, thorough: bool, *, every_move: bool = False
    ) -> None:
        self.ticks = ticks
        """How long buttons are held."""
        self.parts = parts
        """How many places across a tile are told apart; 0 tells every state apart."""
        self.speeds = speeds
        """How many speeds between rest and a run or a jump are told apart."""
        self.thorough = thorough
        """It takes harm, shoots, and waits for what is slow."""
        self.every_move = every_move
        """It tries every input that does anything, and not only those that usually help."""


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
        self.declared = tuple(world._state)
        self.counts_respawn = False
        """Where the player would come back, and how often, is part of the state."""
        self.shots_are_heeded = own_rules and _has_own_hooks(world, "shot")
        self.ducks_in_air = False
        """The player can crouch at any time, and so need not do it long before an obstacle."""
        self.state: i64 = 0
        self.surroundings: i64 = 0
        """All of `state` but the player's body."""
        self.progress: i64 = 0
        """Doors, switches, crates and the like: what makes an old place worth a new visit."""
        self.phase: i64 = 0
        """Roughly where the platforms near the player are."""
        self.restless = False
        """Something near the player moves by itself, so waiting may help."""
        self.creeping = False
        """Waiting long enough is sure to make a different state."""
        self.patience: i64 = 0
        """The ticks in which the slowest thing that moves is sure to be told from what it is."""
        self.threatened = False
        self.has_target = False
        """Under a game's own rules, a shot could make a difference."""

    def column(self) -> i64:
        return (self.body.x + (self.body.width >> 1)) // self.tile_width

    def row(self) -> i64:
        return (self.body.y + self.body.height - 1) // self.tile_height

    def place(self) -> i64:
        return mix(mix(self.progress, self.column()), self.row())

    def reserve(self) -> i64:
        """Return what `state` leaves out of the player's fitness. More of it is never worse."""
        controller = self.controller
        if controller is None or not self.far_sighted:
            return 0
        health = self._health() * PIXEL if self.smites else 0
        return health + controller.dose + controller.invulnerable

    def _health(self) -> i64:
        health = self.player._values().get("health")
        return min(int(health), _AMPLE_HEALTH) if isinstance(health, (int, float)) else 0

    def read(self) -> None:
        """Bring the sums up to date with the world."""
        world = self.world
        self.state = 0
        self.progress = len(world._state.get("keys", ())) if not self.own_rules else 0
        self.phase = self.patience = 0
        self.restless = self.own_rules
        self.creeping = self.threatened = self.has_target = False
        world._pantry.admit()
        if self.own_rules:
            self._add_own_state()
        elif self.counts_respawn:
            respawn = (world._state["checkpoint"], world._state["lives"])
            self.state = mix(self.state, number_of(respawn, []))
        for body in world._pantry.roster.awake:
            if body is not self.body and not self._is_idle_shot(owner(body)):
                self._add(body)
        for entity in world._ledger.entities:
            if entity._kind.name == "switch" and entity._values().get("on"):
                self.progress = (self.progress + mix(entity._body.order, 1)) % PRIME
        self.surroundings = mix(self.state, self.progress)
        self.state = mix(self.surroundings, self.of_player())

    def exactly_of_player(self) -> i64:
        """Return a number for what `of_player` rounds."""
        body = self.body
        key = mix(mix(mix(mix(body.x, body.y), body.rest_x), body.rest_y), body.vx)
        controller = self.controller
        if controller is not None and not self.smites:
            key = mix(key, controller.dose)
        return mix(key, body.vy)

    def of_player(self) -> i64:
        body = self.body
        feel = self.world._feel
        key = mix(mix(body.x // self.across, (body.y + body.height) // self.along), body.height)
        key = mix(key, sign(body.vx) * ((magnitude(body.vx) + (self.run >> 1)) // self.run))
        key = mix(mix(key, body.vy // self.jump), 1 if body.on_ground else 0)
        if self.exact:
            key = mix(mix(mix(key, body.rest_x), body.rest_y), body.facing)
        controller = self.controller
        if controller is None:
            key = mix(key, self._health())
            return key if self.grain.every_move else mix(key, self.world._held)
        if not self.smites:
            key = mix(mix(key, self._health()), controller.dose * 4 // PIXEL)
        ticks = self.grain.ticks
        key = mix(mix(key, controller.mode), (controller.lock + ticks - 1) // ticks)
        key = mix(mix(key, controller.air_jumps), 1 if controller.jumping else 0)
        key = mix(key, controller.momentum // self.run)
        key = mix(key, (max(controller.invulnerable, controller.shield) + 11) // 12)
        if not body.on_ground:
            key = mix(key, (controller.coyote + ticks - 1) // ticks)
            if controller.ground_vx or controller.ground_vy or controller.thrown:
                key = mix(key, controller.ground_vx // self.run)
                key = mix(key, controller.ground_vy // self.jump)
                key = mix(key, controller.thrown // self.jump)
        if feel.dash:
            key = mix(mix(key, 1 if controller.can_dash else 0), (controller.dash_wait + 5) // 6)
        if self.grain.every_move:
            key = mix(mix(key, 1 if controller.buffer else 0), 1 if controller.ladder_wait else 0)
        elif self.world._asked & ASKED_BUTTONS:  # The others try each button held on and anew.
            key = mix(key, self.world._held)
        if self.exact:
            key = mix(mix(key, number_of(controller.save(), [])), self.world._held)
        return key

    def _is_idle_shot(self, entity: Entity) -> bool:
        return self.own_rules and not self.has_target and fade in entity._kind.each_tick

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
            if self.far_sighted:  # An enemy is good for as many bounces as it has health.
                self.state = mix(self.state, number_of(entity._values().get("health"), []))
            self._wait_for(body, route, 2 * self.blur * max(self.across, self.along))
            self.restless = self.threatened = True
            self.creeping = self.creeping or body.vx != 0 or body.vy != 0 or isinstance(route, Gun)

    def _add_solid(self, entity: Entity, body: Body) -> None:
        route = entity._fixed
        if body.loose:
            tile = mix(body.x // self.tile_width, body.y // self.tile_height)
            self.progress = mix(self.progress, tile)
            self.state = mix(self.state, self._spot(body, self.blur))
            self.restless = self.restless or not body.on_ground or not body.plain
            if body.surface is not None:
                self._wait_to_cross(self.blur * self.across, magnitude(body.surface.conveyor))
            if body.zone is not None:
                self._wait_to_cross(self.blur * self.across, magnitude(body.zone.wind_x))
        elif isinstance(route, Route):
            if self.far_sighted or self._is_near_path(entity, route):
                travelled: i64 = int(entity._values()["_travelled"]) // PIXEL
                stride = max(min(self.across, route.speed * self.grain.ticks // PIXEL), 1)
                if self.far_sighted:
                    stride = self.blur * self.across
                self.state = mix(self.state, travelled // stride)
                self._wait_for(body, route, stride)
                self.phase = mix(self.phase, travelled // (2 * self.tile_width))
                self.restless = True
                self.creeping = self.creeping or body.vx != 0 or body.vy != 0
        elif crumble in entity._kind.each_tick:
            timer = entity._values().get("_timer")
            self.state = mix(self.state, body.order)
            near = self.far_sighted or self._is_near(body, _NEAR_TILES)
            if near and isinstance(timer, int) and timer:
                self.state = mix(mix(self.state, self._moment(timer)), body.solidity)
                self.restless = True
                self.creeping = self.creeping or timer > 1
        elif not body.ticking:
            self.progress = mix(self.progress, body.order)

    def _wait_for(self, body: Body, route: object, pixels: i64) -> None:
        speed = magnitude(body.vx)
        if body.gravity == 0:
            speed = max(speed, magnitude(body.vy))
        if speed and isinstance(route, Route):
            speed = route.speed
        self._wait_to_cross(pixels, speed)

    def _wait_to_cross(self, pixels: i64, speed: i64) -> None:
        if speed:
            self.patience = max(self.patience, pixels * PIXEL // speed + 1)

    def _spot(self, body: Body, blur: i64) -> i64:
        return mix(body.x // (blur * self.across), body.y // (blur * self.along))

    def _moment(self, ticks: i64) -> i64:
        length = self.grain.ticks * self.blur * self.blur * self.blur
        self.patience = max(self.patience, length)
        return ticks // length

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
        bodies = world._pantry.bodies()
        self.has_target = self.shots_are_heeded
        for body in bodies:
            self.has_target = self.has_target or (shot is not None and shot.hits & body.group != 0)
        gone: list[Entity] = []
        self._add_values(world._state, None, gone)
        still: i64 = 0
        for body in bodies:
            entity = owner(body)
            if self._is_idle_shot(entity):
                continue
            self._add_values(entity._values(), entity, gone)
            if body is self.body:
                continue
            if body.gravity == 0 and body.vx == 0 and body.vy == 0:
                # Telling each set of coins apart would swamp a pass that only looks for a route.
                if entity._kind.name != "coin":
                    still += 1
                elif not self.far_sighted:
                    continue
                self.state = mix(mix(self.state, self._spot(body, 1)), entity._kind.number)
            elif self._is_driven(entity):
                self.state = mix(mix(mix(self.state, self._spot(body, 1)), body.vx), body.vy)
                self._wait_for(body, None, max(self.across, self.along))
                self.creeping = True
        at = 0
        while at < len(gone):
            self._add_values(gone[at]._values(), gone[at], gone)
            at += 1
        self.progress = mix(self.progress, still)
        self.state = mix(self.state, world._random % PRIME)
        if world._asked & ASKED_TICK:
            self.state = mix(self.state, world._tick // (1 if self.exact else 4 * self.grain.ticks))

    def _is_driven(self, entity: Entity) -> bool:
        """Does a rule, and not gravity or a path, move it in a way that this pass must follow?"""
        body = entity._body
        if isinstance(entity._fixed, Route) or body.loose:
            return False
        if body.structural:
            return self.far_sighted or self._is_near(body, _NEAR_PATH_TILES)
        return self.far_sighted and body.gravity == 0

    def _add_values(
        self, values: dict[str, object], entity: Entity | None, gone: list[Entity]
    ) -> None:
        """Add the state of an entity, or else of the world."""
        timer = None if entity is None or not values else _built_in_timer(entity)
        declared = len(self.declared if entity is None else entity._kind.state)
        for name, value in values.items():
            if name == timer:
                continue
            number = number_of(value, gone)
            self.state = mix(self.state, number)
            if len(values) != declared:
                self.state = mix(self.state, number_of(name, gone))
            # Other numbers are usually timers and scores, and would make every tick novel.
            small = entity is None and isinstance(value, int) and 0 <= value <= _SMALL_NUMBER
            if small or isinstance(value, (bool, str, tuple)):
                self.progress = mix(self.progress, number)


def _built_in_timer(entity: Entity) -> str | None:
    """Return the state that a built-in hook runs for this entity, and that its body stands for."""
    if isinstance(entity._fixed, Route):
        return "_travelled"
    if crumble in entity._kind.each_tick:
        return "_timer"
    return "_ticks" if fade in entity._kind.each_tick else None


def _has_own_hooks(world: World, name: str) -> bool:
    kind = world._kinds.get(name)
    if kind is None:
        return False
    hooks = kind.each_tick + kind.on_spawn + kind.on_blocked + kind.on_leave + kind.on_death
    own = any(getattr(hook, "__module__", "") != fade.__module__ for hook in hooks)
    return own or any(other.hits & kind.group for other in world._kinds.values())


def _cycle(entity: Entity) -> i64:
    gun = entity._fixed
    return gun.interval if isinstance(gun, Gun) else 1
