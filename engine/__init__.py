"""Tilestep: a tile-based platformer engine with exact, repeatable physics."""

import importlib
from typing import TYPE_CHECKING

from engine.build import choose_build

COMPILED: bool = choose_build()
"""Whether ticks run in the compiled build. The plain one gives the same results, more slowly."""

# Each name is imported when first used, so that `import engine` loads neither arcade nor pytmx.
_HOMES = {
    "Button": "game.buttons",
    "Contact": "game.events",
    "Entity": "game.entity",
    "Event": "game.events",
    "Hit": "game.events",
    "Level": "game.level",
    "LevelError": "game.errors",
    "Replay": "replay.file",
    "ReplayError": "replay.file",
    "Rules": "game.rules",
    "Run": "replay.run",
    "Snapshot": "game.snapshot",
    "World": "kinds.platformer",
    "assert_completable": "prove.prover",
    "assert_deterministic": "replay.determinism",
    "game_view": "view.embed",
    "hurt": "game.harm",
    "level_from_text": "game.sketch",
    "load_level": "project.loading",
    "load_replay": "replay.file",
    "load_rules": "project.loading",
    "platformer_rules": "kinds.platformer",
}

__all__ = [
    "COMPILED",
    "Button",
    "Contact",
    "Entity",
    "Event",
    "Hit",
    "Level",
    "LevelError",
    "Replay",
    "ReplayError",
    "Rules",
    "Run",
    "Snapshot",
    "World",
    "assert_completable",
    "assert_deterministic",
    "game_view",
    "hurt",
    "level_from_text",
    "load_level",
    "load_replay",
    "load_rules",
    "platformer_rules",
]

if TYPE_CHECKING:
    from engine.game.buttons import Button
    from engine.game.entity import Entity
    from engine.game.errors import LevelError
    from engine.game.events import Contact, Event, Hit
    from engine.game.harm import hurt
    from engine.game.level import Level
    from engine.game.rules import Rules
    from engine.game.sketch import level_from_text
    from engine.game.snapshot import Snapshot
    from engine.kinds.platformer import World, platformer_rules
    from engine.project.loading import load_level, load_rules
    from engine.prove.prover import assert_completable
    from engine.replay.determinism import assert_deterministic
    from engine.replay.file import Replay, ReplayError, load_replay
    from engine.replay.run import Run
    from engine.view.embed import game_view
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'engine' has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"engine.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
