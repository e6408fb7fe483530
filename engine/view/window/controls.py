"""The keyboard and gamepads, as named actions."""

import contextlib
from typing import Any

import arcade
from pyglet.window import key

from engine.game.buttons import Button

DEFAULT_KEYS = {
    "left": ["LEFT", "A"],
    "right": ["RIGHT", "D"],
    "up": ["UP", "W"],
    "down": ["DOWN", "S"],
    "jump": ["SPACE", "Z"],
    "action": ["X", "E"],
    "dash": ["LSHIFT", "C"],
    "rewind": ["BACKSPACE", "Q"],
    "restart": ["R"],
}
FIXED_KEYS = {
    "ESCAPE": "pause",
    "ENTER": "choose",
    "RETURN": "choose",
    "F2": "save_run",
    "F3": "debug",
    "F11": "fullscreen",
}
_SPARE_KEYS = {"M": "mute", "P": "pause"}
"""These give way to a rebinding."""

_PAD_BUTTONS = {
    "a": "jump",
    "x": "action",
    "b": "dash",
    "rightshoulder": "dash",
    "leftshoulder": "rewind",
    "back": "restart",
    "start": "pause",
}
_DEAD_ZONE = 0.45
_BITS = {name.lower(): button.value for name, button in Button.__members__.items()}


def key_name(symbol: int) -> str:
    return str(key.symbol_string(symbol))


class Controls:
    def __init__(self, rebound: dict[str, list[str]] | None = None) -> None:
        self.keys = {
            action: list((rebound or {}).get(action, names))
            for action, names in DEFAULT_KEYS.items()
        }
        self._down: set[str] = set()
        self._tapped: set[str] = set()
        self._pad: set[str] = set()
        self._ignored: set[str] = set()
        self._manager: Any = None
        self.gamepads: list[Any] = []
        # With no input devices, or with no display server, pyglet raises or lacks the class.
        with contextlib.suppress(Exception):
            self._manager = arcade.ControllerManager()
            self._manager.push_handlers(on_connect=self._connect, on_disconnect=self._disconnect)
            for gamepad in self._manager.get_controllers():
                self._connect(gamepad)

    def _connect(self, gamepad: Any) -> None:
        with contextlib.suppress(Exception):  # Another program may hold it.
            gamepad.open()
            self.gamepads.append(gamepad)

    def _disconnect(self, gamepad: Any) -> None:
        self.gamepads = [each for each in self.gamepads if each is not gamepad]

    def rebind(self, action: str, name: str) -> None:
        """Make this the action's first key. An action that loses its last key gets the old one."""
        old = self.keys[action][:1]
        for other, names in self.keys.items():
            if other != action and name in names:
                self.keys[other] = [each for each in names if each != name] or old
        self.keys[action] = list(dict.fromkeys([name, *self.keys[action][1:]]))

    def _action_of(self, name: str) -> str | None:
        bound = next((action for action, names in self.keys.items() if name in names), None)
        return FIXED_KEYS.get(name) or bound or _SPARE_KEYS.get(name)

    def press(self, symbol: int) -> str | None:
        """Note that a key is down, and return its action."""
        self._down.add(key_name(symbol))
        action = self._action_of(key_name(symbol))
        if action is not None:
            self._tapped.add(action)
            self._ignored.discard(action)
        return action

    def release(self, symbol: int) -> None:
        self._down.discard(key_name(symbol))

    def release_all(self) -> None:
        self._down.clear()
        self._tapped.clear()

    def ignore_press(self) -> None:
        """Keep the press that closed a menu from also making the player jump."""
        self._tapped.clear()
        self._ignored = {"jump"}

    def poll_gamepads(self) -> list[str]:
        """Return the actions that a gamepad has newly pressed."""
        now: set[str] = set()
        for pad in self.gamepads:
            now.update(action for button, action in _PAD_BUTTONS.items() if getattr(pad, button))
            # A stick's y runs down, and a pad's runs up.
            x, y = pad.leftx + pad.dpad.x, pad.lefty - pad.dpad.y
            pushes = {"left": -x, "right": x, "up": -y, "down": y}
            now.update(action for action, push in pushes.items() if push > _DEAD_ZONE)
        new = sorted(now - self._pad)
        self._pad = now
        self._tapped.update(new)
        self._ignored.difference_update(new)
        return new

    def held(self) -> set[str]:
        """Return the actions for one tick. A tap that was over before the tick still counts."""
        actions = {self._action_of(name) or "" for name in self._down} | self._pad | self._tapped
        self._tapped = set()
        return actions - self._ignored


def buttons_of(actions: set[str]) -> int:
    return sum(_BITS.get(action, 0) for action in actions)
