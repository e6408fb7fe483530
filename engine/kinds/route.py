"""Paths for platforms and flyers."""

import math

from mypy_extensions import i64

from engine.game.entity import Entity
from engine.game.level import MapObject
from engine.game.world import World
from engine.physics.units import MAX_MAP_SIDE, PIXEL, nearest, share


class Route:
    """A closed trip through some points, with distances in remainder units."""

    def __init__(self, points: list[tuple[int, int]], loop: bool, speed: i64) -> None:
        trip = [*points, points[0]] if loop else points + points[-2::-1]
        marks = [0]
        for at in range(1, len(trip)):
            dx = trip[at][0] - trip[at - 1][0]
            dy = trip[at][1] - trip[at - 1][1]
            marks.append(marks[-1] + math.isqrt((dx * dx + dy * dy) * PIXEL * PIXEL))
        self.points = trip
        self.left: i64 = min(point[0] for point in points)
        self.top: i64 = min(point[1] for point in points)
        self.right: i64 = max(point[0] for point in points)
        self.bottom: i64 = max(point[1] for point in points)
        self.marks = marks
        self.length: i64 = marks[-1]
        self.turn: i64 = marks[-1] if loop else marks[len(points) - 1]
        self.speed = speed

    def place(self, distance: i64) -> tuple[i64, i64]:
        low: i64 = 1
        high: i64 = len(self.marks) - 1
        while low < high:
            middle = (low + high) >> 1
            if self.marks[middle] < distance:
                low = middle + 1
            else:
                high = middle
        x: i64 = self.points[low - 1][0]
        y: i64 = self.points[low - 1][1]
        start: i64 = self.marks[low - 1]
        span: i64 = self.marks[low] - start
        if span == 0:
            return (x * PIXEL, y * PIXEL)
        return (
            x * PIXEL + _part(self.points[low][0] - x, distance - start, span),
            y * PIXEL + _part(self.points[low][1] - y, distance - start, span),
        )

    def drive(self, entity: Entity) -> None:
        """Set the speed that takes the entity one tick further. It touches both ends exactly."""
        if self.length == 0:
            return
        state = entity.state
        travelled: i64 = int(state["_travelled"]) % self.length
        further = min(travelled + self.speed, self.turn if travelled < self.turn else self.length)
        x, y = self.place(travelled)
        next_x, next_y = self.place(further)
        state["_travelled"] = further % self.length
        entity._body.vx = next_x - x
        entity._body.vy = next_y - y


def _part(pixels: i64, gone: i64, span: i64) -> i64:
    """Return `pixels * PIXEL * gone / span` without leaving 64 bits."""
    whole = share(pixels, gone, span)
    return whole * PIXEL + share(pixels * gone - whole * span, PIXEL, span)


def path_of(world: World, entity: Entity, speed: i64) -> Route | None:
    """Return the route that an entity's `path` property names, if it names a line."""
    named = entity._values()["path"]
    path: MapObject | None = (
        named._source if isinstance(named, Entity) else world.level._find(named)
    )
    if path is None or path.outline is None:
        return None
    first_x, first_y = path.outline.points[0]
    points = [(_offset(x - first_x), _offset(y - first_y)) for x, y in path.outline.points]
    return Route(points, path.outline.closed, speed)


def _offset(pixels: float) -> int:
    return min(max(nearest(round(pixels, 6)), -MAX_MAP_SIDE), MAX_MAP_SIDE)
