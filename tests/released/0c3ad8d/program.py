"""Uses every name, argument and flag that release 0c3ad8d documents, and nothing else.

Run it with pytest, in a copy of this folder.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from engine import (
    COMPILED,
    Button,
    Contact,
    Entity,
    Event,
    Hit,
    Level,
    LevelError,
    Replay,
    ReplayError,
    Rules,
    Run,
    Snapshot,
    World,
    assert_completable,
    assert_deterministic,
    game_view,
    hurt,
    level_from_text,
    load_level,
    load_replay,
    load_rules,
    platformer_rules,
)

HERE = Path(__file__).parent
MEADOW = HERE / "levels/meadow.tmx"
FIRST = HERE / "project/levels/first.tmx"
ROOM = ".......... " * 5 + "##########"


def tilestep(*words, cwd=HERE, **environment):
    return subprocess.run(
        [sys.executable, "-m", "engine", *map(str, words)],
        cwd=cwd,
        env={**os.environ, "DISPLAY": "", **environment},
        capture_output=True,
        text=True,
    )


def events_of(world, ticks, buttons=Button.NONE):
    return [event for _ in range(ticks) for event in world.step(buttons=buttons)]


# Levels and worlds.


def test_a_level():
    level = load_level(path=MEADOW)
    assert isinstance(level, Level)
    assert (level.path, level.properties["title"]) == (MEADOW, "Meadow")
    assert (level.tile_width, level.tile_height, level.left, level.top) == (16, 16, 0, 0)
    assert (level.width, level.height) == (3168, 224)
    assert (level.solid_at(x=8, y=level.height - 1), level.solid_at(8, -5)) == (True, False)
    with pytest.raises(LevelError, match=r"gone\.tmx"):
        load_level(str(HERE / "gone.tmx"))


def test_a_world():
    level = load_level(MEADOW)
    world = World(level=level, rules=None, seed=7)
    events_of(world, 60, Button.RIGHT)
    player = world.player
    assert isinstance(player, Entity)
    assert (player.kind, player.alive, player.state) == ("player", True, {"health": 3})
    assert (player.x, player.width, player.height, player.on_ground) == (188, 12, 30, True)
    assert (player.vx, player.vy, type(player.y), type(player.name)) == (128, 0, int, str)
    assert (world.tick, world.level) == (60, level)
    assert {"coins", "keys", "lives", "checkpoint"} <= world.state.keys()
    world.step(Button.RIGHT | Button.JUMP)
    assert (world.buttons, world.pressed) == (Button.RIGHT | Button.JUMP, Button.JUMP)
    assert world.entities(kind="player") == [player]
    assert player in world.entities()
    assert [world.random(1000) for _ in range(3)] == [389, 16, 900]
    assert isinstance(COMPILED, bool)


def test_the_buttons():
    names = ["NONE", "LEFT", "RIGHT", "UP", "DOWN", "JUMP", "ACTION", "DASH"]
    assert [Button[name] for name in names] == [0, 1, 2, 4, 8, 16, 32, 64]


def test_spawning_moving_and_removing():
    world = World(level_from_text(ROOM), platformer_rules(), 0)
    coin = world.spawn(kind="coin", x=10.5, y=20, vx=60, vy=-60)
    assert (coin.x, world.step(), coin.x, coin.y) == (11, [], 12, 19)
    coin.vx, coin.vy = 0, 0.5
    assert (coin.vx, coin.vy) == (0, 0.5)
    crate = world.spawn("crate", 50, 0)
    assert world.move_to(entity=crate, x=70, y=64)
    assert not world.move_to(crate, 70, 70)
    assert world.overlapping(x=0, y=0, width=160, height=96, groups=None) == [coin, crate]
    assert world.overlapping(0, 0, 160, 96, "item") == [coin]
    assert world.overlapping(0, 0, 160, 96, ["crate", "enemy"]) == [crate]
    world.remove(entity=coin)
    world.remove(coin)
    assert (coin.alive, world.entities()) == (False, [crate])
    with pytest.raises(ValueError, match="vx"):
        crate.vx = 60_001


def test_events():
    world = World(level_from_text(ROOM))
    for name in ("score", "game_over", "game_over", "level_complete", "level_complete"):
        world.emit(name, points=10)
    events = world.step()
    assert isinstance(events[0], Event)
    assert [each.name for each in events] == ["score", "game_over", "level_complete"]
    assert events[0].data == {"points": 10}


def test_casts():
    world = World(level_from_text("......#. .-.W..#. ########"))
    (walker,) = world.entities("walker")

    def met(*line, **options):
        contact = world.cast(*line, **options)
        assert contact is None or isinstance(contact, Contact)
        return contact and (contact.x, contact.y, contact.side, contact.entity)

    assert met(x=0, y=24, dx=200, dy=0) == (96, 24, "left", None)
    assert met(0, 24, 200, 0, groups="enemy") == (49, 24, "left", walker)
    assert met(0, 24, 200, 0, groups=("enemy",), ignore=walker, solids=False) is None
    assert met(20, 0, 0, 99, one_ways=True) == (20, 16, "top", None)
    assert met(0, 0, 200, 0, size=(10, 10)) == (87, 0, "left", None)


def test_snapshots():
    world = World(load_level(MEADOW))
    saved, digest = world.snapshot(), world.digest()
    assert isinstance(saved, Snapshot)
    first = events_of(world, 200, Button.RIGHT)
    assert world.digest() != digest
    world.restore(saved=saved)
    assert world.digest() == digest
    assert events_of(world, 200, Button.RIGHT) == first


# Rules.


def test_kinds_and_hooks():
    rules, calls = Rules(state={"score": 0, "_hidden": (1.5, "a", None)}), []
    rules.state["best"] = 0
    rules.kind(
        name="ball",
        size=(4, 4),
        group=("round", "toy"),
        hits=["aerial"],
        gravity=0,
        blocked=True,
        state={"health": 2},
        sprite="coin",
        solid=False,
        avoids_ledges=False,
        fragile=True,
    )
    rules.kind("kite", tiles=(1, 0.5), group="aerial", gravity=0, blocked=False)
    rules.kind("shelf", (32, 8), gravity=0, blocked=False, solid="one_way")
    rules.sound(event="pop", name="coin1")
    rules.sound("jump", None)

    @rules.on_hit(source="round", target="aerial")
    def pop(world, hit):
        assert isinstance(hit, Hit)
        calls.append((hit.source.kind, hit.target.kind, hit.side))
        hurt(world=world, entity=hit.target, amount=1)

    rules.each_tick()(lambda world: world.state.update(score=world.state["score"] + 1))
    rules.each_tick(kind="kite")(lambda world, kite: kite.state.update(age=world.tick))
    rules.on_spawn(kind="ball")(lambda world, ball: calls.append("spawn"))
    rules.on_blocked(kind="ball")(lambda world, ball, side: calls.append((side, ball.vx)))
    rules.on_leave(kind="ball")(lambda world, ball: calls.append("leave"))
    rules.on_hurt(kind="ball")(lambda world, ball, amount: amount != 5)
    rules.on_death(kind="kite")(lambda world, kite, cause: calls.append((cause, kite.state)))

    world = World(level_from_text(ROOM), rules)
    kite, ball = world.spawn("kite", 100, 20), world.spawn("ball", 80, 22, 600)
    events_of(world, 10)
    ball.vy = -6000
    world.step()
    assert calls == [
        "spawn",
        ("ball", "kite", "left"),
        ("hurt", {"age": 1}),
        ("right", 600),
        "leave",
    ]
    assert (kite.width, kite.height, world.state["score"]) == (16, 8, 11)
    hurt(world, ball, 5)
    hurt(world, ball)
    assert ball.state == {"health": 1}


def test_errors_in_rules():
    rules = platformer_rules()
    rules.each_tick("player")(lambda world, player: 1 / 0)
    with pytest.raises(ZeroDivisionError) as caught:
        Run(". P #", rules).wait()
    assert "tick 0" in caught.value.__notes__[0]
    rules.on_hit("coin", "player")(print)
    with pytest.raises(ValueError, match="coin"):
        World(level_from_text(ROOM), rules)


def test_a_kind_of_ones_own_joins_the_built_in_groups():
    rules = platformer_rules()
    rules.kind("slime", group="enemy", state={"health": 2})
    rules.kind("gem", group=("item", "gem"), gravity=0, state={"worth": 1})
    rules.on_hit("player", "gem")(lambda world, hit: world.emit("gem", **hit.target.state))
    level = level_from_text(
        "...... PG...X ######", {"X": "slime", "G": {"class": "gem", "worth": 5}}
    )
    world = World(level, rules)
    events = [each for _ in range(2) for each in world.step(Button.ACTION) + events_of(world, 30)]
    assert [each.data["kind"] for each in events if each.name == "defeated"] == ["slime"]
    assert events_of(world, 12, Button.RIGHT)[0].data == {"worth": 5}


EVENTS = {
    "jump": ("... P.. ###", "jump", {}),
    "land": ("P . . . . . #", "", {}),
    "dash": ("... P.. ###", "dash", {}),
    "stomp": ("P . . . W #", "", {}),
    "defeated": ("P . . . W #", "", {"kind": "walker", "cause": "hurt"}),
    "heal": ("....... P-~~+++ #######", "right", {}),
    "hurt": ("... P.W ###", "", {"amount": 1}),
    "died": ("... P.^ ###", "right", {"cause": "hazard"}),
    "respawned": ("... P.^ ###", "right", {}),
    "coin": ("... P.o ###", "right", {}),
    "key": (".... PK.D ####", "right", {"color": "gold"}),
    "opened": (".... PK.D ####", "right", {}),
    "switch": (".... P!.D ####", "right", {"name": "!"}),
    "checkpoint": ("... P.C ###", "right", {}),
    "spring": ("... P.S ###", "right", {}),
    "crumbled": (". P = . #", "", {}),
    "shoot": ("... P.. ###", "action", {}),
    "burst": ("... P.# ###", "action", {}),
    "dialogue": (".. PN ##", "action", {"text": "Hello", "name": "N"}),
    "level_complete": ("... P.E ###", "right", {"next": "two.tmx"}),
}
LEGEND = {
    "~": {"class": "zone", "harm": 6},
    "+": {"class": "zone", "heal": 6},
    "!": {"target": "D"},
    "N": {"text": "Hello"},
    "E": {"next": "two.tmx"},
}


@pytest.mark.parametrize("name", EVENTS)
def test_a_built_in_event(name):
    art, button, data = EVENTS[name]
    world = World(level_from_text(art, LEGEND, dash=True))
    events = events_of(world, 120, Button[button.upper() or "NONE"])
    event = next(each for each in events if each.name == name)
    assert event.data == {"x": event.data["x"], "y": event.data["y"], **data}


def test_the_last_life():
    run = Run(level_from_text("... P.^ ###", lives=1))
    run.until("game_over", "right")
    assert (run.world.state["lives"], run.player.alive) == (0, False)


# The vocabulary.

EVERY_CLASS = """
    ..............................
    ........F.....MM....==........
    ..............................
    .....H..--....................
    P.zzzH.o.K.C.N.!.S.B.W..D.T..E
    ##ii#####_/\\##bb##cc######^###
    ##############################
