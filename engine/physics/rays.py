"""Casting a box along a straight line. A ray is a box of one pixel.

The box visits one place for each pixel of the line's longer axis.
"""

from mypy_extensions import i64

from engine.physics.body import BOTTOM, LEFT, RIGHT, TOP, Body
from engine.physics.cell import GROUND, ONE_WAY, RAMP, SOLID
from engine.physics.grid import Grid
from engine.physics.units import magnitude


class Ray:
    def __init__(self, x: i64, y: i64, width: i64, height: i64, dx: i64, dy: i64) -> None:
        self.x = x
        self.y = y
        self.width = width
        self.height = height
        self.dx = dx
        self.dy = dy
        self.steps = max(magnitude(dx), magnitude(dy))

    def place(self, step: i64) -> tuple[i64, i64]:
        return (self.x + self._along(self.dx, step), self.y + self._along(self.dy, step))

    def _along(self, distance: i64, step: i64) -> i64:
        if step == 0:
            return 0
        gone = (magnitude(distance) * step + (self.steps >> 1)) // self.steps
        return gone if distance >= 0 else -gone

    def enters(self, left: i64, top: i64, right: i64, bottom: i64) -> i64:
        """Return the first step that overlaps a box, or -1."""
        left -= self.width - 1
        top -= self.height - 1
        low: i64 = 0
        high = self.steps + 1
        # Both coordinates only ever advance, so "has reached the box" can be bisected.
        while low < high:
            middle = (low + high) >> 1
            x, y = self.place(middle)
            across = x >= left if self.dx >= 0 else x < right
            along = y >= top if self.dy >= 0 else y < bottom
            if across and along:
                high = middle
            else:
                low = middle + 1
        if low > self.steps:
            return -1
        x, y = self.place(low)
        return low if left <= x < right and top <= y < bottom else -1

    def side(self, step: i64, vertical: bool) -> i64:
        """Return the side met on crossing a level edge (`vertical`) or an upright one."""
        if step == 0:
            vertical = magnitude(self.dy) >= magnitude(self.dx)
        if vertical:
            return TOP if self.dy >= 0 else BOTTOM
        return LEFT if self.dx >= 0 else RIGHT

    def side_of(self, body: Body, step: i64) -> i64:
        _, y = self.place(max(step - 1, 0))
        return self.side(step, y + self.height <= body.y or y >= body.y + body.height)


def cast(grid: Grid, ray: Ray, one_ways: bool) -> tuple[i64, i64]:
    """Return the step at which the box first meets the grid and the side met, or (-1, 0).

    With `one_ways`, a box that comes down on a one-way meets that too.
    """
    step = ray.enters(grid.left, grid.top, grid.right, grid.bottom)
    stride = min(grid.cell_width, grid.cell_height)
    while 0 <= step <= ray.steps:
        end = min(step + stride, ray.steps)
        from_x, from_y = ray.place(max(step - 1, 0))
        x, y = ray.place(end)
        left = min(from_x, x)
        top = min(from_y, y)
        right = max(from_x, x) + ray.width
        bottom = max(from_y, y) + ray.height
        if left >= grid.right or right <= grid.left or top >= grid.bottom or bottom <= grid.top:
            break
        if grid.covers(GROUND, left, top, right, bottom):
            for fine in range(step, end + 1):
                side = _side_met(grid, ray, fine, one_ways)
                if side:
                    return (fine, side)
        step = end + 1
    return (-1, 0)


def _side_met(grid: Grid, ray: Ray, step: i64, one_ways: bool) -> i64:
    from_x, from_y = ray.place(max(step - 1, 0))
    x, y = ray.place(step)
    feet = y + ray.height
    left = min(from_x, x)
    right = max(from_x, x) + ray.width
    if one_ways and y > from_y and grid.covers(ONE_WAY | RAMP, left, feet - 1, right, feet):
        return TOP
    along = y != from_y and _in_solid(grid, ray, from_x, y)
    across = x != from_x and _in_solid(grid, ray, x, from_y)
    # A diagonal step does not squeeze between two pixels that touch at a corner.
    if _in_solid(grid, ray, x, y) or (along and across):
        return ray.side(step, along or (y != from_y and not across))
    return 0


def _in_solid(grid: Grid, ray: Ray, x: i64, y: i64) -> bool:
    return grid.covers(SOLID, x, y, x + ray.width, y + ray.height)
