import json
import os

import pytest

from engine import Button, load_replay, platformer_rules
from engine.view.clock import Clock
from engine.view.saves import Saves
from engine.view.session import Session
from tests.support import maps
from tests.support.maps import replace_in, write_level


def test_the_same_buttons_give_the_same_ticks_at_any_frame_rate(tmp_path):
    path, runs = write_level(tmp_path), []
    for rate in (10, 60, 144):
        session, clock, digests = Session(path, platformer_rules()), Clock(), []
        for _ in range(2 * rate):
            for _ in range(clock.ticks_in(1 / rate)):
                session.step(Button.RIGHT | Button.JUMP * (session.world.tick % 50 > 9))
                digests.append(session.world.digest())
        runs.append(digests)
    assert len(runs[0]) == 120
    assert runs[0] == runs[1] == runs[2]


@pytest.fixture
def session(tmp_path):
    (tmp_path / "set.tsx").write_text(maps.tileset())
    (tmp_path / "exit.tx").write_text('<template><object type="exit"><point/></object></template>')
    things = maps.objects(maps.PLAYER, '<object id="1" template="exit.tx" x="150" y="48"/>')
    path = maps.write_map(
        tmp_path, maps.FLOOR, things, tiles='<tileset firstgid="1" source="set.tsx"/>'
    )
    session = Session(path, platformer_rules())
    for _ in range(30):
        session.step(Button.RIGHT)
    return session


@pytest.mark.parametrize("name", ["map.tmx", "set.tsx", "exit.tx", "tiles.png"])
def test_saving_any_file_of_the_map_reloads_it_with_the_player_in_place(
    session, tmp_path, tilestep, name
):
    old, x = session.world, session.world.player.x
    assert not session.reload_if_saved()
    (tmp_path / "draft").write_bytes((tmp_path / name).read_bytes())
    os.replace(tmp_path / "draft", tmp_path / name)
    assert session.reload_if_saved()
    assert (session.world is old, session.world.tick, session.world.player.x) == (False, 0, x)
    session.step(Button.LEFT)
    session.save_run(tmp_path / "run.replay")
    assert tilestep("verify", tmp_path / "run.replay").out.endswith("ok, 1 ticks\n")


def test_a_broken_save_keeps_the_old_level_until_it_is_mended(session):
    old = session.world
    replace_in(session.path, "</map>", "</ma")
    assert (session.reload_if_saved(), session.world, "cut short" in session.error) == (
        False,
        old,
        True,
    )
    replace_in(session.path, "</ma", "</map>")
    assert (session.reload_if_saved(), session.error) == (True, None)


def test_rewinding_cuts_the_recording_back(session, tmp_path):
    session.rewind(10)
    session.step(Button.JUMP)
    session.save_run(tmp_path / "run.replay")
    assert load_replay(tmp_path / "run.replay").inputs == [Button.RIGHT] * 20 + [Button.JUMP]


@pytest.fixture
def save_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TILESTEP_USER_DIR", str(tmp_path))
    return tmp_path / "save.json"


def test_a_format_1_save_opens_whole_and_keeps_only_best_times(save_file):
    stored = {
        "format": 1,
        "muted": True,
        "keys": {"jump": ["J"]},
        "best_ticks": {"Tilestep/meadow.tmx": 900},
    }
    save_file.write_text(json.dumps(stored))
    saves = Saves()
    assert (saves.flag("muted"), saves.keys()) == (True, {"jump": ["J"]})
    assert [saves.finish("Tilestep/meadow.tmx", ticks) for ticks in (901, 899)] == [False, True]
    assert json.loads(save_file.read_text()) == stored | {
        "best_ticks": {"Tilestep/meadow.tmx": 899}
    }


@pytest.mark.parametrize(
    "damage", ["", '{"format": 1, "mu', "[]", '{"format": 1, "best_ticks": {"a": "b"}}']
)
def test_a_damaged_save_is_set_aside(save_file, damage):
    save_file.write_text(damage)
    saves = Saves()
    saves.set("muted", True)
    assert (save_file.with_name("save.damaged-1.json").read_text(), Saves().flag("muted")) == (
        damage,
        True,
    )
    assert "set aside" in saves.notice


def test_a_newer_save_is_left_alone(save_file):
    save_file.write_text('{"format": 2}')
    Saves().set("muted", True)
    assert save_file.read_text() == '{"format": 2}'
