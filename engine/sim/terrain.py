"""A world's tiles: the level's, and a log of its own changes to them."""

import zlib
from typing import Final

from mypy_extensions import i64

from engine.level.errors import did_you_mean
from engine.level.level import Layout
from engine.level.tiles import Pattern, Place, Tile
from engine.physics.digging import CellChange, change_cells, redo, undo
from engine.physics.pantry import Pantry

_PRIME: Final = 2_147_483_647


class Edit:
    """One changed tile. It links to the edit before and never changes, so snapshots share it."""

    def __init__(
        self,
        before: "Edit | None",
        place: Place,
        old: Pattern | None,
        new: Pattern | None,
        cells: list[CellChange],
    ) -> None:
        self.before = before
        self.number: i64 = 0 if before is None else before.number + 1
        self.place = place
        self.old = old
        self.new = new
        self.cells = cells
        self.effect: i64 = 0 if before is None else before.effect
        """A sum of what all changed tiles now do, which repainting does not alter."""
        self.identity: i64 = 0 if before is None else before.identity
        """A sum of which tiles they now are, whatever edits led there."""


def path_between(start: Edit | None, end: Edit | None) -> tuple[list[Edit], list[Edit]]:
    """Return the edits to undo, and then those to redo, to get from one state to another."""
    back: list[Edit] = []
    ahead: list[Edit] = []
    while start is not end:
        if start is not None and (end is None or start.number >= end.number):
            back.append(start)
            start = start.before
        elif end is not None:
            ahead.append(end)
            end = end.before
    ahead.reverse()
    return back, ahead


