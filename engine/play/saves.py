"""Settings and best times, kept in the platform's user folder."""

import itertools
import json
import os
from pathlib import Path
from typing import Any

import platformdirs

from engine.level.errors import InputError
from engine.project.places import write_atomically

FORMAT = 1

_SHAPE: dict[str, type] = {
    "muted": bool,
    "fullscreen": bool,
    "keys": dict,
    "keys_by_symbol": dict,
    "best_ticks": dict,
}


def user_folder() -> Path:
    return Path(
        os.environ.get("TILESTEP_USER_DIR") or platformdirs.user_data_dir("tilestep", False)
    )


class Saves:
    """Never raises: what goes wrong is left in `notice`, and the game plays on."""

    def __init__(self) -> None:
        self.path = user_folder() / "save.json"
        self.notice: str | None = None
        self._writable = True
        self._data = self._read() or {}

    def flag(self, name: str) -> bool:
        return bool(self._data.get(name, False))

    def keys(self) -> dict[str, list[str]]:
        return dict(self._data.get("keys", {}))

    def keys_by_symbol(self) -> dict[str, list[str]] | None:
        """Which of each action's keys name a symbol and not a place, if the save says."""
        keys: dict[str, list[str]] | None = self._data.get("keys_by_symbol")
        return keys

    def set_keys(self, keys: dict[str, list[str]], by_symbol: dict[str, list[str]]) -> None:
        self._refresh()
        self._data.update(keys=keys, keys_by_symbol=by_symbol)
        self._write()

    def best_ticks(self, level: str) -> int | None:
        ticks: int | None = self._data.get("best_ticks", {}).get(level)
        return ticks

    def set(self, name: str, value: object) -> None:
        self._refresh()
        self._data[name] = value
        self._write()

    def finish(self, level: str, ticks: int) -> bool:
        """Note that a level was completed, and say whether that was its best time."""
        self._refresh()
        if ticks >= (self.best_ticks(level) or ticks + 1):
            return False
        self._data.setdefault("best_ticks", {})[level] = ticks
        self._write()
        return True

    def _refresh(self) -> None:
        # Another copy of the game may have saved since this one started.
        self._data = (self._writable and self._read()) or self._data

    def _read(self) -> dict[str, Any] | None:
        try:
            data = json.loads(self.path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            self._give_up(f"{self.path} cannot be read ({error.strerror})")
            return None
        except (ValueError, RecursionError):
            data = None
        if isinstance(data, dict) and type(data.get("format")) is int and data["format"] > FORMAT:
            self._give_up(f"{self.path} is from a newer Tilestep")
            return None
        if isinstance(data, dict) and _is_sound(data):
            return data
        names = (
            self.path.with_name(f"save.damaged-{number}.json") for number in itertools.count(1)
        )
        aside = next(name for name in names if not name.exists())
        try:
            self.path.rename(aside)
            self.notice = f"The save was damaged, and has been set aside as {aside}"
        except OSError:
            self._give_up(f"{self.path} is damaged")
        return None

    def _give_up(self, why: str) -> None:
        self._writable = False
        self.notice = f"{why}, so progress will not be saved"

    def _write(self) -> None:
        if self._writable:
            try:
                write_atomically(
                    self.path, json.dumps({**self._data, "format": FORMAT}, indent=1).encode()
                )
            except InputError as error:
                self.notice = str(error)


def _is_sound(data: dict[str, Any]) -> bool:
    return (
        data.get("format") == FORMAT
        and all(isinstance(data[name], kind) for name, kind in _SHAPE.items() if name in data)
        and all(type(ticks) is int and ticks > 0 for ticks in data.get("best_ticks", {}).values())
        and all(
            isinstance(names, list) and all(isinstance(name, str) for name in names)
            for field in ("keys", "keys_by_symbol")
            for names in data.get(field, {}).values()
        )
    )
