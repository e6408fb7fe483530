"""Sets up the pass that may conclude that there is no route.

A search merges near states, so it could miss a jump that works to the pixel. This pass gives the
player a little extra to make up for that, and leaves out enemies that cannot help, which would
otherwise keep it from ever running out of states.
"""

import copy

from engine.game.entity import Entity
from engine.game.level import Level
from engine.game.rules import Rules
from engine.kinds.enemies import stomp_speed
from engine.kinds.platformer import World
from engine.physics.cell import HAZARD, ZONE
from engine.physics.feel import Feel
from engine.physics.units import PIXEL

_EXTRA_SPEED = 1.03
_PATROL_TICKS = 3600
_LANDING_TICKS = 20


def extra_pixels(level: Level) -> int:
    return max(level.tile_height // 8, 1)


def generous_world(level: Level, rules: Rules, seed: int) -> World:
    feel = level._feel
    stronger = copy.copy(level)
    stronger._feel = Feel(
        run=int(int(feel.run) * _EXTRA_SPEED),
        climb=feel.climb,
        jump_pixels=feel.jump_pixels + extra_pixels(level),
        gravity=feel.gravity,
        apex=feel.apex,
        max_fall=feel.max_fall,
        coyote=feel.coyote + 1,
        buffer=feel.buffer,
        air_jumps=feel.air_jumps,
        wall_jump=feel.wall_jump,
        dash=feel.dash,
    )
    world = World(stronger, rules, seed)
    for walker in _useless_walkers(world):
        world.remove(walker)
    return world


def _useless_walkers(world: World) -> list[Entity]:
    """Return the walkers that only tread ground from which the player's own jump goes further."""
    feel = world._feel
    grid = world._space.grid
    player = world.player
    if player is None or any(body.loose for body in world._pantry.roster.solids):
        return []
    bounce = stomp_speed(feel) ** 2 // (2 * feel.gravity * PIXEL)
    useless = [
        each
        for each in world.entities()
        if each.kind == "walker" and each.height + bounce <= feel.jump_pixels
    ]
    start = world.snapshot()
    world.remove(player)
    for tick in range(_PATROL_TICKS if useless else 0):
        world.step()
        if tick >= _LANDING_TICKS and tick % 4 == 0:
            useless = [
                each
                for each in useless
                if each.on_ground
                and not grid.covers(
                    HAZARD | ZONE, each.x, each.y, each.x + each.width, each.y + each.height
                )
            ]
    world.restore(start)
    return useless
