"""A flood fill that over-estimates where the player can go. What it misses is cut off for sure.

It ignores gravity, hazards and the player's size, and so holds for any tuning. It knows the
built-in rules only.
"""

import numpy as np
from numpy.typing import NDArray

from engine.game.entity import Entity
from engine.game.world import World
from engine.kinds.items import lock_color, target_of
from engine.physics.cell import FULL

Reach = NDArray[np.bool_]


def flood(world: World, player: Entity) -> Reach:
    """Return which cells the player might ever overlap."""
    grid = world.level._grid
    walls = np.asarray(grid.cells).reshape(grid.rows, grid.columns) & FULL != 0
    things = world.entities()
    shut = [each for each in things if each.kind == "door"]
    # A crate can be sent where the player cannot go.
    remote = any(each.kind == "crate" for each in things)
    while True:
        blocked = walls.copy()
        for door in shut:
            blocked[_cells_within(world, door)] = True
        reach = _spread(~blocked, _cells_under(world, player))
        found = [each for each in things if is_reached(world, reach, each)]
        colors = {lock_color(each) for each in found if each.kind == "key"}
        switched = {
            target_of(world, each)
            for each in (things if remote else found)
            if each.kind == "switch"
        }
        still_shut = [
            door for door in shut if door not in switched and lock_color(door) not in colors
        ]
        if len(still_shut) == len(shut):
            return reach
        shut = still_shut


def is_reached(world: World, reach: Reach, entity: Entity) -> bool:
    # What sticks out of the map's top or bottom is not in any cell, so it counts as in reach.
    grid = world.level._grid
    beyond = entity.y < grid.top or entity.y + entity.height > grid.bottom
    return beyond or bool(reach[_cells_under(world, entity)].any())


def _cells_under(world: World, entity: Entity) -> tuple[slice, slice]:
    grid = world.level._grid
    bottom = max(entity.y + entity.height, grid.top + 1)
    left, top, right, end = grid.span(entity.x, entity.y, entity.x + entity.width, bottom)
    return slice(top, end), slice(left, right)


def _cells_within(world: World, entity: Entity) -> tuple[slice, slice]:
    level = world.level
    x, y = entity.x - level.left, entity.y - level.top
    left, top = -(-x // level.tile_width), -(-y // level.tile_height)
    right, bottom = (x + entity.width) // level.tile_width, (y + entity.height) // level.tile_height
    return slice(max(top, 0), max(bottom, 0)), slice(max(left, 0), max(right, 0))


def _spread(free: Reach, start: tuple[slice, slice]) -> Reach:
    """Fill along rows and columns in turn. A free row is added above, as the top is open."""
    free = np.vstack([np.ones_like(free[:1]), free])
    reach = np.zeros_like(free)
    reach[1:][start] = True
    reach[0] = start[0].start == 0
    reach &= free
    runs = [(np.cumsum(~free, axis=axis, dtype=np.int32), axis) for axis in (0, 1)]
    # Number each unbroken run of free cells along each axis.
    rows, columns = np.indices(free.shape, dtype=np.int32)
    labels = [
        run + (columns * (free.shape[0] + 1) if axis == 0 else rows * (free.shape[1] + 1))
        for run, axis in runs
    ]
    count = -1
    while count != (count := int(reach.sum())):
        for label in labels:
            wet = np.zeros(int(label.max()) + 1, dtype=np.bool_)
            wet[label[reach]] = True
            reach = wet[label] & free
    return reach[1:]
