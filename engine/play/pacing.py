"""Turns frames of any length into ticks of one length."""

from engine.physics.units import TICKS_PER_SECOND

_LONGEST_FRAME = 0.25
"""After a longer stall the game slows down rather than racing to catch up."""
_ROUNDING = 1e-6


class Pacer:
    def __init__(self) -> None:
        self._owed = 0.0

    def ticks_in(self, seconds: float, speed: float = 1) -> int:
        """Return how many ticks are due after a frame of this length."""
        self._owed += min(seconds, _LONGEST_FRAME) * speed * TICKS_PER_SECOND
        due = int(self._owed + _ROUNDING)
        self._owed -= due
        return due

    @property
    def lag(self) -> float:
        """How much of the latest tick has yet to be shown, from 0 to 1."""
        return min(max(1 - self._owed, 0), 1)
