"""Every number that sets how the player moves, in the units of the simulation."""

from collections.abc import Mapping
from typing import Final

from mypy_extensions import i64

from engine.physics.units import PIXEL, approach, magnitude

# Ticks to reach running speed from rest, or to lose it.
GROUND_START: Final = 6
GROUND_STOP: Final = 4
AIR_START: Final = 8
AIR_STOP: Final = 12

SOFT_APEX: Final = 6
"""Gravity halves while Jump is held and the speed is under this fraction of a jump's."""
JUMP_CUT: Final = 3
"""Gravity is this many times stronger on a rising jump once Jump is let go."""
WALL_SLIDE: Final = 5
"""A wall slide is this many times slower than the fastest fall."""

WALL_JUMP_LOCK: Final = 9
LADDER_LOCK: Final = 12
DASH_TICKS: Final = 10
DASH_COOLDOWN: Final = 24
DASH_SPEED: Final = 3
"""In running speeds."""


class Feel:
    """A controller's tuning, which never changes, in 256ths of a pixel a second and in ticks."""

    def __init__(
        self,
        *,
        settings: Mapping[str, float],
        run: i64,
        climb: i64,
        jump_pixels: i64,
        gravity: i64,
        apex: i64,
        max_fall: i64,
        coyote: i64,
        buffer: i64,
        air_jumps: i64,
        wall_jump: bool,
        dash: bool,
    ) -> None:
        self.settings = settings
        """The same in the map's own units, by the names of its properties."""
        self.run = run
        self.climb = climb
        self.jump_pixels = jump_pixels
        self.gravity = gravity
        self.apex = apex
        self.max_fall = max_fall
        self.coyote = coyote
        self.buffer = buffer
        self.air_jumps = air_jumps
        self.wall_jump = wall_jump
        self.dash = dash
        self.jump = launch_speed(jump_pixels, gravity, apex)

    def describe(self) -> tuple[object, ...]:
        return (self.run, self.jump, self.gravity, *self.settings.values())


def launch_speed(pixels: i64, gravity: i64, apex: i64) -> i64:
    """Return the least speed that rises this far, by running the ticks rather than a formula.

    Gravity halves below the speed `apex`; pass 0 for a plain arc.
    """
    low: i64 = 0
    high: i64 = gravity
    while _rise(high, gravity, apex) < pixels * PIXEL:
        high *= 2
    while low < high:
        middle = (low + high) >> 1
        if _rise(middle, gravity, apex) < pixels * PIXEL:
            low = middle + 1
        else:
            high = middle
    return low


def _rise(speed: i64, gravity: i64, apex: i64) -> i64:
    total: i64 = 0
    while speed > 0:
        total += speed
        speed = approach(speed, 0, held_gravity(speed, gravity, apex))
    return total


def held_gravity(speed: i64, gravity: i64, apex: i64) -> i64:
    """Return the gravity on a jump while Jump is held."""
    return (gravity + 1) >> 1 if magnitude(speed) < apex else gravity
