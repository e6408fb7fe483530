"""Bakes single cells of the grid again, as the whole would be baked with a tile changed."""

from collections.abc import Callable

from engine.level.bake import Baker
from engine.level.contents import Piece
from engine.level.tiles import Pattern, Place, TileMap
from engine.physics.cell import FLAG_BITS, LADDER
from engine.physics.grid import Grid

Cut = dict[tuple[int, int], tuple[Piece, ...]]
"""A tile's pieces, by how many columns and rows each is from the tile's own cell."""


class Rebaker:
    """A level has one, which its worlds share. It only ever adds to the grid's contents."""

    def __init__(self, grid: Grid, tiles: TileMap) -> None:
        self._grid = grid
        self._layers = tiles.layers
        self._size = width, height = int(grid.cell_width), int(grid.cell_height)
        self._baker = Baker((grid.left, grid.top), self._size, grid.columns, grid.rows)
        for material, shapes in tiles.fixed:
            self._baker.add_shapes(material, shapes)
        self._fixed = self._baker.content_ids()
        self._corners = [
            (x // width - grid.left // width, y // height - grid.top // height)
            for x, y in (layer.offset for layer in tiles.layers)
        ]
        """The grid's column and row of each layer's tile (0, 0)."""
        self._cuts: dict[tuple[Pattern, int], Cut] = {}
        self._spreads: list[set[tuple[int, int]]] = [set() for _ in tiles.layers]
        """All the keys of each layer's cuts."""
        self._values: dict[tuple[int, int], int] = {}
        for pattern in tiles.patterns:
            self._cut(pattern, pattern.home)

    def cells_after(
        self, place: Place, old: Pattern | None, pattern_at: Callable[[Place], Pattern | None]
    ) -> list[tuple[int, int, int]]:
        """Return the column, row and new value of each cell that a change of tile bears on."""
        number, column, row = place
        left, top = self._corners[number]
        spots: set[tuple[int, int]] = set()
        for pattern in (old, pattern_at(place)):
            for (across, down), pieces in self._cut(pattern, number).items() if pattern else ():
                x, y = left + column + across, top + row + down
                spots.add((x, y))
                if any(material.flag == LADDER for material, _ in pieces):
                    spots.add((x, y + 1))  # It may gain or lose a ladder's top.
        return [
            (x, y, self._value(self._content(x, y, pattern_at), x, y, pattern_at))
            for x, y in sorted(spots)
            if 0 <= x < self._grid.columns and 0 <= y < self._grid.rows
        ]

    def _cut(self, pattern: Pattern, number: int) -> Cut:
        if (pattern, number) not in self._cuts:
            dx, dy = (
                self._layers[number].offset[axis] % size
                - self._layers[pattern.home].offset[axis] % size
                for axis, size in enumerate(self._size)
            )
            cut: Cut = {}
            for material, shapes in pattern.parts:
                shapes = [each.mapped(lambda x, y: (x + dx, y + dy)) for each in shapes]
                for across, down, piece in self._baker.cut_tile(material, shapes):
                    cut[across, down] = (*cut.get((across, down), ()), piece)
            self._cuts[pattern, number] = cut
            self._spreads[number].update(cut)
        return self._cuts[pattern, number]

    def _content(self, x: int, y: int, pattern_at: Callable[[Place], Pattern | None]) -> int:
        content: int = self._fixed.item(y, x)
        for number, (left, top) in enumerate(self._corners):
            for across, down in self._spreads[number]:
                pattern = pattern_at((number, x - left - across, y - top - down))
                if pattern and (pieces := self._cuts[pattern, number].get((across, down))):
                    content = self._baker.contents.joined(content, pieces)
        return content

    def _value(
        self, content: int, x: int, y: int, pattern_at: Callable[[Place], Pattern | None]
    ) -> int:
        contents, grid = self._baker.contents, self._grid
        ladder = contents.mask_of(content, LADDER)
        above = contents.mask_of(self._content(x, y - 1, pattern_at), LADDER) if ladder and y else 0
        if (content, above) not in self._values:
            whole = contents.joined(content, contents.ladder_top(ladder, above))
            self._values[content, above] = len(grid.contents) << FLAG_BITS | contents.flags(whole)
            effects = ([each.values() for each in grid.surfaces], [z.values() for z in grid.zones])
            index = {effect: at for table in effects for at, effect in enumerate(table)}
            grid.contents.append(contents.patches(whole, index))
        return self._values[content, above]
