"""The files in format1/ are as format 1 wrote them, and are never recorded again."""

from pathlib import Path

import pytest

from engine import Button, load_replay

FOLDER = Path(__file__).parent / "format1"


@pytest.mark.parametrize(
    ("name", "ticks", "ending"),
    [("meadow", 1567, "level_complete"), ("paratrooper", 2764, "game_over")],
)
def test_a_format_1_run_opens_whole(name, ticks, ending):
    replay = load_replay(FOLDER / f"{name}.replay")
    assert (len(replay.inputs), len(replay._trace.path), replay._trace.events[-1][:2]) == (
        ticks,
        ticks + 1,
        (ticks, ending),
    )
    assert replay.map_path.name == f"{name}.tmx"


def test_every_field_of_format_1_is_read():
    replay = load_replay(FOLDER / "every_field.replay")
    assert replay.inputs == [Button(bits) for bits in (1, 2, 4, 8, 16, 32, 64, 127, 0, 0)]
    assert (replay.seed, replay._start, replay._physics) == (5, (100, 20), 1)
    assert replay._overrides.as_table() == {"hazard": ["exit"], "spawn": "30,64"}
