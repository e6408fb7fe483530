"""Works out what a Document's parts mean, and builds the Level."""

import math
from collections.abc import Iterator, Set
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.level.bake import Part
from engine.level.contents import TooDetailedError
from engine.level.errors import plain_name
from engine.level.level import Level, MapObject, make_level, when_giving_way
from engine.level.materials import Material, material_of
from engine.level.shapes import Box, Shape
from engine.level.tiles import Pattern, TileLayer, TileMap
from engine.level.vocabulary import GIVING_WAY, PLAYER_TILES, STATIC_NAMES
from engine.physics.grid import Grid
from engine.physics.units import MAX_MAP_SIDE, nearest
from engine.tiled import limits
from engine.tiled.attributes import number
from engine.tiled.document import Document
from engine.tiled.geometry import Matrix, cell_matrix, outline, thing_matrix, tile_outlines
from engine.tiled.guess import Guesser, leftmost_footing
from engine.tiled.items import Item, items_of
from engine.tiled.limits import Problem, as_level_error, at_most
from engine.tiled.overrides import ROLES, Overrides, named
from engine.tiled.spawns import objects_of, place_of

_SHAPE_CLASSES = STATIC_NAMES.keys() - GIVING_WAY
"""The classes that one of a tile's collision shapes can have."""


@dataclass
class Source:
    """What a Level was made from, for drawing it and for `check`."""

    document: Document
    items: list[Item]
    overrides: Overrides
    foreign: bool
    """The map has ground, and none of it has our classes."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def build_level(
    path: Path, document: Document, overrides: Overrides, kinds: frozenset[str] = frozenset()
) -> Level:
    """Raises Problem. `kinds` are static classes that have given way to a game's own kinds."""
    items = items_of(document)
    source = _classify(document, items, overrides)
    for item in items if kinds else ():
        item.has_given_way = item.role in kinds
    cells = _checked_bounds(document)
    tiles = _tile_map(document, items)
    try:
        grid = tiles.baked(cells, document.tile_size)
    except TooDetailedError as error:
        raise Problem(f"{error}, which is the limit") from None
    objects = objects_of(document, [item for item in items if item.thing or _always_spawns(item)])
    objects += _extra_spawn(source, grid, objects)

    def tiles_of(classes: Set[str]) -> list[MapObject]:
        chosen = [
            item for item in items if not item.thing and item.is_free and item.role in classes
        ]
        with as_level_error(path):
            return objects_of(document, chosen)

    def again(kinds: frozenset[str]) -> Level:
        with as_level_error(path):
            return build_level(path, document, overrides, kinds)

    giving_way = when_giving_way({item.role for item in items} - kinds, again)
    given = {plain_name(name) for name in overrides.properties}
    properties = {k: v for k, v in document.properties.items() if plain_name(k) not in given}
    # Another engine's small hero is no reason to make its level's jumps impossible.
    least_scale = 1 if source.foreign else 0
    properties |= overrides.properties
    return make_level(
        path, grid, tiles, objects, properties, source, tiles_of, giving_way, least_scale
    )


def _always_spawns(item: Item) -> bool:
    return not item.is_free and not item.is_static


def _classify(document: Document, items: list[Item], overrides: Overrides) -> Source:
    present = {item.role for item in items} | {
        plain_name(each.class_name) for each in document.layers
    }
    for tile in {item.tile for item in items if item.tile}:
        present.update(plain_name(shape.class_name) for shape in tile.shapes)
    ours = present & _SHAPE_CLASSES
    foreign = not ours & {"solid", "oneway"} and bool(
        overrides.solid or _has_ground(items, not ours)
    )
    source = Source(document, items, overrides, foreign)
    chosen = {
        role: [named(items, name, document) for name in getattr(overrides, role)] for role in ROLES
    }
    if overrides.spawn:
        _override_spawn(items, overrides.spawn, document)
    for role, groups in chosen.items():
        for item in (item for group in groups for item in group if item.role != "player"):
            item.become(role)
    if source.foreign and overrides.guess:
        guesser = Guesser(items)
        if "player" not in present and not overrides.spawn:
            guesser.spawn()
        if "exit" not in present and not overrides.exit:
            guesser.exits()
        for role in ("hazard", "ladder", "coin"):
            if role not in present and not getattr(overrides, role, ()):
                guesser.by_name(role)
        if not overrides.solid:
            guesser.solids(last_resort=not ours)
        source.notes, source.warnings = guesser.notes, guesser.warnings
    return source


def _has_ground(items: list[Item], last_resort: bool) -> bool:
    """Would any rule find solids? A map with none is a game of its own, and is left alone."""
    trial = [replace(item) for item in items]
    Guesser(trial).solids(last_resort)
    return any(item.guessed for item in trial)


