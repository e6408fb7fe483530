"""A player's way through a game: which level is next, how each ended, and the best times."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from engine.play.campaign import CampaignLevel, following, leads_to_other_rules
from engine.play.saves import Saves
from engine.play.session import Session
from engine.sim.events import Event
from engine.sim.rules import Rules

_CURTAIN_TICKS = 45
"""How long the world runs on after an ending."""


@dataclass(frozen=True)
class Ending:
    is_complete: bool
    tick: int
    best_tick: int | None
    next_map: Path | None
    is_last: bool
    """It completes a level of the game that leads to no other."""


class Playthrough:
    def __init__(
        self,
        session: Session,
        rules_for: Callable[[Path], Rules],
        levels: list[CampaignLevel],
        saves: Saves,
    ) -> None:
        self.session = session
        self.levels = levels
        self.first_map = session.path
        self._chosen_map = session.path
        self._rules_for = rules_for
        self._saves = saves
        self._ending: Ending | None = None

    def best_ticks(self, level: CampaignLevel) -> int | None:
        return self._saves.best_ticks(self._key_of(level))

    def _key_of(self, level: CampaignLevel) -> str:
        return level.key if self.session.players == 1 else f"{level.key}, two players"

    def level_to_continue(self) -> CampaignLevel:
        """Return the first level that has not been completed, or else the first of all."""
        unplayed = (each for each in self.levels if self.best_ticks(each) is None)
        return next(unplayed, self.levels[0])

    def start(self, path: Path, chosen: Path | None = None) -> str | None:
        """Play a map that is `chosen`, or that exits lead to from the map last chosen.

        Return what the player should be told, if anything. On LevelError the old level plays on.
        """
        chosen = chosen or self._chosen_map
        is_foreign = leads_to_other_rules(chosen, path)  # Maps choose no code.
        rules = self._rules_for(chosen if is_foreign else path)
        self.session = Session(path, rules, players=self.session.players)
        self._chosen_map, self._ending = chosen, None
        return (
            f"{path.name} is in another project, whose rules are not run." if is_foreign else None
        )

    def forget_ending(self) -> None:
        self._ending = None

    def note(self, event: Event) -> bool:
        """Take an event of the latest tick, save any best time, and say if it ends the level."""
        if event.name not in ("level_complete", "game_over") or self._ending is not None:
            return False
        path, tick = self.session.path, self.session.world.tick
        level = next((each for each in self.levels if each.path == path), None)
        is_complete = event.name == "level_complete"
        if is_complete and level and self.session.is_from_the_start:
            self._saves.finish(self._key_of(level), tick)
        after = following(path, event.data.get("next")) if is_complete else None
        best = self.best_ticks(level) if level else None
        is_last = is_complete and level is not None and after is None
        self._ending = Ending(is_complete, tick, best, after, is_last)
        return True

    def ending(self) -> Ending | None:
        """Return how the level ended, once the world has run on for a moment after that."""
        tick = self.session.world.tick
        if self._ending is not None and tick < self._ending.tick:
            self._ending = None  # Rewound or reloaded.
        return self._ending if self._ending and tick >= self._ending.tick + _CURTAIN_TICKS else None
