"""The buttons that are worth trying from a state."""

from typing import Final

from mypy_extensions import i64

from engine.game.world import ASKED_BUTTONS
from engine.physics.cell import HAZARD, LADDER, SOLID, ZONE
from engine.physics.controller import (
    CLIMBING,
    KEY_ACTION,
    KEY_DASH,
    KEY_DOWN,
    KEY_JUMP,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_UP,
    Controller,
)
from engine.physics.units import PIXEL, magnitude
from engine.prove.keys import Keys

_DIRECTIONS: Final = (KEY_RIGHT, KEY_LEFT, 0)
_COMBINATIONS: Final = 128


def moves_from(keys: Keys) -> list[int]:
    """Return the combinations of buttons that a pass tries from the world's present state."""
    return _every_move(keys) if keys.grain.every_move else _usual_moves(keys)


def is_heeded(keys: Keys) -> bool:
    """Could a game's own rules give any button a meaning?"""
    return keys.world._asked & ASKED_BUTTONS != 0


def _every_move(keys: Keys) -> list[int]:
    """Return every combination of the buttons that can do something now."""
    controller = keys.controller
    if is_heeded(keys):
        return list(range(_COMBINATIONS))
    if controller is None:
        return [0]
    body = keys.body
    ladder = _is_by(keys, LADDER, 1)
    buttons: list[int] = []
    if keys.exact or can_jump(controller) or controller.jumping:
        buttons.append(KEY_JUMP)
    if keys.ducks_in_air:
        ducks = _is_hemmed_in(keys, controller) or _can_drop(keys)
    else:
        ducks = body.on_ground or body.height != controller.stand_height
    if ladder or ducks:
        buttons.append(KEY_DOWN)
    if ladder:
        buttons.append(KEY_UP)
    if controller.feel.dash:
        buttons.append(KEY_DASH)
    if keys.has_target or (keys.threatened and not keys.own_rules and not keys.smites):
        buttons.append(KEY_ACTION)
    moves = list(_DIRECTIONS)
    for button in buttons:
        moves += [move | button for move in moves]
    return moves


def _usual_moves(keys: Keys) -> list[int]:
    controller = keys.controller
    extras: list[int] = [0]
    if controller is None:
        extras += [KEY_JUMP, KEY_UP, KEY_DOWN, KEY_ACTION, KEY_DASH]
    else:
        _add_extras(keys, controller, extras)
    moves = [direction | extra for extra in extras for direction in _DIRECTIONS]
    if _can_drop(keys):
        moves.append(KEY_DOWN | KEY_JUMP)
    return moves


def _can_drop(keys: Keys) -> bool:
    body = keys.body
    return body.on_ground and keys.world._space.fits(body, body.x, body.y + 1, body.height)


def _is_hemmed_in(keys: Keys, controller: Controller) -> bool:
    """Could the part of the player that a crouch takes away meet anything within a move?"""
    body = keys.body
    across = keys.tile_width + magnitude(body.vx) * keys.grain.ticks // PIXEL
    along = keys.tile_height + magnitude(body.vy) * keys.grain.ticks // PIXEL
    feet = body.y + body.height
    left = body.x - across
    right = body.x + body.width + across
    top = feet - controller.stand_height - along
    bottom = feet - body.crouch_height
    if keys.world._space.grid.covers(SOLID | HAZARD | ZONE, left, top, right, bottom):
        return True
    for other in keys.world._pantry.roster.awake:
        if other is not body and other.overlaps(left, top, right, bottom):
            return True
    return False


def _add_extras(keys: Keys, controller: Controller, extras: list[int]) -> None:
    body = keys.body
    feel = controller.feel
    held = keys.world._held
    heeded = is_heeded(keys)
    jump = can_jump(controller) or (controller.jumping and held & KEY_JUMP != 0)
    if jump or heeded:
        extras.append(KEY_JUMP)
    ladder = _is_by(keys, LADDER, 1)
    if ladder or heeded:
        extras.append(KEY_UP)
    crouched = body.height != controller.stand_height
    if ladder or crouched or heeded or (body.on_ground and _may_duck(keys)):
        extras.append(KEY_DOWN)
        if crouched and jump and keys.grain.thorough:
            extras.append(KEY_DOWN | KEY_JUMP)
    if heeded or (
        feel.dash and (controller.can_dash or body.on_ground) and controller.dash_wait <= 1
    ):
        extras.append(KEY_DASH)
    armed = keys.grain.thorough and not keys.smites
    if heeded or (armed and (keys.threatened or keys.has_target)):
        extras.append(KEY_ACTION)


def can_jump(controller: Controller) -> bool:
    """Would a new press of Jump do anything now?"""
    body = controller.body
    if (body.on_ground and body.vy >= 0) or controller.mode == CLIMBING:
        return True
    if controller.coyote > 1 or controller.air_jumps > 0:
        return True
    reach = 3 * controller.space.grid.cell_width // 8
    return controller.feel.wall_jump and (
        controller.space.obstructed(body, body.x - reach, body.y)
        or controller.space.obstructed(body, body.x + reach, body.y)
    )


def _is_by(keys: Keys, materials: i64, below: i64) -> bool:
    body = keys.body
    right = body.x + body.width + keys.tile_width
    bottom = body.y + body.height + below
    return keys.world._space.grid.covers(materials, body.x - keys.tile_width, body.y, right, bottom)


def _may_duck(keys: Keys) -> bool:
    """Is there anything about that a crouch might pass under?"""
    body = keys.body
    space = keys.world._space
    if keys.threatened or _is_by(keys, SOLID | HAZARD, -body.crouch_height):
        return True
    left = body.x - keys.tile_width
    right = body.x + body.width + keys.tile_width
    return (
        len(space.solids.near(left, body.y, right, body.y + body.height - body.crouch_height)) > 0
    )
