"""The work on pymunk, with merged static boxes, no rotation and shape filters.

Walkers and boxes turn by bouncing, so no Python runs for them in a tick.
"""

import math
import re
from itertools import cycle, islice

import pymunk

from tests.benchmarks import scenes
from tests.benchmarks.scenes import BOX, TILE

_IS_VERSION_7 = hasattr(pymunk.Space, "on_collision")
"""arcade 3 brings pymunk 6. Beside arcade 4, the newest is installed."""
_WALL, _MOVER, _SHOT = 1, 2, 4
_SKIN = 0.01
"""Taken off each box, since pymunk counts boxes that only touch as a pair."""


def _wall(space, left, top, right, bottom, elasticity):
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    shape = pymunk.Poly(space.static_body, corners)
    shape.elasticity, shape.filter = elasticity, pymunk.ShapeFilter(categories=_WALL)
    space.add(shape)


def _mover(space, x, y, width, height, category=_MOVER, mask=_WALL):
    body = pymunk.Body(1, math.inf)
    body.position = (x + width / 2, y + height / 2)
    shape = pymunk.Poly.create_box(body, (width - _SKIN, height - _SKIN))
    shape.elasticity, shape.collision_type = 1, category
    shape.filter = pymunk.ShapeFilter(categories=category, mask=mask)
    space.add(body, shape)
    return body


def _space(art):
    space = pymunk.Space()
    space.gravity = (0, 900)
    for y, row in enumerate(art):
        for run in re.finditer("#+", row):
            _wall(space, run.start() * TILE, y * TILE, run.end() * TILE, (y + 1) * TILE, "." in row)
    return space


def _stepping(space):
    def work(ticks):
        for _ in range(ticks):
            space.step(1 / 60)

    return work


def player():
    space = _space(scenes.storeys())
    hero = _mover(space, *scenes.PLAYER_PLACE, 12, 30)
    for shape in hero.shapes:
        shape.elasticity = 0
    inputs = cycle(scenes.PLAYER_INPUT)

    def work(ticks):
        for heading, jump in islice(inputs, ticks):
            vy = hero.velocity.y
            hero.velocity = (heading * 8 * TILE, -300 if jump and abs(vy) < 0.01 else vy)
            space.step(1 / 60)

    return work


def walkers():
    art = scenes.storeys()
    space = _space(art)
    for x, y, heading in scenes.walker_places(1000, art):
        _mover(space, x + 1, y + 2, 14, 14).velocity = (heading * 2 * TILE, 0)
    return _stepping(space)


def boxes(drifters=None, side=3200, pairs=None):
    space = pymunk.Space()
    far = side + TILE
    for wall in [
        (-TILE, 0, 0, side),
        (side, 0, far, side),
        (0, -TILE, side, 0),
        (0, side, side, far),
    ]:
        _wall(space, *wall, 1)
    numbers = {}
    for number, (x, y, vx, vy, is_shot) in enumerate(drifters or scenes.drifters(10_000, side)):
        own, other = (_SHOT, _MOVER) if is_shot else (_MOVER, _SHOT)
        body = _mover(space, x, y, BOX, BOX, own, _WALL | other)
        body.velocity, numbers[body] = (vx, vy), number

    def on_hit(arbiter, space, data):
        if pairs is not None:
            pairs.add(tuple(numbers[shape.body] for shape in arbiter.shapes))
        if _IS_VERSION_7:
            arbiter.process_collision = False
        return False

    if _IS_VERSION_7:
        space.on_collision(_SHOT, _MOVER, pre_solve=on_hit)
    else:
        space.add_collision_handler(_SHOT, _MOVER).pre_solve = on_hit
    return _stepping(space)
