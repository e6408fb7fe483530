"""What the player touches: coins, keys, checkpoints, springs, switches, people and the exit."""

from engine.game.entity import Entity
from engine.game.events import Hit
from engine.game.rules import Rules
from engine.game.world import World
from engine.kinds.common import announce, properties_of, setting
from engine.physics.feel import launch_speed
from engine.physics.units import MAX_SPEED, nearest

_TILES: dict[str, tuple[float, float]] = {
    "coin": (0.75, 0.75),
    "key": (0.75, 0.75),
    "checkpoint": (1.0, 2.0),
    "exit": (1.0, 2.0),
    "npc": (1.0, 2.0),
    "spring": (1.0, 0.5),
    "switch": (1.0, 0.75),
}


def register(rules: Rules) -> None:
    rules.state.update(coins=0, keys=())
    for kind, tiles in _TILES.items():
        state = properties_of(kind)
        if kind == "switch":
            state["on"] = False
        rules.kind(kind, tiles=tiles, group=("item", kind), gravity=0, blocked=False, state=state)
    rules.on_spawn("switch")(wire_up)
    rules.on_hit("player", "coin")(take_coin)
    rules.on_hit("player", "key")(take_key)
    rules.on_hit("player", "checkpoint")(reach_checkpoint)
    rules.on_hit("player", "exit")(reach_exit)
    for group in ("player", "crate"):
        rules.on_hit(group, "spring")(spring_up)
        rules.on_hit(group, "switch")(throw_switch)


def color_of(value: object) -> str:
    """Return a key's or door's colour in the form that is compared."""
    return str(value).strip().casefold() or "gold"


def lock_color(entity: Entity) -> str:
    """Return the colour that a key or a door has now."""
    return color_of(entity._values().get("color", ""))


def take_coin(world: World, hit: Hit) -> None:
    world.remove(hit.target)
    world.state["coins"] += 1
    announce(world, "coin", hit.target)


def take_key(world: World, hit: Hit) -> None:
    color = lock_color(hit.target)
    world.remove(hit.target)
    world.state["keys"] = (*world.state["keys"], color)
    announce(world, "key", hit.target, {"color": color})
    for door in world.entities("door"):
        if lock_color(door) == color:
            _open(world, door)


def _open(world: World, door: Entity) -> None:
    world.remove(door)
    announce(world, "opened", door)


def reach_checkpoint(world: World, hit: Hit) -> None:
    if world.state["checkpoint"] is not hit.target:
        world.state["checkpoint"] = hit.target
        announce(world, "checkpoint", hit.target)


def reach_exit(world: World, hit: Hit) -> None:
    announce(world, "level_complete", hit.target, {"next": hit.target._values().get("next", "")})


def spring_up(world: World, hit: Hit) -> None:
    body = hit.source._body
    if body.vy < 0 or hit.target.kind != "spring":
        return
    gravity = world._feel.gravity if body.steered else max(body.gravity, 1)
    pixels = nearest(setting(hit.target, "height") * world.level.tile_height)
    # One tick of gravity comes off before the first move.
    speed = min(launch_speed(pixels, gravity, 0) + gravity, MAX_SPEED)
    controller = hit.source._controller
    if controller is None:
        body.vy = -speed
    else:
        controller.launch(speed)
    announce(world, "spring", hit.target)


def target_of(world: World, switch: Entity) -> Entity | None:
    target = switch._values().get("target")
    if isinstance(target, Entity):
        return target
    found = world.level._find(target)
    return None if found is None else world._placed.get(found.id)


def wire_up(world: World, switch: Entity) -> None:
    target = target_of(world, switch)
    if target is not None and "waiting" in target._values():
        target.state["waiting"] = True


def throw_switch(world: World, hit: Hit) -> None:
    switch = hit.target
    if switch._values().get("on", True):
        return
    switch.state["on"] = True
    announce(world, "switch", switch, {"name": switch.name})
    target = target_of(world, switch)
    if target is None or not target.alive or target is world._player:
        return
    if "waiting" in target._values():
        target.state["waiting"] = False
    else:
        _open(world, target)


def keep_switched(world: World, switch: Entity) -> None:
    """Do again, with no events, what a thrown switch did to a target that has been put back."""
    target = target_of(world, switch)
    if target is None or target is world._player:
        return
    if "waiting" in target._values():
        target.state["waiting"] = False
    else:
        world.remove(target)
