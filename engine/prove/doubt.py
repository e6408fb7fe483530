"""The passes that may conclude that there is no route.

A search merges near states, so it could miss a jump that works to the pixel. These passes give the
player a little extra to make up for that. They leave out what moves and cannot help, which would
otherwise keep them from ever running out of states.
"""

import copy

from engine.game.level import Level
from engine.game.rules import Rules
from engine.kinds.platformer import World
from engine.physics.feel import Feel
from engine.prove.budget import Budget
from engine.prove.bystanders import Bystanders
from engine.prove.explain import Tile
from engine.prove.keys import Grain
from engine.prove.search import Search

_GRAINS = (Grain(6, 2, 1, True), Grain(3, 4, 2, True))
_EXTRA_SPEED_PERCENT = 3
_ENDLESS_HEALTH = 1 << 30


class Doubt:
    def __init__(
        self, level: Level, rules: Rules, seed: int, own_rules: bool, reached: set[Tile]
    ) -> None:
        """`reached` is where the player is known to get to, and may go on growing."""
        self._level, self._rules, self._seed, self._own_rules = level, rules, seed, own_rules
        self._reached = reached
        self._tiles: set[Tile] = set()
        self._extra_pixels = max(level.tile_height // 8, 1)
        self._stage = 0
        self._search: Search | None = None
        self._bystanders: Bystanders | None = None
        self._left_out: set[int] = set()
        self.is_open = True
        self.is_certain = False
        self.got_through = False

    def searches(self) -> list[Search]:
        return [self._search] if self._search else []

    def abandon(self) -> None:
        self._search, self.is_open = None, False

    def take_turn(self, budget: Budget) -> None:
        if not self.is_open:
            return
        search = self._search = self._search or self._begin()
        budget.spend(search)
        if search.finish is not None or search.impatient:
            self.got_through = search.finish is not None
            self.abandon()
        elif search.is_exhausted():
            self._search = None
            self._tiles |= search.tiles
            # If the pass came near something that it had left out, it has to be run again.
            self._stage += self._left_out <= self._harmless()
            self.is_certain = self._stage == len(_GRAINS)
            self.is_open = not self.is_certain

    def reason(self) -> str:
        grain = _GRAINS[-1]
        return (
            f"the search ran out of states with buttons held {grain.ticks} ticks and places told "
            f"apart to {max(self._level.tile_width // grain.parts, 1)} px, even for a player who "
            f"jumps {self._extra_pixels} px higher and runs {_EXTRA_SPEED_PERCENT}% faster"
        )

    def _harmless(self) -> set[int]:
        if self._own_rules:
            return set()
        self._bystanders = self._bystanders or Bystanders(self._generous_world())
        return self._bystanders.given(self._reached | self._tiles)

    def _begin(self) -> Search:
        world = self._generous_world()
        self._left_out = self._harmless()
        for entity in world.entities():
            if entity._body.order in self._left_out:
                world.remove(entity)
        # Counting health multiplies the states, so it is done only where a zone drains it.
        drained = any(zone.heal < 0 for zone in self._level._grid.zones)
        if world.player is not None and not (self._own_rules or drained):
            world.player.state["health"] = _ENDLESS_HEALTH
        return Search(world, _GRAINS[self._stage], self._own_rules, True)

    def _generous_world(self) -> World:
        feel = self._level._feel
        stronger = copy.copy(self._level)
        stronger._feel = Feel(
            run=feel.run * (100 + _EXTRA_SPEED_PERCENT) // 100,
            climb=feel.climb,
            jump_pixels=feel.jump_pixels + self._extra_pixels,
            gravity=feel.gravity,
            apex=feel.apex,
            max_fall=feel.max_fall,
            coyote=feel.coyote + 1,
            buffer=feel.buffer,
            air_jumps=feel.air_jumps,
            wall_jump=feel.wall_jump,
            dash=feel.dash,
        )
        return World(stronger, self._rules, self._seed)
