"""The views in a window of this process, driven a frame at a time."""

import os
from types import SimpleNamespace

import numpy as np
import pytest

from engine import Button, World, game_view, load_level, load_rules, platformer_rules
from engine.project.config import find_project
from engine.project.places import LEVELS
from engine.replay.timeline import Timeline
from engine.view.campaign import stages_of
from engine.view.recorder import Recorder
from engine.view.saves import Saves
from engine.view.session import Session
from engine.view.window.display import open_window
from tests.support.maps import thing, write_level

pytestmark = pytest.mark.usefixtures("on_screen")


@pytest.fixture(scope="module")
def window(display):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "DISPLAY", display)
        window = open_window("Test")
        yield window
        window.close()


def press(view, *names, frames=1):
    from pyglet.window import key

    for name in names:
        view.on_key_press(getattr(key, name), 0)
        for _ in range(frames):
            view.on_update(1 / 60)
        view.on_key_release(getattr(key, name), 0)


def picture(view):
    import arcade

    view.on_draw()
    return np.asarray(arcade.get_image().convert("RGB"), dtype=int)


@pytest.mark.parametrize("name", ["meadow", "mines", "paratrooper/paratrooper"])
def test_the_window_shows_what_render_draws_on_whole_pixels(window, name):
    view = game_view(LEVELS / f"{name}.tmx")
    press(view, "RIGHT", frames=45)
    view.on_draw = lambda: stage.draw(box)
    stage = view._stage
    box = stage.scene.camera.view(*stage.size)
    expected = np.asarray(stage.scene.picture(box).convert("RGB")).repeat(3, 0).repeat(3, 1)
    assert np.abs(picture(view) - expected[:720, :1280])[:, 50:-50].max() <= 4


def test_an_embedded_view_hands_on_its_events_rewinds_and_restarts(window, tmp_path):
    events = []
    view = game_view(write_level(tmp_path, thing(1, "coin", 60, 48)), on_event=events.append)
    press(view, "RIGHT", frames=40)
    assert ([each.name for each in events], view.world.state["coins"]) == (["coin"], 1)
    press(view, "BACKSPACE", frames=17)
    assert (view.world.tick, view.world.state["coins"]) == (6, 0)
    press(view, "R")
    assert view.world.tick == 1


def test_dialogue_in_cyrillic_is_drawn_letter_by_letter(window, tmp_path):
    pictures = []
    for text in ("Привет", "Привед"):
        view = game_view(write_level(tmp_path, thing(1, "npc", 30, 48, text=text)))
        press(view, "X")
        pictures.append(picture(view))
    assert 0 < (pictures[0] != pictures[1]).any(axis=2).sum() < 20_000


def test_the_overlay_shows_only_the_cells_around_the_player(window, tmp_path):
    view = game_view(write_level(tmp_path))
    plain = picture(view)
    press(view, "F3")
    assert (
        {(1, 1), (1, 2), (1, 3)} <= set(view._reads) <= {(x, y) for x in range(3) for y in range(4)}
    )
    assert (picture(view) != plain).any()


def test_a_gamepad_moves_and_jumps(window, tmp_path):
    view = game_view(write_level(tmp_path))
    buttons = dict.fromkeys(["x", "b", "rightshoulder", "leftshoulder", "back", "start"], False)
    pad = SimpleNamespace(a=True, leftx=0.9, lefty=0.1, dpad=SimpleNamespace(x=0, y=1), **buttons)
    view._controls.gamepads.append(pad)
    view.on_update(1 / 60)
    assert view.world.buttons == Button.RIGHT | Button.UP | Button.JUMP


@pytest.fixture
def shell(window, tmp_path):
    from engine.view.window.shell import Shell

    (tmp_path / "tilestep.toml").write_text('title = "Two"\nstart = "map.tmx"')
    write_level(tmp_path, name="last.tmx", lives=1)
    first = write_level(tmp_path, thing(1, "exit", 60, 48, next="last.tmx"))
    game = find_project(first)
    return Shell(Session(first, platformer_rules()), load_rules, game, stages_of(game))


