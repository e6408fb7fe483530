"""Searches beyond the exit: for items that are out of reach, and for traps."""

from engine.game.entity import Entity
from engine.game.world import World
from engine.prove.budget import Budget
from engine.prove.explain import Tile
from engine.prove.keys import Grain
from engine.prove.search import ITEMS, QUEUE_LIMIT, Search

_GRAINS = (Grain(6, 2, 1, True), Grain(3, 4, 2, True, every_move=True))
_PATIENCE = 40
"""Turns without a new tile or item before a pass that never runs out of states is left."""
_TRAP_TURNS = 25


def signature(entity: Entity) -> tuple[str, int, int]:
    """Return what the event for touching an item carries."""
    return entity.kind, entity.x + entity.width // 2, entity.y + entity.height


class Survey:
    """Its results grow as it goes, so they are of use even if the budget ends it."""

    def __init__(self, world: World, own_rules: bool, budget: Budget) -> None:
        self._world = world
        self._start = world.snapshot()
        self._own_rules = own_rules
        self._budget = budget
        self._wanted = {signature(each) for each in world.entities() if each.kind in ITEMS}
        self.touched: set[tuple[str, int, int]] = set()
        self.tiles: set[Tile] = set()
        self.traps: set[Tile] = set()

    def _explore(self, grain: Grain, for_items: bool) -> Search:
        self._world.restore(self._start)
        search = Search(self._world, grain, self._own_rules, False, self._budget.clock)
        search.stops_at_exit, search.queue_limit = False, QUEUE_LIMIT
        search.footholds = None if for_items else {}
        search.touched, search.tiles = self.touched, self.tiles
        idle = 0
        while not search.is_exhausted() and idle < _PATIENCE:
            if for_items and self._wanted <= self.touched:
                break
            before = self._finds(search)
            self._budget.spend(search)
            idle = idle + 1 if self._finds(search) == before else 0
        return search

    def _finds(self, search: Search) -> int:
        return len(self.touched) + len(self.tiles) + len(search.footholds or ())

    def find_items(self) -> None:
        for grain in _GRAINS:
            self._explore(grain, True)

    def find_traps(self) -> None:
        """From each place to stand, look for the exit, a death, or a place known to lead to one."""
        footholds = self._explore(_GRAINS[0], False).footholds or {}
        havens: set[int] = set()
        doomed: set[int] = set()
        for place, (column, row, snapshot) in reversed(footholds.items()):
            if place in doomed:
                self.traps.add((column, row))
                continue
            for grain in _GRAINS:
                self._budget.clock.check()
                self._world.restore(snapshot)
                search = Search(self._world, grain, self._own_rules, False, self._budget.clock)
                search.havens, search.footholds, search.stops_at_death = havens, {}, True
                for _ in range(_TRAP_TURNS):
                    if not search.is_done():
                        self._budget.spend(search)
                if search.died or search.sheltered or search.finish is not None:
                    havens.add(place)
                    break
            else:
                doomed.update(search.footholds or ())
                self.traps.add((column, row))