"""
EVERY_PROPERTY = {
    "i": {"class": "solid", "friction": 0.1},
    "b": {"class": "solid", "bounce": 0.5, "shape": [(0, 0), (1, 0), (1, 1), (0, 1)]},
    "c": {"class": "One Way", "conveyor": -2, "friction": 2, "bounce": 0},
    "z": {
        "class": "zone",
        "speed_scale": 0.8,
        "jump_scale": 1.5,
        "gravity_scale": 0.5,
        "wind_x": 1,
        "wind_y": 0.5,
        "heal": 1,
        "harm": 0.5,
    },
    "S": {"height": 4},
    "!": {"target": "M"},
    "N": {"text": "Hello", "sprite": "walker"},
    "K": {"color": "red"},
    "D": {"color": "red", "size": (16, 48)},
    "W": {"speed": 1, "direction": "right", "health": 2},
    "F": {"speed": 1, "range": 2, "direction": "left", "health": 3, "path": [(0, 0), (0, 1)]},
    "T": {"interval": 1, "speed": 5, "range": 30, "direction": "left", "health": 1},
    "M": {"path": [(0, 0), (2, 0)], "speed": 3, "one_way": True},
    "=": {"delay": 0.2, "return_time": 1},
    "E": {"next": "two.tmx"},
}


def test_every_class_and_property():
    level = level_from_text(
        art=EVERY_CLASS,
        legend=EVERY_PROPERTY,
        tile=16,
        run_speed=7,
        jump_height=3,
        jump_time=0.4,
        max_fall_speed=20,
        coyote_time=0.2,
        jump_buffer=0.05,
        air_jumps=1,
        wall_jump=True,
        dash=True,
        health=5,
        lives=2,
        title="All",
    )
    run = Run(level).hold("right", 125)
    assert " ".join(run.events) == "shoot spring burst coin key opened spring shoot checkpoint"
    assert [(each.kind, each.x, each.y) for each in run.world.entities()] == [
        ("flyer", 129, 21),
        ("moving_platform", 224, 16),
        ("crumbling_platform", 320, 16),
        ("crumbling_platform", 336, 16),
        ("player", 180, 54),
        ("checkpoint", 176, 48),
        ("npc", 208, 48),
        ("switch", 240, 68),
        ("spring", 272, 72),
        ("crate", 287, 46),
        ("walker", 370, 66),
        ("turret", 416, 64),
        ("exit", 464, 48),
        ("turret_shot", 371, 70),
    ]
    assert (run.player.state["health"], run.world.state["keys"]) == (5, ("red",))
    assert run.world.state["checkpoint"].kind == "checkpoint"


# Helpers for tests.


def test_a_run():
    run = Run("......... P.......E ##...####", rules=None, seed=1)
    assert run.hold(buttons="right", ticks=10) is run
    assert run.until("level_complete", buttons="right jump", limit=100) == 47
    assert run.wait(ticks=2).until(lambda: run.player.on_ground, Button.NONE) > 0
    assert (run.events[0], run.world.player) == ("jump", run.player)
    assert "###" in str(run)
    with pytest.raises(AssertionError):
        run.until("died", limit=3)


def test_the_assertions():
    assert_completable(level_from_text("... P.E ###"), rules=platformer_rules(), seconds=60)
    assert_completable(HERE / "gym/ledge.tmx", None)
    with pytest.raises(AssertionError, match="no_route"):
        assert_completable(level_from_text("... P.. ###"))
    level = load_level(FIRST)
    assert_deterministic(level, lambda: load_rules(map_path=FIRST), "30 right; 12 right jump", 3)
    assert_deterministic(level=level, make_rules=platformer_rules, inputs=[Button.LEFT], seed=0)


def test_reading_a_replay():
    replay = load_replay(path=HERE / "levels/replays/meadow.replay")
    assert isinstance(replay, Replay)
    assert (len(replay.inputs), replay.seed, replay.map_path) == (1567, 0, MEADOW)
    assert isinstance(replay.inputs[0], Button)
    with pytest.raises(ReplayError):
        load_replay(MEADOW)


# Commands.


def test_help_and_version():
    for command in ("play", "check", "render", "record", "verify", "watch", "prove", "new"):
        assert tilestep(command, "--help").returncode == 0
    assert tilestep("--version", TILESTEP_PLAIN="1").stdout.endswith(", uncompiled\n")


def test_check():
    done = tilestep("check", FIRST, MEADOW, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"], "rules.py" in done.stderr) == (0, True, True)
    assert report["maps"][0] == {"map": str(FIRST), "loaded": True, "ok": True, "findings": []}
    assert tilestep("check", FIRST, "--no-rules").stderr == ""
    assert tilestep("check", "gone.tmx").returncode == 2


FLAGS = ["--solid", "Walls", "--one-way", "Planks", "--ladder", "Ropes", "--hazard", "Lava"]
FLAGS += ["--exit", "Home", "--spawn", "8,32", "--no-guess"]
SETTINGS = """
format = 1
[maps."*.tmx"]
solid = ["Walls"]
one_way = "Planks"
ladder = "Ropes"
hazard = "Lava"
exit = "Home"
spawn = [8, 32]
guess = false
properties = { wall_jump = true }
"""


def strangers_map(folder):
    boxes = {
        "Walls": (0, 32, 96),
        "Planks": (16, 0, 16),
        "Ropes": (32, 16, 16),
        "Lava": (80, 16, 16),
        "Home": (48, 16, 16),
    }
    things = "".join(
        f'<object id="{at}" name="{name}" x="{x}" y="{y}" width="{width}" height="16"/>'
        for at, (name, (x, y, width)) in enumerate(boxes.items(), start=1)
    )
    path = folder / "theirs.tmx"
    path.write_text(
        '<map orientation="orthogonal" width="6" height="3" tilewidth="16" tileheight="16">'
        f'<objectgroup name="Things">{things}</objectgroup></map>'
    )
    return path


def test_overrides_by_flag_and_by_project(tmp_path):
    path, run = strangers_map(tmp_path), tmp_path / "run.replay"
    assert tilestep("check", path, *FLAGS).returncode == 0
    assert tilestep("render", path, "-o", tmp_path / "map.png", *FLAGS).returncode == 0
    assert tilestep("prove", path, *FLAGS).returncode == 0
    tilestep("record", path, "--input", "30 right", "-o", run, *FLAGS)
    assert "level_complete" in run.read_text()
    assert tilestep("verify", run).returncode == 0
    (tmp_path / "tilestep.toml").write_text(SETTINGS)
    level = load_level(path)
    assert level.properties["wall_jump"] is True
    assert Run(level).until("level_complete", "right") == 19


def test_render(tmp_path):
    for flags in (["-o"], ["--collision", "--no-rules", "--output"]):
        assert tilestep("render", FIRST, *flags, tmp_path / "map.png").returncode == 0
        with Image.open(tmp_path / "map.png") as image:
            assert image.width == load_level(FIRST).width


def test_record_verify_and_watch(tmp_path):
    run, picture, gif = (tmp_path / name for name in ("run.replay", "paths.png", "run.gif"))
    for flags in (["--no-rules", "-o"], ["--seed", "4", "--output"]):
        script = "30 right; 12 right jump; 25"
        assert tilestep("record", FIRST, "--input", script, *flags, run).returncode == 0
    stored = json.loads(run.read_text())
    assert {"format", "physics", "map", "seed", "ticks", "inputs", "events"} <= stored.keys()
    assert (load_replay(run).seed, stored["ticks"]) == (4, 67)
    assert tilestep("verify", run, tmp_path, "--determinism").returncode == 0
    for flags in ([], ["--no-rules"]):
        assert tilestep("watch", run, "--gif", gif, *flags).returncode == 0
    assert tilestep("verify", run, "--no-rules", "--picture", picture).returncode == 1
    assert tilestep("verify", run, "--no-rules", "--update").returncode == 0
    assert tilestep("verify", run, "--no-rules").returncode == 0
    with Image.open(picture) as still, Image.open(gif) as moving:
        assert (still.format, moving.format) == ("PNG", "GIF")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "engine.pytest_plugin", "--update-replays", run],
        cwd=tmp_path,
        capture_output=True,
    )
    assert (done.returncode, tilestep("verify", run).returncode) == (0, 0)


def test_prove(tmp_path):
    route, picture = tmp_path / "route.replay", tmp_path / "route.png"
    (tmp_path / "tilestep.toml").write_text(SETTINGS)
    flags = ["--seconds", "200", "--memory", "300", "--seed", "2", "--items", "--traps"]
    for output in ("-o", "--output"):
        words = ["prove", strangers_map(tmp_path), output, route, "--picture", picture, *flags]
        done = tilestep(*words, "--no-rules", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"], report["replay"]) == (0, "completable", str(route))
    assert (report["unreached"], report["traps"], picture.exists()) == ([], [], True)
    assert {"map", "reason", "certainty", "closest", "obstacle", "input"} <= report.keys()
    assert {"cut_short", "ticks_searched", "seconds"} <= report.keys()
    assert tilestep("verify", route).returncode == 0
    assert tilestep("prove", MEADOW, "--seconds", "0.0001").returncode == 3


def test_new_and_playing_with_no_display(tmp_path):
    assert tilestep("new", tmp_path / "game").returncode == 0
    for words, folder in (
        ([], tmp_path),
        (["play"], tmp_path / "game"),
        (["play", FIRST, "--seed", "1", "--no-guess"], tmp_path),
        (["play", MEADOW, "--no-rules"], tmp_path),
    ):
        assert "Level complete" in tilestep(*words, cwd=folder).stdout


# With a window.


def test_window_of_ones_own():
    import arcade

    window, events = arcade.Window(640, 360, antialiasing=False), []
    for level, rules in ((FIRST, None), (load_level(MEADOW), platformer_rules())):
        view = game_view(level=level, rules=rules, on_event=events.append, seed=1)
        assert isinstance(view, arcade.View)
        window.show_view(view)
        view.on_key_press(arcade.key.SPACE, 0)
        for _ in range(10):
            view.on_update(1 / 60)
        view.on_draw()
        assert view.world.tick == 10
    assert [each.name for each in events] == ["jump", "jump"]
    window.close()


def test_window_that_records(tmp_path):
    path, run = strangers_map(tmp_path), tmp_path / "run.replay"
    words = ["play", path, "--record", run, *FLAGS, "--spawn", "56,32"]
    with subprocess.Popen([sys.executable, "-m", "engine", *words]) as game:
        deadline = time.monotonic() + 120
        while not run.exists() and game.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
        game.kill()
    assert "level_complete" in run.read_text()
