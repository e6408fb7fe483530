"""Finds the mistakes in a map that still loads."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from engine.game.entity import Entity
from engine.game.errors import closest, plain_name, printable
from engine.game.level import Level, MapObject
from engine.game.rules import Rules
from engine.game.vocabulary import CLASSES, MAP, STATIC_NAMES, Property, like
from engine.kinds.items import color_of
from engine.kinds.platformer import World
from engine.kinds.player import put_at_checkpoint
from engine.physics.body import BURNT, Body
from engine.physics.cell import HAZARD
from engine.physics.placing import fall_from
from engine.physics.sweep import harm_margin
from engine.tiled.files import locate
from engine.tiled.items import Item
from engine.tiled.load import source_of
from engine.tiled.meaning import Source
from engine.tiled.spawns import tile_of

ERROR, WARNING, NOTE = "error", "warning", "note"

_EVERYWHERE = ("sprite",)
_OURS = {plain_name(name) for each in CLASSES.values() for name in each.defaults()}
_MOST_SPELLINGS = 2000


@dataclass(frozen=True)
class Finding:
    severity: str
    message: str
    layer: str | None = None
    object: int | None = None
    tile: tuple[int, int] | None = None

    def line(self, path: Path) -> str:
        parts = [
            self.layer is not None and f"layer {self.layer!r}",
            self.object and f"object {self.object}",
            self.tile and f"tile {self.tile}",
        ]
        place = ", ".join(part for part in parts if part)
        return printable(f"{path}: {place}{': ' * bool(place)}{self.severity}: {self.message}")


def lint(level: Level, rules: Rules) -> list[Finding]:
    """Return what is wrong with a map, errors first. Raises LevelError if it cannot be played."""
    source = source_of(level)
    assert source is not None
    linter = _Linter(level, source, rules)
    findings = [
        *linter.start_and_end(),
        *linter.links(),
        *linter.names_and_values(),
        *linter.pictures(),
        *(Finding(WARNING, *gap) for gap in source.document.gaps),
        *(Finding(WARNING, text) for text in source.warnings),
        *(Finding(NOTE, text) for text in source.notes),
    ]
    return sorted(findings, key=lambda each: (ERROR, WARNING, NOTE).index(each.severity))


class _Linter:
    def __init__(self, level: Level, source: Source, rules: Rules) -> None:
        self.level = level
        self.source = source
        self.rules = rules
        self.world = World(level, rules)
        self.placed = [each for each in self.world.entities() if each._source is not None]
        self.kinds = {plain_name(name): spec for name, spec in rules._kinds.items()}
        # Another engine's map is not wrong to use our words in its own way.
        self.mistake = WARNING if source.foreign else ERROR
        self._spellings: dict[tuple[str, tuple[str, ...]], str | None] = {}

    def _of_kind(self, kind: str) -> list[Entity]:
        return [each for each in self.placed if each.kind == kind]

    def _at(self, thing: MapObject, severity: str, message: str) -> Finding:
        return Finding(severity, message, thing.layer, thing.id or None, self.level._tile_of(thing))

    def _at_item(self, item: Item | None, severity: str, message: str) -> Finding:
        if item is None:
            return Finding(severity, f"the map's {message}")
        number = item.thing.id if item.thing else None
        return Finding(
            severity, message, item.layer.name, number, tile_of(self.source.document, item)
        )

    def start_and_end(self) -> Iterator[Finding]:
        players = [each for each in self.level._objects if each.is_a("player")]
        if not players and "player" in self.kinds:
            yield Finding(ERROR, "there is no spawn: add a point whose class is 'player'")
        for extra in players[1:]:
            yield self._at(extra, WARNING, "this is a second player spawn; only the first is used")
        groups = {group for each in self.placed for group in self.rules._kinds[each.kind].groups}
        if "exit" in self.kinds and "exit" not in groups and not self._of_kind("exit"):
            # A game's own rules may end the level some other way.
            severity = WARNING if self.source.foreign or self.world._book.is_customised() else ERROR
            yield Finding(severity, "there is no exit: add an object whose class is 'exit'")
        for entity in self.placed:
            yield from self._footing(entity)

    def _footing(self, entity: Entity) -> Iterator[Finding]:
        grid = self.level._grid
        thing, body = entity._source, entity._body
        what = "the player's spawn" if entity.kind == "player" else f"the {entity.kind}"
        severity = ERROR if entity.kind == "player" else WARNING
        x, y, width, height = thing.box(entity._kind.width, entity._kind.height)
        margin = harm_margin(body)
        inner = (
            body.x + margin,
            body.y + margin,
            body.x + body.width - margin,
            body.y + body.height,
        )
        if x + width <= grid.left or x >= grid.right or y >= grid.bottom:
            if body.blocked or plain_name(entity.kind) in CLASSES:
                yield self._at(thing, severity, f"{what} is outside the map")
        elif body.stuck:
            yield self._at(thing, severity, f"{what} is inside a wall, with no room within a tile")
        elif body.blocked and not self.world._space.fits(body, x, y, height):
            message = f"{what} is inside a wall, and is nudged to ({body.x}, {body.y})"
            yield self._at(thing, WARNING, message)
        elif body.fragile and grid.covers(HAZARD, *inner):
            yield self._at(thing, severity, f"{what} is on a hazard")
        elif entity is self.world.player or "checkpoint" in self.rules._kinds[entity.kind].groups:
            yield from self._landing(entity, what)

    def _landing(self, place: Entity, what: str) -> Iterator[Finding]:
        """Warn of a place where a player who comes back dies again without touching a key."""
        player = self.world.player
        if player is None or not player._body.steered:
            return
        space = self.world._space
        body = Body(-1, player.x, player.y, player.width, player.height)
        body.crouch_height = player._body.crouch_height
        body.alive = False
        if place is not player and not put_at_checkpoint(space, body, place._body):
            return
        ending = fall_from(space, body, body.x, body.y)
        below = (body.x, body.y, body.x + body.width, space.grid.bottom)
        air = space.grid.zone_over(*below)
        if ending and (air is None or (air.wind_y >= 0 and not air.wind_x and air.gravity)):
            where = "a hazard" if ending == BURNT else "a bottomless pit"
            yield self._at(place._source, WARNING, f"{what} drops the player into {where}")

    def links(self) -> Iterator[Finding]:
        opened = set()
        for entity in self.placed:
            for name in ("path", "target"):
                if name in entity._first and plain_name(entity.kind) in CLASSES:
                    value = entity._first[name]
                    found = value._source if isinstance(value, Entity) else self.level._find(value)
                    yield from self._link(entity, name, value, found)
                    opened.add(found if name == "target" else None)
            following = str(entity._first.get("next", "")) if entity.kind == "exit" else ""
            if following and not os.path.isfile(
                locate(following, self.source.document.path.parent)
            ):
                yield self._at(
                    entity._source, ERROR, f"next is {following!r}, and there is no such map"
                )
        colors = {color_of(key._first.get("color", "")) for key in self._of_kind("key")}
        for door in self._of_kind("door"):
            color = color_of(door._first.get("color", ""))
            if "color" in door._first and color not in colors and door._source not in opened:
                message = f"the door has no key of the color {color!r}, and no switch opens it"
                yield self._at(door._source, self.mistake, message)

    def _link(
        self, entity: Entity, name: str, value: object, found: MapObject | None
    ) -> Iterator[Finding]:
        thing = entity._source
        if not value:
            if entity.kind != "flyer":
                yield self._at(thing, WARNING, f"the {entity.kind} has no {name}")
        elif found is None:
            yield self._at(thing, self.mistake, f"{name} is {value!r}, and there is no such object")
        elif name == "path" and found.outline is None:
            yield self._at(
                thing, self.mistake, f"path is object {found.id}, which is not a polyline"
            )
        elif name == "target" and found.id not in self.world._placed:
            message = f"target is object {found.id}, which is not a door, platform or other entity"
            yield self._at(thing, self.mistake, message)

    def names_and_values(self) -> Iterator[Finding]:
        yield from self._properties(None, self.level.properties, MAP.properties, self.rules.state)
        classes = (*(each.name for each in CLASSES.values()), *self.rules._kinds)
        declared = set(self.source.document.project_classes)
        for item in self.source.items:
            if item.guessed or not item.role:
                continue
            spec = self.kinds.get(item.role)
            if item.role in CLASSES or spec:
                known = CLASSES[item.role].properties if item.role in CLASSES else ()
                if spec:
                    known = tuple(
                        each for each in known if spec.state.get(each.name, ...) == each.default
                    )
                yield from self._properties(
                    item, item.properties, known, spec.state if spec else {}
                )
                if item.role in STATIC_NAMES and item.thing and item.thing.shape == "point":
                    yield self._at_item(
                        item, WARNING, f"a point has no area to make {item.class_name}"
                    )
            elif item.role not in declared and (meant := self._meant(item.class_name, classes)):
                message = f"unknown class {item.class_name!r}; did you mean {meant!r}?"
                yield self._at_item(item, WARNING, message)

    def _properties(
        self,
        item: Item | None,
        given: Mapping[str, object],
        known: tuple[Property, ...],
        state: Mapping[str, object],
    ) -> Iterator[Finding]:
        by_name = {plain_name(each.name): each for each in known}
        public = [name for name in state if not name.startswith("_")]
        names = (*(each.name for each in known), *public, *_EVERYWHERE)
        for name, value in given.items():
            if plain_name(name) in by_name:
                if fault := _fault(by_name[plain_name(name)], value):
                    yield self._at_item(
                        item, self.mistake, f"property {name!r} is {value!r}, and {fault}"
                    )
            elif plain_name(name) in map(plain_name, names):
                continue
            elif meant := self._meant(name, names):
                message = f"property {name!r} is unknown; did you mean {meant!r}?"
                yield self._at_item(item, WARNING, message)
            elif item and item.role not in CLASSES and plain_name(name) in _OURS:
                message = f"property {name!r} does nothing, as the kind's state does not have it"
                yield self._at_item(item, WARNING, message)

    def _meant(self, name: str, known: tuple[str, ...]) -> str | None:
        if (name, known) not in self._spellings and len(self._spellings) < _MOST_SPELLINGS:
            self._spellings[name, known] = closest(name, known, 0.72)
        return self._spellings.get((name, known))

    def pictures(self) -> Iterator[Finding]:
        for picture in self.source.document.pictures():
            if picture.fault:
                yield Finding(WARNING, picture.warning())


def _fault(known: Property, value: object) -> str:
    if value == "":
        return ""
    if known.choices and str(value).strip().lower() not in known.choices:
        return f"must be one of {', '.join(known.choices)}"
    number = like(known.default, value)
    if known.limits and isinstance(number, int | float) and known.within_limits(number) != number:
        low, high = known.limits
        return f"is out of the range {low:g} to {high:g}; {known.within_limits(number):g} is used"
    return ""
