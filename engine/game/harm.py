"""How an entity loses health, and dies of it."""

from typing import Any

from engine.game.entity import Entity
from engine.game.given import Given
from engine.game.inputs import shown, wrong_type
from engine.game.world import World


def hurt(world: Given[World], entity: Given[Entity], amount: Any = 1) -> None:
    """Take `amount` from `entity.state["health"]`. At 0, or with no such state, it dies."""
    if not isinstance(world, World):
        raise wrong_type("world", "a World", world)
    target = world._own(entity, "entity")
    if not hasattr(amount, "__float__"):
        raise wrong_type("amount", "a number", amount)
    if not amount >= 0:
        raise ValueError(f"amount must not be negative, not {shown(amount)}")
    if not target.alive or amount == 0:
        return
    for hook in target._kind.on_hurt:
        if hook(world, target, amount) is False:
            return
    drain(world, target, amount)


def drain(world: World, entity: Entity, amount: Any) -> None:
    """Do harm that no hook can refuse."""
    if "health" in entity._values():
        state = entity.state
        state["health"] = max(state["health"] - amount, 0)
        if state["health"] > 0:
            return
    world._kill(entity, "hurt")
