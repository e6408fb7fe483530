"""The keyboard and gamepads, as the actions of each tick."""

import arcade

from engine.play.saves import Saves
from engine.sim.buttons import Button
from engine.window.bindings import Bindings
from engine.window.gamepads import Gamepads
from engine.window.keyboard import Keyboard

_BITS = {name.lower(): button.value for name, button in Button.__members__.items()}


class Controls:
    def __init__(self, saves: Saves | None = None) -> None:
        self.bindings = Bindings(saves)
        self.gamepads = Gamepads()
        self._keyboard = Keyboard(arcade.get_window())
        self._tapped: set[str] = set()
        self._pad: set[str] = set()
        self._ignored: set[str] = set()

    def press(self, symbol: int) -> str | None:
        """Note that a key is down, and return its action."""
        action = self.bindings.action_of(self._keyboard.press(symbol))
        if action is not None:
            self._tapped.add(action)
            self._ignored.discard(action)
        return action

    def release(self, symbol: int) -> None:
        self._keyboard.release(symbol)

    def release_all(self) -> None:
        self._keyboard.release_all()
        self._tapped.clear()

    def ignore_press(self) -> None:
        """Keep the press that closed a menu from also making the player jump."""
        self._tapped.clear()
        self._ignored = {"jump"}

    def poll_gamepads(self) -> list[str]:
        """Return the actions that a gamepad has newly pressed."""
        now = self.gamepads.held()
        new = sorted(now - self._pad)
        self._pad = now
        self._tapped.update(new)
        self._ignored.difference_update(new)
        return new

    def held(self) -> set[str]:
        """Return the actions for one tick. A tap that was over before the tick still counts."""
        keys = {self.bindings.action_of(key) or "" for key in self._keyboard.down}
        actions = keys | self._pad | self._tapped
        self._tapped = set()
        return actions - self._ignored


def buttons_of(actions: set[str]) -> int:
    return sum(_BITS.get(action, 0) for action in actions)
