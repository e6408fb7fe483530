"""Turns a map's tuning, in tiles and seconds, into the controller's numbers."""

from collections.abc import Mapping
from types import MappingProxyType

from engine.level.errors import plain_name
from engine.level.materials import speed_of
from engine.level.vocabulary import MAP, PLAYER_TILES, numbers
from engine.physics.feel import SOFT_APEX, Feel
from engine.physics.units import MAX_BOX, PIXEL, TICKS_PER_SECOND, nearest

_SCALED = ("run_speed", "jump_height", "max_fall_speed")
_CLIMB_SHARE = 0.6


def ticks_in(seconds: float) -> int:
    return nearest(seconds * TICKS_PER_SECOND)


def player_scale(player_height: int, tile_height: int) -> float:
    """Return how many times the usual height the map makes its player."""
    return player_height / max(nearest(PLAYER_TILES[1] * tile_height), 1) if player_height else 1.0


def feel_of(properties: Mapping[str, object], tile: tuple[int, int], scale: float) -> Feel:
    """Raise ValueError if a property is of the wrong type. `scale` applies to defaults only."""
    width, height = tile
    defaults = numbers(MAP, {})
    values = numbers(MAP, properties)
    given = {plain_name(name) for name in properties}
    for name in _SCALED:
        if plain_name(name) not in given:
            values[name] *= scale
    jump_pixels = min(nearest(values["jump_height"] * height), MAX_BOX)
    # A map that forbids jumping still has gravity.
    rise = (jump_pixels or defaults["jump_height"] * height) * PIXEL
    # With gravity halved below 1/n of the launch speed v, a jump lasts (n + 1) / n * v / g ticks
    # and rises (n² + 1) / n² * v² / 2g. Feel then finds the exact speed for this gravity.
    n = SOFT_APEX
    ticks = values["jump_time"] * TICKS_PER_SECOND
    speed = 2 * rise * n * (n + 1) / ((n * n + 1) * ticks)
    return Feel(
        settings=MappingProxyType(values),
        run=speed_of(values["run_speed"], width),
        climb=speed_of(values["run_speed"] * _CLIMB_SHARE, height),
        jump_pixels=jump_pixels,
        gravity=max(nearest(speed * (n + 1) / (n * ticks)), 1),
        apex=nearest(speed / n),
        max_fall=speed_of(values["max_fall_speed"], height),
        coyote=ticks_in(values["coyote_time"]),
        buffer=ticks_in(values["jump_buffer"]),
        air_jumps=nearest(values["air_jumps"]),
        wall_jump=bool(values["wall_jump"]),
        dash=bool(values["dash"]),
    )
