"""Putting a body somewhere without moving it there."""

from mypy_extensions import i64

from engine.physics.body import SOLID_BOX, Body
from engine.physics.space import Space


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
    for distance in range(1, grid.cell_width + grid.cell_height + 1):
        for across in range(
            max(0, distance - grid.cell_height), min(distance, grid.cell_width) + 1
        ):
            along = distance - across
            for turn in range(i64(4)):
                free_x = x + (-across if turn & 1 else across) * inward
                free_y = y + (along if turn & 2 else -along)
                if space.fits(body, free_x, free_y, body.height):
                    put(space, body, free_x, free_y)
                    return True
    return False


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
