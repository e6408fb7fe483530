"""Which key does what. Keys go by place, so that WASD is the same four keys in every layout."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.play.saves import Saves
from engine.window.keyboard import Key, label_of, spelling_of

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


class _Binding(NamedTuple):
    name: str
    by_symbol: bool = False

    def matches(self, key: Key) -> bool:
        return self.name == (key.symbol if self.by_symbol else key.place)


class Bindings:
    def __init__(self, saves: Saves | None = None) -> None:
        self._keys: dict[str, list[_Binding]] = {}
        self.reset()
        if saves is not None:
            self._load(saves.keys(), saves.keys_by_symbol())

    def _load(
        self, keys: Mapping[str, list[str]], by_symbol: Mapping[str, list[str]] | None
    ) -> None:
        for action, usual in DEFAULT_KEYS.items():
            names = keys.get(action, usual)
            if by_symbol is None:
                # A save that does not say holds the player's choices as symbols, each in the
                # first slot, among the defaults that they left alone.
                symbols = [n for at, n in enumerate(names) if n not in (usual if at else usual[:1])]
            else:
                symbols = by_symbol.get(action, [])
            self._keys[action] = [_Binding(name, name in symbols) for name in names]

    def save(self, saves: Saves) -> None:
        keys = self._keys.items()
        saves.set_keys(
            {action: [each.name for each in bound] for action, bound in keys},
            {
                action: symbols
                for action, bound in keys
                if (symbols := [each.name for each in bound if each.by_symbol])
            },
        )

    def reset(self) -> None:
        self._keys = {action: [*map(_Binding, names)] for action, names in DEFAULT_KEYS.items()}

    def rebind(self, action: str, key: Key) -> None:
        """Make this the action's first key. An action that loses its last key gets the old one."""
        old, rest = self._keys[action][:1], self._keys[action][1:]
        for other, bound in self._keys.items():
            if other != action and any(each.matches(key) for each in bound):
                self._keys[other] = [each for each in bound if not each.matches(key)] or old
        self._keys[action] = [_Binding(key.place), *(e for e in rest if not e.matches(key))]

    def labels(self, action: str) -> list[str]:
        """Return what is printed on the action's keys."""
        bound = self._keys[action]
        labels = (spelling_of(e.name) if e.by_symbol else label_of(e.name) for e in bound)
        return list(dict.fromkeys(labels))

    def action_of(self, key: Key) -> str | None:
        """A key that has no action as it was bound may still have one under its other name."""
        for either in (key, Key(symbol=key.place, place=key.symbol)):
            found = [
                (not each.by_symbol, action)
                for action, bound in self._keys.items()
                for each in bound
                if each.matches(either)
            ]
            # A symbol that the player chose comes before the default at its place.
            bound_to = min(found)[1] if found else None
            if action := FIXED_KEYS.get(either.place) or bound_to or _SPARE_KEYS.get(either.place):
                return action
        return None
