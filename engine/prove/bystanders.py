"""Finds the built-in enemies and platforms that cannot help the player along."""

from engine.game.entity import Entity
from engine.kinds.enemies import stomp_speed
from engine.kinds.platformer import World
from engine.physics.cell import HAZARD, ZONE
from engine.physics.units import PIXEL
from engine.prove.explain import Tile

_MOVERS = ("walker", "flyer", "turret", "moving_platform")
_PATROL_TICKS = 3600
_LANDING_TICKS = 20
_SAMPLE_TICKS = 4


class Bystanders:
    """Watches a world with no player in it, first with its doors shut and then with them open."""

    def __init__(self, world: World) -> None:
        assert world.player is not None
        level, feel = world.level, world._feel
        self._world = world
        self._player_tiles = (
            world.player.width // level.tile_width + 2,
            world.player.height // level.tile_height + 2,
        )
        self._haunts: dict[Entity, set[Tile]] = {
            each: set() for each in world.entities() if each.kind in _MOVERS
        }
        # These tread ground from which the player's own jump goes higher than a stomp.
        bounce = stomp_speed(feel) ** 2 // (2 * feel.gravity * PIXEL)
        self._lowly = {
            each
            for each in self._haunts
            if each.kind == "walker" and each.height + bounce <= feel.jump_pixels
        }
        self._carriers: set[Entity] = set()
        if any(body.loose for body in world._pantry.roster.solids):
            # A crate can take a walker elsewhere, and any platform might bring a crate.
            self._lowly.clear()
            self._carriers = {each for each in self._haunts if each.kind == "moving_platform"}
        world.remove(world.player)
        self._watch()
        for each in world.entities():
            if each.kind == "door":
                world.remove(each)
            elif "waiting" in each._values():
                each.state["waiting"] = False
        self._watch()

    def _watch(self) -> None:
        world = self._world
        for _ in range(_PATROL_TICKS // _SAMPLE_TICKS if self._haunts else 0):
            for _ in range(_SAMPLE_TICKS):
                world.step()
            for each, haunt in self._haunts.items():
                haunt.add(world.level._tile_at(each.x, each.y))
            if world.tick >= _LANDING_TICKS:
                self._lowly = {each for each in self._lowly if self._is_on_safe_ground(each)}

    def _is_on_safe_ground(self, walker: Entity) -> bool:
        box = (walker.x, walker.y, walker.x + walker.width, walker.y + walker.height)
        return walker.on_ground and not self._world.level._grid.covers(HAZARD | ZONE, *box)

    def given(self, reached: set[Tile]) -> set[int]:
        """Return the spawn numbers of those that are no help to a player in these tiles."""
        return {
            each._body.order
            for each in self._haunts
            if each in self._lowly or not (each in self._carriers or self._is_near(each, reached))
        }

    def _is_near(self, mover: Entity, reached: set[Tile]) -> bool:
        level = self._world.level
        across, down = self._player_tiles
        width, height = mover.width // level.tile_width + 1, mover.height // level.tile_height + 1
        if mover.kind == "turret":  # Its shots can cross the map.
            rows = {y + dy for _, y in self._haunts[mover] for dy in range(-1, height + down)}
            return any(y in rows for _, y in reached)
        return any(
            (x + dx, y + dy) in reached
            for x, y in self._haunts[mover]
            for dx in range(-across, width + across)
            for dy in range(-2, height + down)
        )
