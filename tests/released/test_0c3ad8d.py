"""What a user of release 0c3ad8d has must keep working. See README.md."""

import hashlib
import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from engine import Button, load_replay
from engine.play.saves import Saves

HERE = Path(__file__).parent
FROZEN = HERE / "0c3ad8d"
CORRECTED = tomllib.loads((HERE / "0c3ad8d.toml").read_text(encoding="utf-8"))
REPLAYS = sorted(path.relative_to(FROZEN).as_posix() for path in FROZEN.rglob("*.replay"))


@pytest.fixture
def copy(tmp_path):
    folder = shutil.copytree(FROZEN, tmp_path / "release")
    shutil.copytree(FROZEN / "project", folder / "tutorial", dirs_exist_ok=True)
    shutil.copytree(FROZEN / "tutorial", folder / "tutorial", dirs_exist_ok=True)
    return folder


def pytest_in(folder, *words):
    command = [sys.executable, "-m", "pytest", "-q", *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_nothing_has_been_edited_or_recorded_again():
    found = [
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(HERE).as_posix()}"
        for path in FROZEN.rglob("*")
        if path.is_file()
    ]
    assert set(found) == set((HERE / "0c3ad8d.sha256").read_text().splitlines())
    assert CORRECTED.keys() <= set(REPLAYS)


@pytest.mark.parametrize("name", REPLAYS)
def test_a_replay_holds_unless_a_named_correction_changes_it(copy, tilestep, name):
    done = tilestep("verify", copy / name)
    if name not in CORRECTED:
        assert done.status == 0, done.out + done.err
        return
    assert f"differs first at tick {CORRECTED[name]['tick']}\n" in done.out
    assert CORRECTED[name]["correction"] in done.out


def test_every_field_of_a_replay_is_read():
    replay = load_replay(FROZEN / "format/every_field.replay")
    assert replay.inputs == [Button(bits) for bits in (1, 2, 4, 8, 16, 32, 64, 127, 0, 0)]
    assert (replay.seed, replay._start, replay._physics) == (5, (100, 20), 1)
    assert replay._overrides.as_table() == {"hazard": ["exit"], "spawn": "30,64"}


def test_every_map_still_checks_clean(copy, tilestep):
    maps = [*copy.glob("levels/**/*.tmx"), *copy.glob("*/levels/*.tmx")]
    assert tilestep("check", *maps).out.count(": ok\n") == len(maps) == 9


@pytest.mark.parametrize(("name", "tests"), [("project", 3), ("tutorial", 5)])
def test_a_project_passes_its_own_tests(copy, name, tests):
    assert f"{tests} passed" in pytest_in(copy / name)


def test_the_program_runs(copy):
    assert "42 passed" in pytest_in(copy, "program.py", "-k", "not window")


@pytest.mark.usefixtures("on_screen")
def test_the_program_runs_in_a_window(copy):
    assert "2 passed" in pytest_in(copy, "program.py", "-k", "window")


def test_the_save_opens_whole_and_loses_nothing_when_written_again(copy, monkeypatch):
    monkeypatch.setenv("TILESTEP_USER_DIR", str(copy / "user"))
    stored = json.loads((FROZEN / "user/save.json").read_text())
    Saves().finish("Tilestep/summit.tmx", 2000)
    saves = Saves()
    assert (saves.notice, saves.flag("muted"), saves.flag("fullscreen")) == (None, True, False)
    assert saves.keys() == stored["keys"]
    assert {name: saves.best_ticks(name) for name in stored["best_ticks"]} == stored["best_ticks"]
