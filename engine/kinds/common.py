"""What the built-in kinds share: their map properties, and the way that they first face."""

from typing import Any

from mypy_extensions import i64

from engine.game.entity import Entity
from engine.game.errors import plain_name
from engine.game.harm import hurt
from engine.game.materials import speed_of
from engine.game.vocabulary import CLASSES
from engine.game.world import World
from engine.physics.body import Body


def properties_of(kind: str) -> dict[str, object]:
    """Return a kind's map properties with their defaults, to declare as its state."""
    return CLASSES[plain_name(kind)].defaults()


def setting(entity: Entity, name: str) -> float:
    """Return a number from an entity's state, held within the limits of its property."""
    known = CLASSES[plain_name(entity.kind)].properties
    limited = next(each for each in known if each.name == name)
    value: Any = entity._values().get(name, limited.default)
    return float(limited.within_limits(value))


def speed_setting(world: World, entity: Entity) -> i64:
    return speed_of(setting(entity, "speed"), world.level.tile_width)


def towards(body: Body, other: Body) -> i64:
    """Return the side that the other body is on, or the way this one faces if it is neither."""
    offset = 2 * other.x + other.width - 2 * body.x - body.width
    if offset == 0:
        return body.facing
    return 1 if offset > 0 else -1


def direction_of(world: World, entity: Entity) -> i64:
    """Return -1 or 1 for the entity's `direction` property."""
    direction = str(entity._values()["direction"]).strip().lower()
    if direction == "left":
        return -1
    if direction == "right":
        return 1
    player = world._player
    return entity._body.facing if player is None else towards(entity._body, player._body)


def announce(world: World, name: str, entity: Entity, data: dict[str, Any] | None = None) -> None:
    """Emit an event that says where it happened: the middle of the entity's feet."""
    body = entity._body
    details: dict[str, Any] = {"x": body.x + body.width // 2, "y": body.y + body.height}
    if data is not None:
        details.update(data)
    world._emit(name, details)


def be_defeated(world: World, enemy: Entity, cause: str) -> None:
    announce(world, "defeated", enemy, {"kind": enemy.kind, "cause": cause})


def wound(world: World, enemy: Entity) -> None:
    """Hurt an enemy by one. A game's own kind is announced as defeated too, if it dies of it."""
    was_alive = enemy.alive
    hurt(world, enemy, 1)
    if was_alive and not enemy.alive and be_defeated not in enemy._kind.on_death:
        be_defeated(world, enemy, "hurt")
