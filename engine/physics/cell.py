"""What a cell of the static grid can hold: pixel masks, surfaces and zones."""

from array import array
from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64

from engine.physics.units import ONE, scaled

SOLID: Final = 1
ONE_WAY: Final = 2
"""The top pixels of a level one-way."""
RAMP: Final = 4
"""The top pixels of a sloped one-way."""
LADDER: Final = 8
HAZARD: Final = 16
ZONE: Final = 32
FULL: Final = 64
"""Every pixel is solid, so no mask need be read."""
FLOOR: Final = 128
"""The whole top row is ordinary ground."""

FLAG_BITS: Final = 8
FLAGS: Final = 255
GROUND: Final = SOLID | ONE_WAY | RAMP

_MAX_SCALE: Final = 100 * ONE


class Mask:
    """A set of a cell's pixels, as a summed-area table."""

    def __init__(self, width: i64, sums: "array[int]") -> None:
        """`sums` has a row and a column of zeros before the running totals."""
        self.stride: i64 = width + 1
        self.sums = vec[i32](sums)

    def count(self, left: i64, top: i64, right: i64, bottom: i64) -> i64:
        """Count the pixels in a box that lies within the cell."""
        sums = self.sums
        upper = top * self.stride
        lower = bottom * self.stride
        return i64(
            sums[lower + right] - sums[lower + left] - sums[upper + right] + sums[upper + left]
        )


class Surface:
    """How a solid treats what stands on it. Scales are in 256ths."""

    def __init__(self, friction: i64, conveyor: i64, bounce: i64) -> None:
        self.friction = friction
        self.conveyor = conveyor
        self.bounce = bounce

    def values(self) -> tuple[int, int, int]:
        return (self.friction, self.conveyor, self.bounce)


class Zone:
    """Buffs and debuffs. Scales are in 256ths, and `heal` in 256ths of health a second."""

    def __init__(
        self, speed: i64, jump: i64, gravity: i64, wind_x: i64, wind_y: i64, heal: i64, swim: i64
    ) -> None:
        self.speed = speed
        self.jump = jump
        self.gravity = gravity
        self.wind_x = wind_x
        self.wind_y = wind_y
        self.heal = heal
        self.swim = swim
        """1 for water, or else 0."""

    def values(self) -> tuple[int, int, int, int, int, int, int]:
        return (self.speed, self.jump, self.gravity, self.wind_x, self.wind_y, self.heal, self.swim)

    def joined(self, other: "Zone") -> "Zone":
        """Return the effect of being in both zones: scales multiply and the rest adds."""
        return Zone(
            min(scaled(self.speed, other.speed), _MAX_SCALE),
            min(scaled(self.jump, other.jump), _MAX_SCALE),
            min(scaled(self.gravity, other.gravity), _MAX_SCALE),
            self.wind_x + other.wind_x,
            self.wind_y + other.wind_y,
            self.heal + other.heal,
            self.swim | other.swim,
        )


class Patch:
    """The pixels of one material in a cell."""

    def __init__(self, material: i64, mask: Mask, effect: i64) -> None:
        """`effect` indexes the grid's zones or surfaces, and is -1 for a plain material."""
        self.material = material
        self.mask = mask
        self.effect = effect
