"""Finds what is wrong with a map as a place to play: its start, its goal, and what opens what."""

import os
from collections.abc import Iterator

from engine.level.errors import plain_name
from engine.level.level import MapObject
from engine.level.vocabulary import CLASSES, TUNING
from engine.physics.body import BURNT, Body
from engine.physics.cell import HAZARD
from engine.physics.placing import fall_from, put_at_foot
from engine.physics.sweep import harm_margin
from engine.project.findings import ERROR, WARNING, Finding
from engine.project.own_rules import has_own_functions, without_idle_functions
from engine.sim.entity import Entity
from engine.sim.inside import Inside, body_of, gates_opened_by, kind_of, map_object_of
from engine.sim.rules import Rules, specs_of
from engine.sim.specs import ABILITY, CHECKPOINT, GOAL
from engine.sim.world import World
from engine.tiled.files import locate
from engine.tiled.meaning import Source


class PlayLinter:
    """What a kind is for comes from `Rules.declare`."""

    def __init__(self, world: World, rules: Rules, source: Source, mistake: str) -> None:
        self.world = world
        self.inside = Inside(world)
        self.layout = self.inside.layout
        self.specs = specs_of(without_idle_functions(rules))
        self.source = source
        self.mistake = mistake
        self.placed = {each: thing for each in world.entities() if (thing := map_object_of(each))}

    def findings(self) -> Iterator[Finding]:
        yield from self._start_and_end()
        for entity, thing in self.placed.items():
            yield from self._footing(entity, thing)
        for entity, thing in self.placed.items():
            yield from self._links(entity, thing)
        yield from self._gates()

    def _at(self, thing: MapObject, severity: str, message: str) -> Finding:
        return Finding(severity, message, thing.layer, thing.id or None, self.layout.tile_of(thing))

    def _start_and_end(self) -> Iterator[Finding]:
        kinds = self.inside.kinds.values()
        players = [each for each in self.layout.objects if each.is_a("player")]
        if not players and any(kind.is_player for kind in kinds):
            yield Finding(ERROR, "there is no spawn: add a point whose class is 'player'")
        spare = "a second player spawn; only the first is used, unless there are two players"
        if len(self.inside.pads) > 1:
            spare = "a third player spawn; only the first two are used"
        for extra in players[len(self.inside.pads) :]:
            yield self._at(extra, WARNING, f"this is {spare}")
        goals = [kind for kind in kinds if kind.role == GOAL]
        if goals and not any(kind_of(each).role == GOAL for each in self.placed):
            # A game's own rules may end the level some other way.
            unsure = self.source.foreign or has_own_functions(self.specs, self.specs.kinds.values())
            message = f"there is no exit: add an object whose class is {goals[0].name!r}"
            yield Finding(WARNING if unsure else ERROR, message)

    def _footing(self, entity: Entity, thing: MapObject) -> Iterator[Finding]:
        grid, body, kind = self.inside.grid, body_of(entity), kind_of(entity)
        what = "the player's spawn" if kind.is_player else f"the {entity.kind}"
        severity = ERROR if kind.is_player else WARNING
        x, y, width, height = thing.box(kind.width, kind.height)
        margin = harm_margin(body)
        right, feet = body.x + body.width, body.y + body.height
        if x + width <= grid.left or x >= grid.right or y >= grid.bottom:
            if body.blocked or kind.role or plain_name(entity.kind) in CLASSES:
                yield self._at(thing, severity, f"{what} is outside the map")
        elif body.stuck:
            yield self._at(thing, severity, f"{what} is inside a wall, with no room within a tile")
        elif body.blocked and not self.inside.space.fits(body, x, y, height):
            message = f"{what} is inside a wall, and is nudged to ({body.x}, {body.y})"
            yield self._at(thing, WARNING, message)
        elif body.fragile and grid.covers(
            HAZARD, body.x + margin, body.y + margin, right - margin, feet
        ):
            yield self._at(thing, severity, f"{what} is on a hazard")
        elif (kind.is_player or kind.role == CHECKPOINT) and (fate := self._fate_from(entity)):
            yield self._at(thing, WARNING, f"{what} drops the player into {fate}")

    def _fate_from(self, place: Entity) -> str | None:
        """Return what kills a player who comes back here and touches no key."""
        player, space = self.world.player, self.inside.space
        if player is None or player.move is None:
            return None
        player = place if place in self.world.players else player
        body = Body(-1, player.x, player.y, player.width, player.height)
        body.steered, body.crouch_height, body.alive = True, player.crouch_height, False
        if place not in self.world.players and not put_at_foot(space, body, body_of(place)):
            return None
        ending = fall_from(space, body, body.x, body.y)
        air = space.grid.zone_over(body.x, body.y, body.x + body.width, space.grid.bottom)
        if not ending or (
            air is not None and (air.wind_y < 0 or air.wind_x or air.swim or not air.gravity)
        ):
            return None
        return "a hazard" if ending == BURNT else "a bottomless pit"

    def _links(self, entity: Entity, thing: MapObject) -> Iterator[Finding]:
        kind, state = kind_of(entity), entity.initial_state
        follows = "path" in kind.properties and "path" in state
        # What can do without a path has a range to keep to instead.
        if follows and (state["path"] or "range" not in kind.properties):
            yield from self._link(entity, thing, "path")
        for way in kind.opens:
            if way.gates is None and way.state in state:
                yield from self._link(entity, thing, way.state)
        if (
            kind.role == ABILITY
            and TUNING.keys() <= kind.properties.keys()
            and all(state[name] is None for name in TUNING)
        ):
            yield self._at(
                thing, WARNING, f"the {entity.kind} gives nothing; try dash or air_jumps"
            )
        following = str(state.get("next", "")) if kind.role == GOAL else ""
        if following and not os.path.isfile(locate(following, self.source.document.path.parent)):
            yield self._at(thing, ERROR, f"next is {following!r}, and there is no such map")

    def _link(self, entity: Entity, thing: MapObject, name: str) -> Iterator[Finding]:
        value = entity.initial_state[name]
        found = map_object_of(value) if isinstance(value, Entity) else self.layout.find(value)
        if not value:
            yield self._at(thing, WARNING, f"the {entity.kind} has no {name}")
        elif found is None:
            yield self._at(thing, self.mistake, f"{name} is {value!r}, and there is no such object")
        elif name == "path" and found.outline is None:
            message = f"path is object {found.id}, which is not a polyline"
            yield self._at(thing, self.mistake, message)
        elif name != "path" and self.world.find(value) is None:
            message = f"{name} is object {found.id}, which is not a door, platform or other entity"
            yield self._at(thing, self.mistake, message)

    def _gates(self) -> Iterator[Finding]:
        opened = gates_opened_by(self.world, list(self.placed))
        for gate, thing in self.placed.items():
            lock = kind_of(gate).lock
            if lock in gate.initial_state and lock is not None and gate not in opened:
                key = f"no key of the {lock} {gate.setting(lock)!r}"
                yield self._at(
                    thing, self.mistake, f"the {gate.kind} has {key}, and no switch opens it"
                )
