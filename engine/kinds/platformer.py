"""The built-in rules, and the World that uses them unless given others."""

from typing import final

from engine.game import world
from engine.game.given import Given
from engine.game.level import Level
from engine.game.rules import Rules
from engine.kinds import enemies, items, player, shots, solids


def platformer_rules() -> Rules:
    """Return a fresh set of the built-in kinds, to use as it is or to add to."""
    rules = Rules()
    player.register(rules)
    shots.register(rules)
    enemies.register(rules)
    solids.register(rules)
    items.register(rules)
    return rules


@final
class World(world.World):
    """A level in play. The same level, rules, seed and buttons always give the same run."""

    __slots__ = ()

    def __init__(
        self, level: Given[Level], rules: Given[Rules | None] = None, seed: Given[int] = 0
    ) -> None:
        if type(self) is not World:
            raise TypeError("World cannot be subclassed; give it Rules instead")
        super().__init__(level, platformer_rules() if rules is None else rules, seed)
