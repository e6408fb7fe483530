"""Putting a body somewhere without moving it there."""

from typing import Final

from mypy_extensions import i64

from engine.physics.body import BURNT, FELL, NOT_SOLID, SOLID_BOX, Body
from engine.physics.cell import HAZARD
from engine.physics.space import Space
from engine.physics.sweep import harm_margin

_MOST_PLACES: Final = 20_000


def put(space: Space, body: Body, x: i64, y: i64) -> None:
    """Set a body's place, so that it sweeps nothing on the way, and read its surroundings."""
    grid = space.grid
    body.x = body.from_x = x
    body.y = body.from_y = y
    body.rest_x = body.rest_y = 0
    body.stuck = False
    body.outside = not body.overlaps(grid.left, grid.top, grid.right, grid.bottom)
    if body.weighted:
        body.zone = grid.zone_over(x, y, x + body.width, y + body.height)
    if body.blocked:
        space.probe(body)
    body.review()
    space.moved(body)


def put_near(space: Space, body: Body, x: i64, y: i64) -> bool:
    """Put a body at the free place nearest to (x, y), within a cell each way.

    Up comes before down, and both before sideways. Return False, and move nothing, if there
    is no such place.
    """
    if not body.blocked or space.fits(body, x, y, body.height):
        put(space, body, x, y)
        return True
    grid = space.grid
    # Sideways ties go to the map's middle, so that a mirrored map gives the mirrored place.
    inward: i64 = 1 if 2 * x + body.width <= grid.left + grid.right else -1
    blocker: Body | None = None
    for distance in range(1, grid.cell_width + grid.cell_height + 1):
        for across in range(
            max(0, distance - grid.cell_height), min(distance, grid.cell_width) + 1
        ):
            along = distance - across
            for turn in range(i64(4)):
                free_x = x + (-across if turn & 1 else across) * inward
                free_y = y + (along if turn & 2 else -along)
                right = free_x + body.width
                bottom = free_y + body.height
                # What blocked the last place mostly blocks this one, which saves asking a crowd.
                if blocker is not None and blocker.overlaps(free_x, free_y, right, bottom):
                    continue
                if grid.blocks(free_x, free_y, right, bottom):
                    continue
                blocker = space.solid_in_the_way(body, free_x, free_y, body.height)
                if blocker is None:
                    put(space, body, free_x, free_y)
                    return True
    return False


def put_within_reach(space: Space, body: Body, x: i64, y: i64) -> bool:
    """Put a body at the nearest free place that it could get to from (x, y), but for what moves.

    It may leave a door that it starts in, but never enters one. A place where it can stand and is
    safe comes before any other. Return False, and move nothing, if there is none.
    """
    grid = space.grid
    inward: i64 = 1 if 2 * x + body.width <= grid.left + grid.right else -1
    across = max(min(body.width, grid.cell_width) >> 2, 1) * inward
    along = max(min(body.crouch_height, grid.cell_height) >> 2, 1)
    places: list[tuple[int, int]] = [(x, y + body.height)]
    seen = set(places)
    clear_of_doors: set[tuple[int, int]] = set()
    last_resort: tuple[i64, i64, i64] | None = None
    at: i64 = 0
    while at < min(len(places), _MOST_PLACES):
        left: i64 = places[at][0]
        feet: i64 = places[at][1]
        was_clear = places[at] in clear_of_doors
        at += 1
        if not min(y, grid.top - body.height) <= feet <= grid.bottom or grid.blocks(
            left, feet - body.crouch_height, left + body.width, feet
        ):
            continue
        in_door = _is_in_still_solid(space, body, left, feet)
        if in_door and was_clear:
            continue
        if space.fits(body, left, feet - body.height, body.height):
            if fall_from(space, body, left, feet - body.height) == 0:
                put(space, body, left, feet - body.height)
                return True
            last_resort = last_resort or (left, feet, body.height)
        elif space.fits(body, left, feet - body.crouch_height, body.crouch_height):
            last_resort = last_resort or (left, feet, body.crouch_height)
        for place in (
            (int(left), int(feet - along)),
            (int(left + across), int(feet)),
            (int(left - across), int(feet)),
            (int(left), int(feet + along)),
        ):
            if place not in seen:
                seen.add(place)
                if not in_door:
                    clear_of_doors.add(place)
                places.append(place)
    if last_resort is None:
        return False
    left, feet, height = last_resort
    body.set_height(height)
    put(space, body, left, feet - height)
    return True


def _is_in_still_solid(space: Space, body: Body, left: i64, feet: i64) -> bool:
    near = space.solids.near(left, feet - body.crouch_height, left + body.width, feet)
    return any(each.solidity == SOLID_BOX and not (each.loose or each.ticking) for each in near)


def fall_from(space: Space, body: Body, x: i64, y: i64) -> i64:
    """Return BURNT or FELL if a straight drop from (x, y) ends so, or else 0."""
    grid = space.grid
    right = x + body.width
    feet = y + body.height
    ground = feet + grid.room_below(x, right, feet, max(grid.bottom - feet, 0))
    for solid in space.solids.near(x, feet, right, ground + 1):
        if solid.y >= feet and solid.solidity != NOT_SOLID:
            ground = min(ground, solid.y)
    margin = harm_margin(body)
    if grid.covers(HAZARD, x + margin, y + margin, right - margin, ground):
        return BURNT
    return FELL if ground >= grid.bottom else 0


def settle(space: Space, body: Body, x: i64, y: i64) -> None:
    """Put a body near (x, y), or leave it there to be crushed."""
    if not put_near(space, body, x, y):
        put(space, body, x, y)
        body.stuck = True
        body.review()


def make_room(space: Space, solid: Body) -> None:
    """Move out whatever a solid has appeared on top of, and let it hold what stands on it."""
    for body in space.crowd.near(
        solid.x, solid.y - 1, solid.x + solid.width, solid.y + solid.height
    ):
        if body is solid:
            continue
        if solid.solidity == SOLID_BOX and body.meets(solid):
            if not solid.stuck:
                settle(space, body, body.x, body.y)
                if body.loose:
                    make_room(space, body)
        else:
            space.probe(body)
