"""The options menu: sound, full screen and keys, each saved as it changes."""

from collections.abc import Callable
from functools import partial

import arcade

from engine.view.saves import Saves
from engine.view.window.controls import DEFAULT_KEYS, FIXED_KEYS, Controls, key_name
from engine.view.window.menu import Choice, Menu


class Options:
    def __init__(
        self, window: arcade.Window, saves: Saves, controls: Controls, show: Callable[[Menu], None]
    ) -> None:
        self._window = window
        self._saves = saves
        self._controls = controls
        self._show = show
        self._menu = Menu("Options", [])
        self._rebinding: str | None = None
        if saves.flag("fullscreen"):
            window.set_fullscreen(True)

    def toggle(self, flag: str) -> None:
        self._saves.set(flag, not self._saves.flag(flag))
        if flag == "fullscreen":
            self._window.set_fullscreen(self._saves.flag(flag))
        self._fill()

    def open(self, back: Callable[[], object]) -> None:
        self._menu.back, self._menu.at = back, 0
        self._rebinding = None
        self._fill()
        self._show(self._menu)

    def takes_key(self, symbol: int) -> bool:
        """Bind the key if one is being waited for, and say whether it was. Escape cancels."""
        if self._rebinding is None:
            return False
        if key_name(symbol) not in FIXED_KEYS:
            self._controls.rebind(self._rebinding, key_name(symbol))
            self._saves.set("keys", self._controls.keys)
        self._ask_for(None)
        return True

    def _ask_for(self, action: str | None) -> None:
        self._rebinding = action
        self._fill()

    def _reset_keys(self) -> None:
        self._controls.keys = {action: list(names) for action, names in DEFAULT_KEYS.items()}
        self._saves.set("keys", {})
        self._fill()

    def _fill(self) -> None:
        flag = self._saves.flag
        keys = [
            Choice(
                action.capitalize(),
                partial(self._ask_for, action),
                "press a key"
                if action == self._rebinding
                else ", ".join(name.strip("_").title() for name in names),
            )
            for action, names in self._controls.keys.items()
        ]
        self._menu.choices = [
            Choice("Sound", partial(self.toggle, "muted"), "off" if flag("muted") else "on"),
            Choice(
                "Full screen",
                partial(self.toggle, "fullscreen"),
                "on" if flag("fullscreen") else "off",
            ),
            *keys,
            Choice("Reset keys", self._reset_keys),
            Choice("Back", self._menu.back),
        ]
