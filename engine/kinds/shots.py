"""The player's shots and the turrets'."""

from typing import Final

from mypy_extensions import i64

from engine.game.entity import Entity
from engine.game.events import Hit
from engine.game.harm import hurt
from engine.game.rules import Rules
from engine.game.world import World
from engine.kinds.common import announce, wound
from engine.physics.body import LEFT, RIGHT
from engine.physics.units import MAX_SPEED, ONE

_PLAYER_SHOT_TICKS: Final = 75


def register(rules: Rules) -> None:
    size = (0.25, 0.25)
    rules.kind("shot", tiles=size, hits="enemy", gravity=0, state={"_ticks": _PLAYER_SHOT_TICKS})
    rules.kind("turret_shot", tiles=size, group="shot", hits="player", gravity=0)
    rules.each_tick("shot")(fade)
    for kind in ("shot", "turret_shot"):
        rules.on_blocked(kind)(burst)
        rules.on_leave(kind)(vanish)
    rules.on_hit("shot", "enemy")(strike)
    rules.on_hit("shot", "player")(strike)


def fire(world: World, kind: str, shooter: Entity, middle: i64, speed: i64) -> None:
    """Fire the way that the shooter faces, from just inside its front."""
    body = shooter._body
    shot = world._kind(kind)
    x = body.x + body.width - shot.width if body.facing > 0 else body.x
    y = middle - shot.height // 2
    if not world._space.grid.blocks(x, y, x + shot.width, y + shot.height):
        vx = float(body.facing * min(speed, MAX_SPEED)) / ONE
        announce(world, "shoot", world.spawn(kind, int(x), int(y), vx))


def fade(world: World, shot: Entity) -> None:
    state = shot.state
    state["_ticks"] -= 1
    if state["_ticks"] <= 0:
        world.remove(shot)


def burst(world: World, shot: Entity, side: str) -> None:
    announce(world, "burst", shot)
    world.remove(shot)


def vanish(world: World, shot: Entity) -> None:
    world.remove(shot)


def strike(world: World, hit: Hit) -> None:
    burst(world, hit.source, hit.side)
    target = hit.target._body
    if target.steered and hit._side & (LEFT | RIGHT):
        target.facing = -1 if hit._side == LEFT else 1
    if hit.target is world._player:
        hurt(world, hit.target, 1)
    else:
        wound(world, hit.target)
