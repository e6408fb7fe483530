"""Entities that block: doors, crates, and platforms that move or crumble."""

from mypy_extensions import i64

from engine.game.entity import Entity
from engine.game.rules import Rules
from engine.game.tuning import ticks_in
from engine.game.world import World
from engine.kinds.common import announce, properties_of, setting, speed_setting
from engine.kinds.route import Route, path_of
from engine.physics.body import NOT_SOLID, SOLID_BOX
from engine.physics.placing import make_room
from engine.physics.shove import riders_of


def register(rules: Rules) -> None:
    rules.kind("crate", hits=("spring", "switch"), solid=True)
    rules.kind(
        "door", tiles=(1, 2), gravity=0, blocked=False, solid=True, state=properties_of("door")
    )

    rules.kind(
        "moving_platform",
        tiles=(3, 0.5),
        gravity=0,
        blocked=False,
        solid="one_way",
        state={**properties_of("moving_platform"), "_travelled": 0, "waiting": False},
    )
    rules.on_spawn("moving_platform")(lay_track)
    rules.each_tick("moving_platform")(travel)

    rules.kind(
        "crumbling_platform",
        tiles=(1, 0.5),
        gravity=0,
        blocked=False,
        solid=True,
        state={**properties_of("crumbling_platform"), "_timer": 0},
    )
    rules.each_tick("crumbling_platform")(crumble)


def lay_track(world: World, platform: Entity) -> None:
    platform._fixed = path_of(world, platform, speed_setting(world, platform))
    if not platform._values()["one_way"]:
        platform._body.solidity = SOLID_BOX
        make_room(world._space, platform._body)


def travel(world: World, platform: Entity) -> None:
    route = platform._fixed
    if not isinstance(route, Route):
        return
    if platform._values()["waiting"]:
        platform._body.vx = platform._body.vy = 0
    else:
        route.drive(platform)


def crumble(world: World, platform: Entity) -> None:
    """`_timer` counts down the ticks that it still holds, and then the ticks that it is gone."""
    space = world._space
    body = platform._body
    timer: i64 = int(platform._values()["_timer"])
    if timer > 1:
        platform.state["_timer"] = timer - 1
    elif body.solidity == NOT_SOLID:
        if not space.crowd.near(body.x, body.y, body.x + body.width, body.y + body.height):
            body.solidity = SOLID_BOX
            platform.state["_timer"] = 0
    elif timer == 1:
        riders = riders_of(space, body)
        body.solidity = NOT_SOLID
        for rider in riders:
            space.probe(rider)
        platform.state["_timer"] = max(ticks_in(setting(platform, "return_time")), 1)
        announce(world, "crumbled", platform)
    elif riders_of(space, body):
        platform.state["_timer"] = max(ticks_in(setting(platform, "delay")), 1)
