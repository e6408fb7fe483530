"""What a static class and its properties come to, in the units of the simulation."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from engine.game.errors import plain_name
from engine.game.vocabulary import CLASSES, numbers
from engine.physics import cell
from engine.physics.units import MAX_SPEED, ONE, nearest

_FLAGS = {
    "solid": cell.SOLID,
    "oneway": cell.ONE_WAY,
    "ladder": cell.LADDER,
    "hazard": cell.HAZARD,
    "zone": cell.ZONE,
}
_PLAIN_SURFACE = (ONE, 0, 0)


class Material(NamedTuple):
    flag: int
    effect: tuple[int, ...] = ()
    """The arguments of a Surface or a Zone, or nothing."""


def speed_of(tiles_per_second: float, tile_size: int) -> int:
    """Convert a speed from tiles a second, keeping it within the simulation's limit."""
    return min(max(nearest(tiles_per_second * tile_size * ONE), -MAX_SPEED), MAX_SPEED)


def material_of(
    class_name: str, properties: Mapping[str, object], tile: tuple[int, int]
) -> Material:
    """Raise ValueError if a property is of the wrong type."""
    name = plain_name(class_name)
    flag = _FLAGS[name]
    values = numbers(CLASSES[name], properties)
    if flag == cell.ZONE:
        zone = (
            nearest(values["speed_scale"] * ONE),
            nearest(math.sqrt(values["jump_scale"]) * ONE),  # Height goes as speed squared.
            nearest(values["gravity_scale"] * ONE),
            speed_of(values["wind_x"], tile[0]),
            speed_of(values["wind_y"], tile[1]),
            nearest((values["heal"] - values["harm"]) * ONE),
        )
        return Material(flag, zone)
    if flag & cell.GROUND:
        surface = (
            nearest(values["friction"] * ONE),
            speed_of(values["conveyor"], tile[0]),
            nearest(values["bounce"] * ONE),
        )
        return Material(flag, () if surface == _PLAIN_SURFACE else surface)
    return Material(flag)
