"""The whole game around a map: title, level select, pause, endings, and saving progress."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import arcade

from engine.level.errors import InputError, LevelError
from engine.play.campaign import CampaignLevel, extras_of, title_of
from engine.play.playthrough import Ending, Playthrough
from engine.play.recorder import Recorder
from engine.play.saves import Saves
from engine.play.session import Session
from engine.project.config import Project
from engine.sim.events import Event
from engine.sim.inside import (
    Inside,
)
from engine.sim.rules import Rules
from engine.window.controls import Controls
from engine.window.game import GameView
from engine.window.hud import clock_text
from engine.window.keyboard import label_of
from engine.window.menu import Choice, Menu
from engine.window.options import Options
from engine.window.pen import GOLD

_BANNER_TICKS = 150
_HELP = "Arrows or {}{}{}{} to move, Space to jump, {} to talk or shoot"


class Shell(GameView):
    def __init__(
        self,
        session: Session,
        rules_for: Callable[[Path], Rules],
        game: Project | None = None,
        levels: list[CampaignLevel] | None = None,
        recorder: Recorder | None = None,
    ) -> None:
        """With a game and its levels it opens on the title screen, and else in play."""
        self._saves = Saves()
        super().__init__(session, Controls(self._saves), self._on_world_event)
        self._playthrough = Playthrough(session, rules_for, levels or [], self._saves)
        self._game = game
        self._recorder = recorder
        self._quitting = False
        self._menu: Menu | None = None
        self._in_play = game is None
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
            middle = self._pen.width // 2
            self._pen.text(title_of(self.world.level), middle, 30, GOLD, size=2, anchor="center")
            if self._session.players > 1:
                self._pen.text(self._help(), middle, 54, anchor="center")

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
        if ending := self._playthrough.ending():
            self._end(ending)

    def _on_world_event(self, event: Event) -> None:
        if self._playthrough.note(event):
            self._save_recording()

    def _save_recording(self) -> None:
        try:
            if self._recorder is not None:
                self._recorder.save()
        except InputError as error:
            self._say(str(error))

    def _open(self, menu: Menu | None) -> None:
        self._menu = menu
        self._controls.ignore_press()

    def _restart(self) -> None:
        super()._restart()
        self._playthrough.forget_ending()
        self._open(None)

    def _start(self, path: Path, chosen: Path | None = None) -> None:
        try:
            notice = self._playthrough.start(path, chosen)
        except LevelError as error:
            self._say(str(error))
            return
        if notice:
            self._say(notice)
        self._session = self._playthrough.session
        self._controls.use(self._session.players, self._session.rules)
        self._in_play = True
        self._restart()

    def _leave(self) -> Choice:
        return Choice("Title screen", self._title) if self._game else Choice("Quit", arcade.exit)

    def _title(self) -> None:
        assert self._game is not None
        self._in_play = False
        level = self._playthrough.level_to_continue()
        choices = [
            Choice(
                "Play" if level is self._playthrough.levels[0] else "Continue",
                partial(self._start, level.path, self._playthrough.first_map),
            ),
            Choice("Levels", self._levels),
            Choice("Options", partial(self._options.open, self._title)),
            Choice("Quit", arcade.exit),
        ]
        self._open(Menu(self._game.title, choices, note=self._help(), is_title=True))

    def _help(self) -> str:
        bindings = self._controls.bindings
        key = {action: "".join(bindings.labels(action)[:1]) for action in bindings.actions}
        if self._session.players > 1:
            return "      ".join(
                f"{name}: {moves} to move, {key[f'{name.lower()}_jump']} to jump"
                for name, moves in (("P1", "".join(map(label_of, "WASD"))), ("P2", "arrows"))
            )
        extras = [f"{key[each]} {each}" for each in ("attack", "special") if each in key]
        return ", ".join([_HELP.format(*map(label_of, "WASDX")), *extras])

    def _levels(self) -> None:
        choices = []
        for number, level in enumerate(self._playthrough.levels, start=1):
            best = self._playthrough.best_ticks(level)
            choices.append(
                Choice(
                    f"{number}. {level.title}",
                    partial(self._start, level.path, self._playthrough.first_map),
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

    def _end(self, ending: Ending) -> None:
        state = self.world.state
        if not ending.is_complete:
            note = f"Score {state['score']}" if "score" in state else ""
            self._open(
                Menu("Game over", [Choice("Try again", self._restart), self._leave()], note=note)
            )
            return
        coins = sum(each.is_a("coin") for each in Inside(self.world).map_objects)
        parts = [f"Time {clock_text(ending.tick)}"]
        if best := ending.best_tick:
            parts.append("a best time!" if best == ending.tick else f"best {clock_text(best)}")
        if coins and "coins" in state:
            parts.append(f"coins {state['coins']} of {coins}")
        choices = [Choice("Play again", self._restart), self._leave()]
        title = "Level complete"
        if ending.next_map is not None and not self._recorder:
            choices.insert(0, Choice("Next level", partial(self._start, ending.next_map)))
        elif ending.is_last:
            title = "The end. Thank you for playing!"
            choices.reverse()
        self._open(Menu(title, choices, note="   ".join(parts)))
