"""The whole game around a map: title, level select, pause, endings, and saving progress."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import arcade

from engine.game.errors import InputError, LevelError
from engine.game.events import Event
from engine.game.rules import Rules
from engine.project.config import Project
from engine.view.campaign import Stage, extras_of, following, leads_to_other_rules, title_of
from engine.view.recorder import Recorder
from engine.view.saves import Saves
from engine.view.session import Session
from engine.view.window.controls import Controls
from engine.view.window.game import GameView
from engine.view.window.hud import clock_text
from engine.view.window.keyboard import label_of
from engine.view.window.menu import Choice, Menu
from engine.view.window.options import Options
from engine.view.window.pen import GOLD

_CURTAIN_TICKS = 45
"""How long the world runs on after an ending, before the menu."""
_BANNER_TICKS = 150
_HELP = "Arrows or {}{}{}{} to move, Space to jump, {} to talk or shoot"


class Shell(GameView):
    def __init__(
        self,
        session: Session,
        rules_for: Callable[[Path], Rules],
        game: Project | None = None,
        stages: list[Stage] | None = None,
        recorder: Recorder | None = None,
    ) -> None:
        """With a game and its stages it opens on the title screen, and else in play."""
        self._saves = Saves()
        super().__init__(session, Controls(self._saves), self._on_world_event)
        self._rules_for = rules_for
        self._game = game
        self._stages = stages or []
        self._recorder = recorder
        self._first_map = self._chosen_map = session.path
        self._quitting = False
        self._menu: Menu | None = None
        self._in_play = game is None
        self._ending: tuple[Event, int] | None = None
        self._options = Options(self.window, self._saves, self._controls, self._open)
        if game is not None:
            self._title()

    def quit_soon(self) -> None:
        """Leave the event loop at the next frame. A signal handler may call this."""
        self._quitting = True

    def on_update(self, delta_time: float) -> None:
        if self._quitting:
            arcade.exit()
        else:
            super().on_update(delta_time)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol in (arcade.key.LCOMMAND, arcade.key.RCOMMAND):
            self._save_recording()  # Of Cmd+Q on macOS, this is all that pyglet dispatches.
        if not self._options.takes_key(symbol):
            super().on_key_press(symbol, modifiers)

    def on_draw(self) -> None:
        if self._menu is not None:
            self._draw_scene(0, hud=self._in_play)
            self._menu.draw(self._pen)
            self._draw_notices()
            return
        super().on_draw()
        if self.world.tick < _BANNER_TICKS and self._session.is_from_the_start:
            self._pen.text(
                title_of(self.world.level), self._pen.width // 2, 30, GOLD, size=2, anchor="center"
            )

    def _act(self, action: str | None) -> None:
        if action in ("mute", "fullscreen"):
            self._options.toggle("muted" if action == "mute" else action)
        elif self._menu is not None and action not in ("save_run", "debug", "restart"):
            self._menu.act(action)
        elif action == "pause":
            self._pause()
        elif self._in_play:
            super()._act(action)

    def _play(self, seconds: float) -> None:
        self._muted = self._saves.flag("muted")
        if self._saves.notice:
            self._say(self._saves.notice)
            self._saves.notice = None
        if self._menu is not None:
            return
        super()._play(seconds)
        if self._ending is not None and self.world.tick < self._ending[1]:
            self._ending = None  # Rewound or reloaded.
        if self._ending is not None and self.world.tick >= self._ending[1] + _CURTAIN_TICKS:
            self._end(*self._ending)

    def _on_world_event(self, event: Event) -> None:
        if event.name in ("level_complete", "game_over") and self._ending is None:
            self._ending = (event, self.world.tick)
            stage = self._stage_at(self._session.path)
            if event.name == "level_complete" and stage and self._session.is_from_the_start:
                self._saves.finish(stage.key, self.world.tick)
            self._save_recording()

    def _save_recording(self) -> None:
        try:
            if self._recorder is not None:
                self._recorder.save()
        except InputError as error:
            self._say(str(error))

    def _stage_at(self, path: Path) -> Stage | None:
        return next((each for each in self._stages if each.path == path), None)

    def _open(self, menu: Menu | None) -> None:
        self._menu = menu
        self._controls.ignore_press()

    def _restart(self) -> None:
        super()._restart()
        self._ending = None
        self._open(None)

    def _start(self, path: Path, chosen: Path) -> None:
        """Play a map that is `chosen`, or that exits lead to from there. Maps choose no code."""
        try:
            is_foreign = leads_to_other_rules(chosen, path)
            self._session = Session(path, self._rules_for(chosen if is_foreign else path))
        except LevelError as error:
            self._say(str(error))
            return
        if is_foreign:
            self._say(f"{path.name} is in another project, whose rules are not run.")
        self._chosen_map = chosen
        self._in_play = True
        self._restart()

    def _leave(self) -> Choice:
        return Choice("Title screen", self._title) if self._game else Choice("Quit", arcade.exit)

    def _title(self) -> None:
        assert self._game is not None
        self._in_play = False
        unplayed = [each for each in self._stages if self._saves.best_ticks(each.key) is None]
        stage = (unplayed or self._stages)[0]
        choices = [
            Choice(
                "Play" if stage is self._stages[0] else "Continue",
                partial(self._start, stage.path, self._first_map),
            ),
            Choice("Levels", self._levels),
            Choice("Options", partial(self._options.open, self._title)),
            Choice("Quit", arcade.exit),
        ]
        note = _HELP.format(*map(label_of, "WASDX"))
        self._open(Menu(self._game.title, choices, note=note, is_title=True))

    def _levels(self) -> None:
        choices = []
        for number, stage in enumerate(self._stages, start=1):
            best = self._saves.best_ticks(stage.key)
            choices.append(
                Choice(
                    f"{number}. {stage.title}",
                    partial(self._start, stage.path, self._first_map),
                    clock_text(best) if best else "-",
                )
            )
        assert self._game is not None
        for title, path in extras_of(self._game):
            choices.append(Choice(title, partial(self._start, path, path), "bonus"))
        self._open(Menu("Levels", [*choices, Choice("Back", self._title)], self._title))

    def _pause(self) -> None:
        self._notice = ("", 0.0)
        resume = partial(self._open, None)
        choices = [
            Choice("Resume", resume),
            Choice("Restart", self._restart),
            Choice("Options", partial(self._options.open, self._pause)),
            self._leave(),
        ]
        self._open(
            Menu(
                "Paused",
                choices,
                resume,
                "Hold Backspace to rewind. F2 saves the run. F3 shows the physics.",
            )
        )

    def _end(self, event: Event, tick: int) -> None:
        state = self.world.state
        if event.name == "game_over":
            note = f"Score {state['score']}" if "score" in state else ""
            self._open(
                Menu("Game over", [Choice("Try again", self._restart), self._leave()], note=note)
            )
            return
        after = None if self._recorder else following(self._session.path, event.data.get("next"))
        stage = self._stage_at(self._session.path)
        coins = sum(each.is_a("coin") for each in self.world._sources)
        parts = [f"Time {clock_text(tick)}"]
        if stage and (best := self._saves.best_ticks(stage.key)):
            parts.append("a best time!" if best == tick else f"best {clock_text(best)}")
        if coins and "coins" in state:
            parts.append(f"coins {state['coins']} of {coins}")
        choices = [Choice("Play again", self._restart), self._leave()]
        title = "Level complete"
        if after is not None:
            choices.insert(0, Choice("Next level", partial(self._start, after, self._chosen_map)))
        elif stage is not None:
            title = "The end. Thank you for playing!"
            choices.reverse()
        self._open(Menu(title, choices, note="   ".join(parts)))
