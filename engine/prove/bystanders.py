"""Finds the built-in enemies and platforms that cannot help the player along."""

from engine.game.entity import Entity
from engine.game.shapes import Box
from engine.kinds.enemies import stomp_speed
from engine.kinds.platformer import World
from engine.kinds.route import Route
from engine.physics.cell import HAZARD, ZONE
from engine.physics.units import MAX_COORDINATE, PIXEL
from engine.prove.clock import Clock
from engine.prove.explain import Tile, tile_of

_LANDING_TICKS = 16
_SAMPLE_TICKS = 4
_LONGEST_PATROL = 20_000
_EVERYWHERE = (-MAX_COORDINATE, -MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE)


class Bystanders:
    """Works out the box that each mover keeps within, from a world that it may use up."""

    def __init__(self, world: World, clock: Clock) -> None:
        assert world.player is not None
        feel = world._feel
        self._world = world
        self._clock = clock
        self._treads: dict[Entity, set[Tile]] = {}
        self._player = world.player
        self._haunts: dict[Entity, Box] = {}
        # A crate can take a walker elsewhere, and a platform might bring a crate.
        crates = any(body.loose for body in world._pantry.roster.solids)
        for each in world.entities():
            if each.kind == "turret":  # Its shots can cross the map.
                self._haunts[each] = (-MAX_COORDINATE, each.y, MAX_COORDINATE, each.y + each.height)
            elif isinstance(each._fixed, Route) and not (crates and each._body.structural):
                self._haunts[each] = _along(each, each._fixed)
            elif each.kind == "walker":
                self._haunts[each] = _box_of(each)
        walkers = [each for each in self._haunts if each.kind == "walker"]
        # These tread ground from which the player's own jump goes higher than a stomp.
        bounce = stomp_speed(feel) ** 2 // (2 * feel.gravity * PIXEL)
        self._lowly = {
            each for each in walkers if each.height + bounce <= feel.jump_pixels and not crates
        }
        world.remove(world.player)
        self._watch(walkers)
        for each in world.entities():
            if each.kind == "door":
                world.remove(each)
            elif "waiting" in each._values():
                each.state["waiting"] = False
        self._watch(walkers)

    def _watch(self, walkers: list[Entity]) -> None:
        """Follow each walker until it has been to both ends of its beat."""
        world = self._world
        headings = {each: [each.vx > 0] for each in walkers}
        start = world.tick
        while headings and world.tick < start + _LONGEST_PATROL:
            for _ in range(_SAMPLE_TICKS):
                self._clock.check()
                world.step()
            for each, seen in list(headings.items()):
                self._haunts[each] = _joined(self._haunts[each], _box_of(each))
                if seen[-1] != (each.vx > 0):
                    seen.append(each.vx > 0)
                if world.tick < start + _LANDING_TICKS:
                    continue
                self._treads.setdefault(each, set()).add(tile_of(world, each))
                if not each.on_ground or world.level._grid.covers(HAZARD | ZONE, *_box_of(each)):
                    self._lowly.discard(each)
                if each._body.support is not None:
                    self._haunts[each] = _EVERYWHERE
                if not each.alive or (each.on_ground and (len(seen) > 3 or not each.vx)):
                    del headings[each]
        for each in headings:
            self._haunts[each] = _EVERYWHERE
            self._lowly.discard(each)

    def given(self, reached: set[Tile]) -> set[int]:
        """Return the spawn numbers of those that are no help to a player in these tiles."""
        return {
            each._body.order
            for each, haunt in self._haunts.items()
            if self._is_outdone(each, reached) or not self._is_near(haunt, reached)
        }

    def _is_outdone(self, walker: Entity, reached: set[Tile]) -> bool:
        """Can the player jump from its ground? If not, even being hurt by it may be a way up."""
        return walker in self._lowly and not reached.isdisjoint(self._treads.get(walker, ()))

    def _is_near(self, haunt: Box, reached: set[Tile]) -> bool:
        self._clock.check()
        # A reached tile is where the middle of the feet was.
        level, player = self._world.level, self._player
        left, top = level._tile_at(haunt[0] - player.width, haunt[1])
        right, bottom = level._tile_at(haunt[2] + player.width, haunt[3] + player.height)
        return any(left - 1 <= x <= right + 1 and top - 2 <= y <= bottom + 1 for x, y in reached)


def _box_of(entity: Entity) -> Box:
    return entity.x, entity.y, entity.x + entity.width, entity.y + entity.height


def _along(entity: Entity, route: Route) -> Box:
    left, top, right, bottom = _box_of(entity)
    return left + route.left, top + route.top, right + route.right, bottom + route.bottom


def _joined(one: Box, other: Box) -> Box:
    return (
        min(one[0], other[0]),
        min(one[1], other[1]),
        max(one[2], other[2]),
        max(one[3], other[3]),
    )
