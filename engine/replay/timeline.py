"""A world that can be put at any tick of its inputs, in bounded memory."""

from array import array
from collections.abc import Iterable
from typing import Any

from engine.sim.events import Event
from engine.sim.inside import Inside, step_with
from engine.sim.snapshot import Snapshot
from engine.sim.world import World

_SPACING = 30
_MOST_SNAPSHOTS = 150
"""With the spacing, 75 s. Earlier ticks are reached by running from the start."""
_DELETED = object()


class Timeline:
    """A write between ticks to the world's state or a player's becomes part of the run.

    It is there at its tick and after, and gone before it.
    """

    def __init__(self, world: World, inputs: Iterable[int] = ()) -> None:
        self.world = world
        self.inputs = array("I", list(inputs))
        """Each tick's buttons, as `step_with` takes them."""
        self.players = len(Inside(world).pads)
        self._first = world.snapshot()
        self._snapshots: dict[int, Snapshot] = {}
        self._writes: dict[int, dict[tuple[int, str], object]] = {}
        """By tick, then by the place in `_states` and the name."""
        self._as_left = [state.copy() for state in self._states()]

    def play(self, buttons: int) -> list[Event]:
        """Step with new buttons, dropping any future that a rewind left."""
        self._note_writes()
        self._drop_future()
        self.inputs.append(buttons)
        return self.advance()

    def advance(self) -> list[Event]:
        """Step with the buttons that are next in the inputs."""
        world = self.world
        events = step_with(world, self.inputs[world.tick])
        if world.tick % _SPACING == 0 and world.tick not in self._snapshots:
            self._snapshots[world.tick] = world.snapshot()
            if len(self._snapshots) > _MOST_SNAPSHOTS:
                del self._snapshots[max(self._snapshots, key=lambda at: abs(at - world.tick))]
        self._repeat_writes()
        return events

    def seek(self, tick: int) -> None:
        """Go to a tick, or as near as the inputs allow."""
        world = self.world
        self._note_writes()
        tick = min(max(tick, 0), len(self.inputs))
        nearest = max((at for at in self._snapshots if at <= tick), default=0)
        if not nearest <= world.tick <= tick:
            world.restore(self._snapshots.get(nearest, self._first))
            self._repeat_writes()
        while world.tick < tick:
            self.advance()

    def _drop_future(self) -> None:
        tick = self.world.tick
        if len(self.inputs) > tick:
            del self.inputs[tick:]
            self._snapshots = {at: each for at, each in self._snapshots.items() if at <= tick}
            self._writes = {at: each for at, each in self._writes.items() if at <= tick}

    def _states(self) -> list[dict[str, Any]]:
        states = [self.world.state, *(player.state for player in self.world.players)]
        return states + [{} for _ in range(1 + self.players - len(states))]

    def _note_writes(self) -> None:
        writes = {
            (whose, name): state.get(name, _DELETED)
            for whose, (state, old) in enumerate(zip(self._states(), self._as_left, strict=True))
            for name in state | old
            if state.get(name, _DELETED) is not old.get(name, _DELETED)
        }
        if writes:
            self._drop_future()
            self._writes.setdefault(self.world.tick, {}).update(writes)
            self._as_left = [state.copy() for state in self._states()]

    def _repeat_writes(self) -> None:
        states = self._states()
        for (whose, name), value in self._writes.get(self.world.tick, {}).items():
            if value is _DELETED:
                states[whose].pop(name, None)
            else:
                states[whose][name] = value
        self._as_left = [state.copy() for state in states]
