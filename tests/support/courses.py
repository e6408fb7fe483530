"""Levels for the route search, whose verdicts are known by construction."""

import random

from engine import level_from_text

_HEIGHT = 30
_FERRY = {"M": {"path": [(0, 0), (11, 0)], "speed": 3}}


def _column(ground, *above):
    """Return a column from the top down. A ground of 0 is a pit."""
    return "".join(reversed("#" * ground + "".join(above))).rjust(_HEIGHT, ".")


def _art(columns):
    return " ".join(map("".join, zip(*columns, strict=True)))


def course(seed, length=200, broken=None):
    """Return a run of pits, spikes, steps and walkers, with a ferry and a key to go back for.

    Each obstacle is well within a jump. `broken` adds one that is not: "pit", "wall" or "key".
    """
    chance = random.Random(seed)
    ground = 6
    columns = [_column(ground, "K" * (broken != "key")), *[_column(ground)] * 8]
    columns += [_column(ground, "P"), *[_column(ground)] * 2]
    door = _column(ground, "D.").replace(".", "#", _HEIGHT - ground - 2)
    columns += [door, *[_column(ground)] * 3]
    columns += {"pit": [_column(0)] * 12, "wall": [_column(ground + 5)] * 2}.get(broken, [])
    ferried = False
    while len(columns) < length - 16:
        obstacle = chance.choice(["pit", "spikes", "step"])
        if not ferried and len(columns) > length // 2 - 16:
            columns += [_column(0, "." * (ground - 1), "M")] * 3 + [_column(0)] * 11
            ferried = True
        elif obstacle == "pit":
            columns += [_column(0)] * chance.randint(2, 4)
        elif obstacle == "spikes":
            columns += [_column(ground, "^")] * chance.randint(1, 2)
        else:
            ground = min(max(ground + chance.choice([-2, -1, 1, 2]), 3), 16)
        columns += [*[_column(ground)] * 3, _column(ground, "w"), *[_column(ground)] * 2]
    columns += [_column(ground)] * (length - len(columns) - 1) + [_column(ground, "E")]
    art = _art(columns).replace("w", "W", length // 10).replace("w", ".")
    return level_from_text(art, _FERRY)


def one_screen(fault, walker=False):
    """Return a level of 26 by 15 tiles with a "pit" too wide, a "ledge" too high or a "door"."""
    near = [_column(2), _column(2, "P"), *[_column(2)] * 5, _column(2, "W" * walker)]
    middle, ground = {
        "pit": ([*[_column(2)] * 3, *[_column(0)] * 9], 2),
        "ledge": ([_column(2)] * 12, 6),
        "door": ([*[_column(2)] * 11, _column(2, "D.").replace(".", "#", 26)], 2),
    }[fault]
    columns = [*near, *middle, *[_column(ground)] * 5, _column(ground, "E")]
    return level_from_text(_art([column[15:] for column in columns]))
