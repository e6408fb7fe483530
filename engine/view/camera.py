"""Follows the player, on whole pixels."""

import math

from engine.game.shapes import Box
from engine.game.world import World
from engine.view.gather import drawn_at

_TILES_HIGH = 15
_LOOK_AHEAD = 2.5
"""In tiles."""
_TURN_RATE = 0.04
_RISE_RATE = 0.08
_SLACK = 0.22
"""The share of the view's height by which the player may leave its middle."""


def zoom_for(world: World, width: int, height: int) -> float:
    """Return window pixels to a map pixel: a whole number, or one over a whole number."""
    level = world.level
    if world.player is None:
        fit = min(width / level.width, height / level.height)
        return math.floor(fit) if fit >= 1 else 1 / min(math.ceil(1 / fit), 4)
    ideal = height / (_TILES_HIGH * level.tile_height)
    if ideal > 0.7:
        return max(math.ceil(ideal - 0.5), 1)
    return 1 / max(round(1 / ideal), 2)


class Camera:
    def __init__(self, world: World) -> None:
        self._world = world
        self._lead = self._old_lead = 0.0
        self._y = self._old_y = self._aim()

    def _aim(self) -> float:
        player = self._world.player
        if player is None:
            return 0
        return player.y + player.height - 2 * self._world.level.tile_height

    def follow(self, view_height: int) -> None:
        """Call this after each tick."""
        player = self._world.player
        self._old_lead, self._old_y = self._lead, self._y
        if player is None or not player.alive:
            return
        if player.vx:
            ahead = math.copysign(_LOOK_AHEAD * self._world.level.tile_width, player.vx)
            self._lead += (ahead - self._lead) * _TURN_RATE
        aim, slack = self._aim(), _SLACK * view_height
        # A jump leaves the view where it is; landing higher or lower moves it.
        if player.on_ground or not player.vx or aim > self._y:
            self._y += (aim - self._y) * (_RISE_RATE if player.on_ground else _RISE_RATE / 4)
        self._y = min(max(self._y, aim - slack), aim + slack)

    def view(self, width: int, height: int, lag: float = 0) -> Box:
        """Return the box of the map to show, `lag` of a tick behind the latest."""
        level, player = self._world.level, self._world.player
        x, y = level.left + level.width // 2, level.top + level.height // 2
        if player is not None:
            # The player's own pixel plus a whole offset, so that the sprite does not shimmer.
            lead = self._lead + (self._old_lead - self._lead) * lag
            x = drawn_at(player._body, round(256 * lag))[0] + player.width // 2 + round(lead)
            y = round(self._y + (self._old_y - self._y) * lag)
        left = _within(x - width // 2, width, level.left, level.width)
        top = _within(y - height // 2, height, level.top, level.height)
        if player is not None and height > level.height:
            top = level.top + level.height - height  # The top is open, and the bottom is not.
        return left, top, left + width, top + height


def _within(start: int, size: int, low: int, extent: int) -> int:
    if size >= extent:
        return low - (size - extent) // 2
    return min(max(start, low), low + extent - size)
