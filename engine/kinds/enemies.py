"""Walkers, flyers and turrets, and what happens when the player meets any enemy."""

from mypy_extensions import i64

from engine.game.entity import Entity
from engine.game.events import Hit
from engine.game.harm import hurt
from engine.game.rules import Rules
from engine.game.tuning import ticks_in
from engine.game.world import World
from engine.kinds.common import (
    announce,
    be_defeated,
    direction_of,
    properties_of,
    setting,
    speed_setting,
    towards,
    wound,
)
from engine.kinds.route import Route, path_of
from engine.kinds.shots import fire
from engine.physics.body import TOP, Body
from engine.physics.feel import Feel
from engine.physics.sweep import harm_margin
from engine.physics.units import MAX_MAP_SIDE, magnitude, nearest


def register(rules: Rules) -> None:
    rules.kind(
        "walker",
        tiles=(0.875, 0.875),
        group=("enemy", "walker"),
        state=properties_of("walker"),
        avoids_ledges=True,
    )
    rules.on_spawn("walker")(start_walking)
    rules.on_blocked("walker")(turn_round)

    rules.kind(
        "flyer",
        tiles=(0.875, 0.75),
        group=("enemy", "flyer"),
        gravity=0,
        blocked=False,
        state={**properties_of("flyer"), "_travelled": 0},
    )
    rules.on_spawn("flyer")(plan_flight)
    rules.each_tick("flyer")(fly)

    rules.kind(
        "turret", group=("enemy", "turret"), gravity=0, blocked=False, state=properties_of("turret")
    )
    rules.on_spawn("turret")(load_gun)
    rules.each_tick("turret")(aim_and_fire)

    for kind in ("walker", "flyer", "turret"):
        rules.on_death(kind)(be_defeated)
    rules.on_hit("player", "enemy")(meet_enemy)


def start_walking(world: World, walker: Entity) -> None:
    body = walker._body
    if body.vx == 0:
        body.vx = direction_of(world, walker) * speed_setting(world, walker)


def turn_round(world: World, walker: Entity, side: str) -> None:
    body = walker._body
    if side == "left":
        body.vx = magnitude(body.vx)
    elif side == "right":
        body.vx = -magnitude(body.vx)


def plan_flight(world: World, flyer: Entity) -> None:
    speed = speed_setting(world, flyer)
    reach = min(nearest(setting(flyer, "range") * world.level.tile_width), MAX_MAP_SIDE)
    flyer._fixed = path_of(world, flyer, speed) or Route(
        [(0, 0), (direction_of(world, flyer) * reach, 0)], False, speed
    )


def fly(world: World, flyer: Entity) -> None:
    route = flyer._fixed
    assert isinstance(route, Route)
    route.drive(flyer)


class Gun:
    def __init__(self, interval: i64, speed: i64, reach: i64) -> None:
        self.interval = interval
        self.speed = speed
        self.reach = reach


def load_gun(world: World, turret: Entity) -> None:
    turret._body.facing = direction_of(world, turret)
    turret._fixed = Gun(
        ticks_in(setting(turret, "interval")),
        speed_setting(world, turret),
        nearest(setting(turret, "range") * world.level.tile_width),
    )


def aim_and_fire(world: World, turret: Entity) -> None:
    gun = turret._fixed
    assert isinstance(gun, Gun)
    if world._tick % gun.interval != gun.interval >> 1:
        return
    body = turret._body
    player = world._player
    if player is not None and (not player.alive or _gap(body, player._body) > gun.reach):
        return
    body.facing = direction_of(world, turret)
    fire(world, "turret_shot", turret, body.y + body.height // 2, gun.speed)


def _gap(one: Body, other: Body) -> i64:
    """Return the space between two boxes on the axis where it is widest; negative in overlap."""
    return max(
        max(one.x - other.x - other.width, other.x - one.x - one.width),
        max(one.y - other.y - other.height, other.y - one.y - one.height),
    )


def stomp_speed(feel: Feel) -> i64:
    """Return a stomp's bounce, which from a walker's head goes less high than a jump."""
    return 3 * feel.jump // 4


def meet_enemy(world: World, hit: Hit) -> None:
    """Stomp on an enemy from above, and be hurt by it from anywhere else."""
    player = hit.source._body
    enemy = hit.target._body
    controller = hit.source._controller
    if hit._side == TOP:
        # Being thrown onto an enemy is no stomp.
        if player.vy >= 0 and (controller is None or not controller.was_just_hurt()):
            announce(world, "stomp", hit.source)
            wound(world, hit.target)
            if controller is not None:
                controller.bounce_off(enemy.y, stomp_speed(world._feel))
    elif controller is not None and controller.is_bouncing_past(enemy.y):
        return
    elif not -harm_margin(player) <= _gap(player, enemy) < 0:
        if controller is not None and not (controller.invulnerable or controller.shield):
            player.facing = towards(player, enemy)
        hurt(world, hit.source, 1)