def _override_spawn(items: list[Item], spawn: str, document: Document) -> None:
    things = [item for item in items if item.thing]
    chosen = [] if "," in spawn else named(things, spawn, document, layers=False)[:1]
    for item in items:
        if item in chosen:
            item.become("player")
        elif item.role == "player":
            item.become("")


def _extra_spawn(source: Source, grid: Grid, objects: list[MapObject]) -> list[MapObject]:
    """Return a player that no object stands for: an override's point, or the last guess."""
    spawn = source.overrides.spawn
    if "," in spawn:
        x, y = (number(part, "the spawn's x,y") for part in spawn.split(",", 1))
        return [MapObject(0, "player", x, y)]
    if (
        not source.foreign
        or not source.overrides.guess
        or any(each.is_a("player") for each in objects)
    ):
        return []
    width = max(nearest(PLAYER_TILES[0] * int(grid.cell_width)), 1)
    feet = leftmost_footing(grid, width, nearest(PLAYER_TILES[1] * int(grid.cell_height)))
    if feet is None:
        return []
    source.notes.append(
        f"guessed player: the leftmost safe place to stand, at ({feet[0]:g}, {feet[1]})"
    )
    return [MapObject(0, "player", *feet)]


def _checked_bounds(document: Document) -> Box:
    width, height = document.tile_size
    left, top, right, bottom = _bounds(document)
    at_most((right - left) * (bottom - top), limits.MAX_MAP_CELLS, "cells")
    at_most(
        max((right - left) * width, (bottom - top) * height), MAX_MAP_SIDE, "pixels along a side"
    )
    at_most(max(abs(left) * width, abs(top) * height), limits.MAX_NUMBER, "pixels from the origin")
    return left, top, right, bottom


def _tile_map(document: Document, items: list[Item]) -> TileMap:
    width, height = document.tile_size
    fixed: list[Part] = []
    layers = {
        layer: TileLayer(
            layer.name,
            layer.cells,
            {},
            layer.first_cell,
            (nearest(layer.offset[0]), nearest(layer.offset[1])),
            layer.parallax != (1, 1),
        )
        for layer in document.layers
        if layer.cells is not None
    }
    for item in items:
        if item.thing is None:
            # Whole cells of the layer's offset move the block; the rest moves each tile's shapes.
            x, y = layers[item.layer].offset
            matrix = cell_matrix(document, item.gid).moved(x % width, y % height)
            parts = list(_parts(document, item, matrix))
            pattern = Pattern(item.gid, item.class_name, item.properties, parts)
            layers[item.layer].patterns[item.gid] = pattern
        elif item.has_area:
            matrix = thing_matrix(item.thing, item.tile) if item.tile else Matrix()
            fixed += _parts(document, item, matrix.moved(*item.layer.offset))
    return TileMap(list(layers.values()), fixed)


def _bounds(document: Document) -> Box:
    """Return the cells to play in. An infinite map's take in its objects too."""
    left, top, right, bottom = document.bounds
    width, height = document.tile_size
    for layer in document.layers if document.infinite else ():
        for thing in layer.things:
            shape = outline(thing) or Shape(((thing.x, thing.y),))
            if thing.gid:
                tile = document.tile(thing.gid)
                shape = tile_outlines(tile, thing_matrix(thing, tile))[0][1]
            x0, y0, x1, y1 = shape.mapped(Matrix().moved(*layer.offset)).extent()
            left, top = min(left, math.floor(x0 / width)), min(top, math.floor(y0 / height))
            right, bottom = max(right, math.ceil(x1 / width)), max(bottom, math.ceil(y1 / height))
    return left, top, right, bottom


def _parts(document: Document, item: Item, matrix: Matrix) -> Iterator[Part]:
    """Return the item's static shapes by material. A collision shape may have its own class."""
    tile = item.tile
    marked = tile and any(plain_name(each.class_name) in _SHAPE_CLASSES for each in tile.shapes)
    if not item.is_static and not (marked and item.is_free):
        return
    if tile is not None:
        outlines = tile_outlines(tile, matrix)
    else:
        shape = outline(item.thing) if item.thing else None
        outlines = [(None, shape.mapped(matrix))] if shape else []
    shapes: dict[Material, list[Shape]] = {}
    for thing, each in outlines:
        class_name = item.class_name if item.is_static else ""
        properties = {} if item.guessed else item.properties
        if thing is not None:
            class_name = (
                thing.class_name if plain_name(thing.class_name) in _SHAPE_CLASSES else class_name
            )
            properties = properties if item.guessed else properties | thing.properties
        if class_name:
            try:
                material = material_of(class_name, properties, document.tile_size)
            except ValueError as error:
                raise Problem(str(error), place_of(document, item)) from None
            shapes.setdefault(material, []).append(each)
    yield from shapes.items()
