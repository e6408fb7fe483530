"""A loaded map: its baked grid, its objects and its tuning."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from types import MappingProxyType

from engine.level.errors import LevelError, plain_name
from engine.level.rebake import Rebaker
from engine.level.shapes import Shape
from engine.level.tiles import TileMap
from engine.level.tuning import feel_of, player_scale
from engine.level.vocabulary import GIVING_WAY, STATIC_NAMES
from engine.physics.feel import Feel
from engine.physics.grid import Grid
from engine.physics.units import MAX_COORDINATE, nearest


class ObjectId(int):
    """A property that refers to another object of the map."""

    __slots__ = ()


@dataclass(frozen=True, eq=False, slots=True)
class MapObject:
    """An object of the map, or a tile whose class may be a kind's name."""

    id: int
    """Tiled's object id, or 0 for a tile on a tile layer."""
    class_name: str
    x: float
    y: float
    width: int = 0
    height: int = 0
    """A size of 0 by 0 makes (x, y) the middle of the feet; otherwise it is the top left."""
    name: str = ""
    layer: str = ""
    properties: Mapping[str, object] = field(default_factory=dict)
    outline: Shape | None = None
    """The points of a polyline or polygon."""
    look: object = None
    """How the map draws it, if it is a tile. Only the view reads this."""

    def is_a(self, class_name: str) -> bool:
        return plain_name(self.class_name) == plain_name(class_name)

    def box(self, width: int, height: int) -> tuple[int, int, int, int]:
        """Return x, y, width and height, given the size that its kind has."""
        if not self.width and not self.height:
            return nearest(self.x - width / 2), nearest(self.y) - height, width, height
        return nearest(self.x), nearest(self.y), self.width or width, self.height or height


@dataclass(frozen=True, eq=False)
class Layout:
    """All that a level is made of, for the engine's own parts."""

    path: Path
    grid: Grid
    objects: tuple[MapObject, ...]
    properties: Mapping[str, object]
    feel: Feel
    tiles: TileMap
    source: object = None
    """What it was read from, for those who draw it or check it."""
    tiles_of: Callable[[Set[str]], list[MapObject]] | None = None
    """Finds the tiles of a game's own classes, which are not among `objects`."""
    giving_way: Callable[[frozenset[str]], "Level | None"] | None = None
    """Returns the level again, if it has static classes that give way to kinds of these names."""

    @cached_property
    def rebaker(self) -> Rebaker:
        return Rebaker(self.grid, self.tiles)

    @cached_property
    def _by_id(self) -> dict[int, MapObject]:
        return {each.id: each for each in self.objects if each.id}

    def find(self, reference: object) -> MapObject | None:
        """Return the object that a property names, by its id or else by its name."""
        if isinstance(reference, int | float):
            return self._by_id.get(int(reference))
        text = reference.strip() if isinstance(reference, str) else ""
        if text.isascii() and text.isdigit() and len(text) < 12:
            return self._by_id.get(int(text))
        return next((each for each in self.objects if text and each.name == text), None)

    def tile_at(self, x: float, y: float) -> tuple[int, int]:
        """Return a pixel's tile, as Tiled's status bar shows it."""
        return int(x // int(self.grid.cell_width)), int(y // int(self.grid.cell_height))

    def tile_of(self, thing: MapObject) -> tuple[int, int]:
        if thing.width or thing.height:
            return self.tile_at(thing.x + thing.width / 2, thing.y + thing.height / 2)
        return self.tile_at(thing.x, thing.y - 1)

    def place_of(self, thing: MapObject) -> str:
        column, row = self.tile_of(thing)
        which = f"object {thing.id}, " if thing.id else ""
        return f"layer {thing.layer!r}, {which}tile ({column}, {row})"


class Level:
    """A map that is ready to play. It never changes, so any number of worlds can share it."""

    __slots__ = ("_grid", "_layout", "path", "properties")

    def __init__(self, layout: Layout) -> None:
        self.path = layout.path
        self.properties = layout.properties
        self._layout = layout
        self._grid = layout.grid

    @property
    def tile_width(self) -> int:
        return self._grid.cell_width

    @property
    def tile_height(self) -> int:
        return self._grid.cell_height

    @property
    def left(self) -> int:
        """The x of the map's left side, which is 0 unless the map is infinite."""
        return self._grid.left

    @property
    def top(self) -> int:
        return self._grid.top

    @property
    def width(self) -> int:
        """In pixels."""
        return self._grid.right - self._grid.left

    @property
    def height(self) -> int:
        """In pixels."""
        return self._grid.bottom - self._grid.top

    def solid_at(self, x: float, y: float) -> bool:
        """Is this pixel solid? One-ways, doors, platforms and what is off the map are not."""
        if not (abs(x) < MAX_COORDINATE and abs(y) < MAX_COORDINATE):
            return False
        return self._grid.is_solid(nearest(x), nearest(y))

    def __repr__(self) -> str:
        return f"<Level {self.path.name} {self._grid.columns} x {self._grid.rows}>"


def make_level(
    path: Path,
    grid: Grid,
    tiles: TileMap,
    objects: Sequence[MapObject],
    properties: Mapping[str, object],
    source: object = None,
    tiles_of: Callable[[Set[str]], list[MapObject]] | None = None,
    giving_way: Callable[[frozenset[str]], Level | None] | None = None,
    least_scale: float = 0,
) -> Level:
    """Raise LevelError if the map's tuning cannot be used."""
    player = next((each for each in objects if each.is_a("player")), None)
    scale = max(player_scale(player.height if player else 0, grid.cell_height), least_scale)
    try:
        feel = feel_of(properties, (grid.cell_width, grid.cell_height), scale)
    except ValueError as error:
        raise LevelError(path, str(error), "the map's properties") from None
    frozen = MappingProxyType(dict(properties))
    layout = Layout(path, grid, tuple(objects), frozen, feel, tiles, source, tiles_of, giving_way)
    return Level(layout)


def when_giving_way(
    roles: Set[str], build: Callable[[frozenset[str]], Level]
) -> Callable[[frozenset[str]], Level | None] | None:
    """Return a Layout's `giving_way`. `build` makes the level with some classes not static."""
    present = GIVING_WAY & STATIC_NAMES.keys() & roles
    if not present:
        return None
    cached = cache(build)
    return lambda kinds: cached(kinds & present) if kinds & present else None


def layout_of(level: Level) -> Layout:
    return level._layout
