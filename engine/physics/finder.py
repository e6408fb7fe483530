"""Box queries against groups, at any moment of a tick."""

from typing import Final

from mypy_extensions import i64

from engine.physics.body import Body
from engine.physics.broadphase import Index, scan
from engine.physics.pantry import Pantry

_SCANS_BEFORE_INDEXING: Final = 4
_FEW_BODIES: Final = 48


class Finder:
    """Scans for the first few queries after a change, and builds an index if more follow."""

    def __init__(self, pantry: Pantry) -> None:
        self._pantry = pantry
        self._index = Index()
        self._queries: i64 = 0

    def overlapping(self, groups: i64, left: i64, top: i64, width: i64, height: i64) -> list[Body]:
        """Return the living bodies of those groups that overlap the box, in spawn order."""
        pantry = self._pantry
        pantry.refresh()
        awake = pantry.roster.awake
        if pantry.space.changed:
            pantry.space.changed = False
            self._queries = 0
        self._queries += 1
        found: list[Body] = []
        if self._queries <= _SCANS_BEFORE_INDEXING or len(awake) <= _FEW_BODIES:
            scan(awake, groups, left, top, width, height, found)
        else:
            if self._queries == _SCANS_BEFORE_INDEXING + 1:
                self._index.build(awake, -1)
            self._index.find(groups, left, top, width, height, found)
        pantry.shelf.index.find(groups, left, top, width, height, found)
        return [
            body
            for body in found
            if body.alive and body.overlaps(left, top, left + width, top + height)
        ]
