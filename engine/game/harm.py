"""How an entity loses health, and dies of it."""

from typing import Any

from engine.game.entity import Entity
from engine.game.world import World


def hurt(world: World, entity: Entity, amount: Any = 1) -> None:
    """Take `amount` from `entity.state["health"]`. At 0, or with no such state, it dies."""
    if not amount >= 0:
        raise ValueError(f"amount must not be negative, not {amount!r}")
    if not world._own(entity).alive or amount == 0:
        return
    for hook in entity._kind.on_hurt:
        if hook(world, entity, amount) is False:
            return
    drain(world, entity, amount)


def drain(world: World, entity: Entity, amount: Any) -> None:
    """Do harm that no hook can refuse."""
    if "health" in entity._values():
        state = entity.state
        state["health"] = max(state["health"] - amount, 0)
        if state["health"] > 0:
            return
    world._kill(entity, "hurt")
