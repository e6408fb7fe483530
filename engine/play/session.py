"""One map being played: its world, its recording, and reloading it when it is saved."""

import os
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from engine.level.errors import LevelError
from engine.level.level import Level
from engine.project.loading import load_with, sprites_folder
from engine.replay.file import Replay, save_replay, with_ticks
from engine.replay.record import record_what_works, world_for
from engine.replay.timeline import Timeline
from engine.sim.events import Event
from engine.sim.inside import (
    controller_of,
)
from engine.sim.rules import Rules
from engine.sim.world import World
from engine.tiled.files import Files, stamp_of
from engine.tiled.overrides import Overrides


class Session:
    """Raises LevelError if the map cannot be played."""

    def __init__(
        self,
        source: Path | Level,
        rules: Rules,
        overrides: Overrides | None = None,
        seed: int = 0,
        players: int = 1,
    ) -> None:
        self.path = source if isinstance(source, Path) else source.path
        self.rules = rules
        self.players = players
        self.error: str | None = None
        """Why the latest save of the map could not be loaded."""
        self._files = Files()
        self._seed = seed
        self._overrides = overrides or Overrides()
        if isinstance(source, Path):
            source = load_with(source, self._overrides, self._files)
        self._begin(source, None)

    def _begin(self, level: Level, start: tuple[int, ...] | None) -> None:
        replay = with_ticks(
            Replay(self.path, [], self._seed, self._overrides, start), [], self.players
        )
        self.timeline = Timeline(world_for(replay, level, self.rules))
        self._replay, self._start = replay, start
        if (sprites := sprites_folder(level)) and sprites.is_dir():
            self._files.stamps.update(
                {path: stamp_of(path) for path in (sprites, *sprites.iterdir())}
            )

    @property
    def world(self) -> World:
        return self.timeline.world

    @property
    def is_from_the_start(self) -> bool:
        """Has the player come all the way, rather than been left in place by a reload?"""
        return self._start is None

    def restart(self) -> None:
        self._begin(self.world.level, None)

    def step(self, buttons: int) -> list[Event]:
        """Run a tick on both players' buttons, as `step_with` takes them."""
        return self.timeline.play(buttons)

    def rewind(self, ticks: int) -> None:
        self.timeline.seek(self.world.tick - ticks)

    def reload_if_saved(self) -> bool:
        """Reload if any file that the map draws on has changed, and say whether that worked.

        The players stay where they stand. If the map is broken, the old level plays on.
        """
        if all(stamp_of(path) == stamp for path, stamp in self._files.stamps.items()):
            return False
        watched = {path: stamp_of(path) for path in self._files.stamps}
        self._files = Files()
        start = self._places() if self.world.tick else ()
        try:
            self._begin(
                load_with(self.path, self._overrides, self._files),
                start or self._start,
            )
        except LevelError as error:
            self.error = str(error)
            self._files.stamps = watched | self._files.stamps
            return False
        self.error = None
        return True

    def _places(self) -> tuple[int, ...]:
        """Return each player's x and standing y. One who is dead goes with the other."""
        players = self.world.players
        living = [each for each in players if each.alive]
        places: list[int] = []
        for player in (each if each.alive else living[0] for each in players if living):
            controller = controller_of(player)
            height = controller.stand_height if controller else player.height
            places += [player.x, player.y + player.height - height]
        return tuple(places)

    def run_so_far(self) -> Replay:
        run = with_ticks(self._replay, self.timeline.inputs[: self.world.tick], self.players)
        # The rules run again for this, and what they print has been printed.
        with (
            open(os.devnull, "w", errors="ignore") as nowhere,
            redirect_stdout(nowhere),
            redirect_stderr(nowhere),
        ):
            return record_what_works(run, self.world.level, self.rules)

    def save_run(self, path: Path) -> None:
        """Save the run so far as a replay."""
        save_replay(self.run_so_far(), path)
