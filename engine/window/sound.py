"""Plays a sound for each event that has one."""

import warnings
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import arcade

from engine.sim.events import Event

_USUAL = {
    "jump": "jump1",
    "dash": "phaseJump1",
    "coin": "coin1",
    "key": "upgrade1",
    "checkpoint": "upgrade4",
    "spring": "jump3",
    "switch": "hit2",
    "crumbled": "rockHit2",
    "tile_broken": "rockHit2",
    "gained_ability": "upgrade5",
    "entered_water": "fall1",
    "caught_ledge": "hit4",
    "shoot": "laser2",
    "stomp": "hit1",
    "defeated": "hit3",
    "hurt": "hurt1",
    "heal": "coin4",
    "died": "lose1",
    "dialogue": "coin5",
    "level_complete": "secret2",
    "game_over": "gameover1",
}
_VOLUME = 0.35
_MOST_VOICES = 16
_VOICES: deque[Any] = deque()
"""With no audio device a sound never ends, and pyglet would keep it for ever."""


class Speaker:
    def __init__(self, sounds: Mapping[str, str | None], folder: Path | None) -> None:
        self._names = {**_USUAL, **sounds}
        self._folder = folder
        self._sounds: dict[str, arcade.Sound | None] = {}

    def play(self, events: list[Event]) -> None:
        for name in {self._names.get(event.name) for event in events}:
            if name is None:
                continue
            try:
                if name not in self._sounds:
                    self._sounds[name] = self._load(name)
                if sound := self._sounds[name]:
                    _VOICES.append(sound.play(_VOLUME))
                if len(_VOICES) > _MOST_VOICES:
                    arcade.stop_sound(_VOICES.popleft())
            except Exception:  # No audio device, or one that has gone away.
                self._sounds[name] = None

    def _load(self, name: str) -> arcade.Sound | None:
        file = name if Path(name).suffix else f"{name}.wav"
        own = self._folder and self._folder / file
        try:
            return arcade.Sound(own if own and own.is_file() else f":resources:sounds/{file}")
        except Exception as error:  # Each decoder has an exception of its own.
            missing = isinstance(error, FileNotFoundError) and not (own and own.is_file())
            fault = "is not in the sprites folder or in arcade" if missing else "cannot be read"
            warnings.warn(f"the sound {name!r} {fault}", stacklevel=1)
            return None
