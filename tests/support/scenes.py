"""Small worlds for tests."""

from engine import Run, level_from_text, platformer_rules

TILES = [8, 16, 35, 128]


def scene(art, legend=None, *, tile=16, above=6, rules=None, **properties):
    """Return a Run of the art, under some empty rows."""
    rows = art.split()
    art = " ".join(["." * len(rows[0])] * above + rows)
    return Run(level_from_text(art, legend, tile=tile, **properties), rules)


def with_box(size, **traits):
    """Return the built-in rules plus a kind "box", and a list of the sides that block it."""
    rules = platformer_rules()
    rules.kind("box", size, **traits)
    sides = []
    rules.on_blocked("box")(lambda world, box, side: sides.append(side))
    return rules, sides


def feet(entity):
    return entity.y + entity.height


def right(entity):
    return entity.x + entity.width


def overlap(a, b):
    return a.x < right(b) and b.x < right(a) and a.y < feet(b) and b.y < feet(a)


def path_of(run, buttons, ticks, entity=None):
    """Hold the buttons, and return (x, feet, on_ground) after each tick."""
    entity = entity or run.player
    return [(run.hold(buttons) and entity.x, feet(entity), entity.on_ground) for _ in range(ticks)]


def rise(run, buttons="jump", ticks=120):
    """Hold the buttons, and return the most that the player's feet rose."""
    start = feet(run.player)
    return start - min(place[1] for place in path_of(run, buttons, ticks))
