"""A world that can be put at any tick of its inputs, in bounded memory."""

from engine.game.events import Event
from engine.game.snapshot import Snapshot
from engine.game.world import World

_SPACING = 30
_MOST_SNAPSHOTS = 150
"""With the spacing, 75 s. Earlier ticks are reached by running from the start."""


class Timeline:
    def __init__(self, world: World, inputs: bytes = b"") -> None:
        self.world = world
        self.inputs = bytearray(inputs)
        self._first = world.snapshot()
        self._snapshots: dict[int, Snapshot] = {}

    def play(self, buttons: int) -> list[Event]:
        """Step with new buttons, dropping any future that a rewind left."""
        tick = self.world.tick
        if len(self.inputs) > tick:
            del self.inputs[tick:]
            self._snapshots = {at: each for at, each in self._snapshots.items() if at <= tick}
        self.inputs.append(buttons)
        return self.advance()

    def advance(self) -> list[Event]:
        """Step with the buttons that are next in the inputs."""
        world = self.world
        events = world.step(self.inputs[world.tick])
        if world.tick % _SPACING == 0 and world.tick not in self._snapshots:
            self._snapshots[world.tick] = world.snapshot()
            if len(self._snapshots) > _MOST_SNAPSHOTS:
                del self._snapshots[max(self._snapshots, key=lambda at: abs(at - world.tick))]
        return events

    def seek(self, tick: int) -> None:
        """Go to a tick, or as near as the inputs allow."""
        world = self.world
        tick = min(max(tick, 0), len(self.inputs))
        nearest = max((at for at in self._snapshots if at <= tick), default=0)
        if not nearest <= world.tick <= tick:
            world.restore(self._snapshots.get(nearest, self._first))
        while world.tick < tick:
            self.advance()