class Terrain:
    def __init__(self, layout: Layout, pantry: Pantry, spawning: frozenset[str]) -> None:
        """Tiles of the classes in `spawning` have become entities."""
        self.layout = layout
        self.layers = layout.tiles.layers
        self.pantry = pantry
        self.grid = pantry.space.grid
        self.spawning = spawning
        self.latest: Edit | None = None
        self.changed: dict[Place, Pattern | None] = {}
        """The tiles that differ from the level's."""

    def _baked_at(self, place: Place) -> Pattern | None:
        if self.changed and place in self.changed:
            return self.changed[place]
        return self.layers[place[0]].pattern_at(place[1], place[2])

    def pattern_at(self, place: Place) -> Pattern | None:
        pattern = self._baked_at(place)
        return None if pattern is None or pattern.role in self.spawning else pattern

    def has(self, role: str) -> bool:
        """Might any tile be of this class, given by its plain name?"""
        return role in self.layout.tiles.roles and role not in self.spawning

    def layers_named(self, name: str | None) -> list[int]:
        """Return the numbers of the layers of this name, or of all, from the top down."""
        numbers = range(len(self.layers) - 1, -1, -1)
        found = [at for at in numbers if name is None or self.layers[at].name == name]
        if name is not None and not found:
            names = [each.name for each in self.layers]
            raise ValueError(f"there is no tile layer {name!r}{did_you_mean(name, names)}")
        return found

    def holds(self, x: i64, y: i64) -> bool:
        grid = self.grid
        return grid.left <= x < grid.right and grid.top <= y < grid.bottom

    def place_of(self, number: int, x: i64, y: i64) -> Place:
        left, top = self.layers[number].offset
        return number, (x - left) // self.grid.cell_width, (y - top) // self.grid.cell_height

    def corner_of(self, place: Place) -> tuple[int, int]:
        left, top = self.layers[place[0]].offset
        return left + place[1] * self.grid.cell_width, top + place[2] * self.grid.cell_height

    def topmost(self, x: i64, y: i64, layer: str | None) -> Place | None:
        """Return where the top tile at a pixel is. Scenery with parallax is not at any pixel."""
        for number in self.layers_named(layer):
            place = self.place_of(number, x, y)
            pattern = self.pattern_at(place) if self.holds(x, y) else None
            if pattern is not None and (layer is not None or self._stays_put(pattern, number)):
                return place
        return None

    def _stays_put(self, pattern: Pattern, number: int) -> bool:
        return len(pattern.parts) > 0 or not self.layers[number].has_parallax

    def tile(self, place: Place) -> Tile:
        pattern = self.pattern_at(place)
        assert pattern is not None
        return Tile(pattern, place[0], self.layers[place[0]].name)

    def within(self, left: i64, top: i64, right: i64, bottom: i64, role: str | None) -> list[Place]:
        """Return the tiles whose static shapes, or else whose cells, reach into a box."""
        found: list[Place] = []
        if role is not None and not self.has(role):
            return found
        grid = self.grid
        reach: i64 = self.layout.tiles.reach
        for number in self.layers_named(None):
            _, first_column, first_row = self.place_of(
                number, max(left - reach, grid.left), max(top - reach, grid.top)
            )
            _, last_column, last_row = self.place_of(
                number, min(right + reach, grid.right) - 1, min(bottom + reach, grid.bottom) - 1
            )
            for row in range(first_row, last_row + 1):
                for column in range(first_column, last_column + 1):
                    place = (number, column, row)
                    pattern = self.pattern_at(place)
                    if pattern is None or (role is not None and role != pattern.role):
                        continue
                    box = self.box_of(place, pattern)
                    is_in = box[0] < right and left < box[2] and box[1] < bottom and top < box[3]
                    if is_in and self._stays_put(pattern, number):
                        found.append(place)
        return found

    def box_of(self, place: Place, pattern: Pattern) -> tuple[int, int, int, int]:
        x, y = self.corner_of(place)
        width, height = int(self.grid.cell_width), int(self.grid.cell_height)
        if pattern.bounds is None:
            return x, y, x + width, y + height
        left, top, right, bottom = pattern.bounds
        x -= self.layers[pattern.home].offset[0] % width
        y -= self.layers[pattern.home].offset[1] % height
        return x + left, y + top, x + right, y + bottom

    def change(self, place: Place, new: Pattern | None) -> bool:
        """Return False, and change nothing, if it would bury a body."""
        old = self._baked_at(place)
        if old is new:
            return True
        self._put(place, new)
        cells: list[CellChange] = []
        if (old is not None and old.parts) or (new is not None and new.parts):
            values = self.layout.rebaker.cells_after(place, old, self._baked_at)
            cells = [CellChange(column, row, value) for column, row, value in values]
        if not change_cells(self.pantry, cells):
            self._put(place, old)
            return False
        edit = Edit(self.latest, place, old, new, cells)
        edit.effect = (edit.effect + _effect(place, new) - _effect(place, old)) % _PRIME
        edit.identity = (edit.identity + _identity(place, new) - _identity(place, old)) % _PRIME
        self.latest = edit
        return True

    def _put(self, place: Place, pattern: Pattern | None) -> None:
        if pattern is self.layers[place[0]].pattern_at(place[1], place[2]):
            del self.changed[place]
        else:
            self.changed[place] = pattern

    def save(self) -> Edit | None:
        return self.latest

    def load(self, saved: Edit | None) -> None:
        if saved is self.latest:
            return
        back, ahead = path_between(self.latest, saved)
        for edit in back:
            undo(self.grid, edit.cells)
            self._put(edit.place, edit.old)
        for edit in ahead:
            redo(self.grid, edit.cells)
            self._put(edit.place, edit.new)
        self.latest = saved

    def describe(self) -> object:
        return [(place, _name_of(self.changed[place])) for place in sorted(self.changed)]


def _name_of(pattern: Pattern | None) -> object:
    return None if pattern is None else (pattern.home, pattern.gid)


def _effect(place: Place, pattern: Pattern | None) -> i64:
    return _scrambled(f"{place[1]},{place[2]},{None if pattern is None else pattern.checksum}")


def _identity(place: Place, pattern: Pattern | None) -> i64:
    return _scrambled(f"{place},{_name_of(pattern)}")


def _scrambled(text: str) -> i64:
    # Differences of plain checksums are too alike from place to place, and could cancel out.
    checksum: i64 = zlib.crc32(text.encode()) % _PRIME
    return checksum * checksum % _PRIME