def test_a_game_runs_from_its_title_to_its_ending_and_keeps_best_times(shell):
    titles = []
    for _ in range(2):
        titles.append(shell._menu.title)
        picture(shell)
        press(shell, "ENTER")
        press(shell, "RIGHT", frames=150)
    assert [*titles, shell._menu.title] == [
        "Two",
        "Level complete",
        "The end. Thank you for playing!",
    ]
    assert [Saves().best_ticks(f"Two/{name}.tmx") for name in ("map", "last")] == [15, 58]


@pytest.mark.parametrize("has_rules", [False, True])
def test_an_exit_into_another_project_does_not_run_its_rules(window, tmp_path, has_rules):
    from engine.view.window.shell import Shell

    for name in ("ours", "theirs"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "rules.py").write_text(
            f"from engine import *\nopen({str(tmp_path / name / 'ran')!r}, 'w').close()\n"
            "make_rules = platformer_rules"
        )
        rules = 'rules = "rules.py"' * (has_rules or name == "theirs")
        (tmp_path / name / "tilestep.toml").write_text(f'start = "map.tmx"\n{rules}')
    first = write_level(tmp_path / "ours", thing(1, "exit", 60, 48, next="../theirs/map.tmx"))
    second = write_level(tmp_path / "theirs", thing(1, "exit", 60, 48, next="last.tmx"))
    last = write_level(tmp_path / "theirs", name="last.tmx")
    game = find_project(first)
    shell = Shell(Session(first, load_rules(first)), load_rules, game, stages_of(game))
    for path in (first, second, last):
        press(shell, "ENTER")
        press(shell, "RIGHT", frames=150)
        assert shell.world.level.path == path
    press(shell, "ENTER", "DOWN", "ENTER", "DOWN", "ENTER")  # Title screen, Levels, the second.
    assert shell.world.level.path == second
    assert [each.parent.name for each in tmp_path.glob("*/ran")] == ["ours"] * has_rules


def test_the_command_key_saves_a_recording(window, tmp_path):
    from engine.view.window.shell import Shell

    session = Session(write_level(tmp_path), platformer_rules())
    shell = Shell(session, load_rules, recorder=Recorder(session, tmp_path / "run.replay", print))
    press(shell, "RIGHT", "LCOMMAND", frames=5)
    assert '"5 right"' in (tmp_path / "run.replay").read_text()


def test_pause_stops_the_world_and_the_last_life_shows_game_over(shell):
    press(shell, "DOWN", "ENTER", "DOWN", "ENTER", "ESCAPE")
    tick = shell.world.tick
    press(shell, "LEFT", frames=9)
    assert (shell._menu.title, shell.world.tick) == ("Paused", tick)
    press(shell, "ESCAPE")
    shell.world.move_to(shell.world.player, 20, 100)
    press(shell, "LEFT", frames=60)
    assert shell._menu.title == "Game over"


def test_a_rebound_key_works_and_is_saved(shell):
    press(shell, "DOWN", "DOWN", "ENTER", *["DOWN"] * 6, "ENTER", "J", "ESCAPE", "ENTER", "J")
    assert (shell.world.buttons, Saves().keys()["jump"]) == (Button.JUMP, ["J", "Z"])


def test_watching_pauses_steps_seeks_and_changes_speed(window, tmp_path):
    from engine.view.window.watch import WatchView

    view = WatchView(Timeline(World(load_level(write_level(tmp_path))), bytes([2] * 300)))
    ticks = []
    for name in ("UP", "SPACE", "PERIOD", "RIGHT", "COMMA", "F3", "END", "HOME"):
        press(view, name, frames=5)
        picture(view)
        ticks.append(view.world.tick)
    assert ticks == [10, 10, 11, 131, 130, 130, 300, 0]
