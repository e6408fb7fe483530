"""A world drawn as text, for the message of a failing test."""

from engine.level.vocabulary import BREAKABLE
from engine.physics import cell
from engine.physics.grid import Grid
from engine.sim.inside import Inside
from engine.sim.world import World
from engine.testing.text_levels import LETTERS

_GROUND_LETTERS = (
    (cell.FULL, "#"),
    (cell.HAZARD, "^"),
    (cell.SOLID, "%"),
    (cell.LADDER, "H"),
    (cell.ONE_WAY | cell.RAMP, "-"),
    (cell.ZONE, "~"),
)
_REACH = (14, 7)
"""How many columns and rows each side of the player a drawing shows."""


def draw_as_text(world: World) -> str:
    """Return the tiles around the player, and the entities there with their exact places."""
    level = world.level
    inside = Inside(world)
    grid = inside.grid
    player = world.player
    middle = (player.x + player.width // 2, player.y + player.height - 1) if player else (0, 0)
    column = min(max((middle[0] - level.left) // level.tile_width, 0), grid.columns - 1)
    row = min(max((middle[1] - level.top) // level.tile_height, 0), grid.rows - 1)
    columns = range(max(column - _REACH[0], 0), min(column + _REACH[0] + 1, grid.columns))
    rows = range(max(row - _REACH[1], 0), min(row + _REACH[1] + 1, grid.rows))
    letters = {(x, y): _ground_letter(grid, x, y) for y in rows for x in columns}
    for x, y in letters:
        pixel = (level.left + x * level.tile_width, level.top + y * level.tile_height)
        if world.tiles_in(*pixel, level.tile_width, level.tile_height, BREAKABLE):
            letters[x, y] = LETTERS[BREAKABLE]
    notes = []
    others = [each for each in world.entities() if each is not player]
    for entity in [*others, player] if player else others:
        box = (entity.x, entity.y, entity.x + entity.width, entity.y + entity.height)
        left, top, right, bottom = grid.span(*box)
        spots = [(x, y) for y in rows for x in columns if left <= x < right and top <= y < bottom]
        letters.update(dict.fromkeys(spots, LETTERS.get(entity.kind, "?")))
        if spots or entity in world.players:
            notes.append(
                f"{entity.kind}: x={entity.x} y={entity.y} size={entity.width}x{entity.height} "
                f"vx={entity.vx:g} vy={entity.vy:g}"
                f"{' on_ground' * entity.on_ground}{' dead' * (not entity.alive)}"
            )
    corner = inside.layout.tile_at(
        level.left + columns[0] * level.tile_width, level.top + rows[0] * level.tile_height
    )
    picture = ["".join(letters[x, y] for x in columns) for y in rows]
    return "\n".join([f"tick {world.tick}, from tile {corner}:", *picture, *notes[:-13:-1]])


def _ground_letter(grid: Grid, column: int, row: int) -> str:
    flags = grid.cell(column, row)
    return next((letter for flag, letter in _GROUND_LETTERS if flags & flag), ".")
