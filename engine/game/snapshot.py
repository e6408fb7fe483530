"""All that changes in a run, at one moment."""

from typing import Any

from mypy_extensions import i64

from engine.game.entity import Entity, Ledger, check_state, refill
from engine.game.events import Event
from engine.physics.controller import Memory
from engine.physics.pantry import Stock
from engine.physics.record import Record


def _add_gone(state: dict[str, Any], gone: list[Entity]) -> None:
    for value in state.values():
        _add_if_gone(value, gone)


def _add_if_gone(value: object, gone: list[Entity]) -> None:
    if isinstance(value, tuple):
        for item in value:
            _add_if_gone(item, gone)
    elif isinstance(value, Entity) and not value._is_kept() and value not in gone:
        gone.append(value)
        _add_gone(value.state, gone)


class _Remains:
    """Removed entities that some state still refers to, and that a rule may therefore read."""

    def __init__(self, entities: list[Entity]) -> None:
        bodies = [entity._body for entity in entities]
        self.entities = entities
        self.bodies = bodies
        self.record = Record(bodies)
        self.states = [entity.state.copy() for entity in entities]

    def load(self) -> None:
        self.record.load(self.bodies, 0, len(self.bodies))
        for at in range(len(self.entities)):
            self.bodies[at].listed = False
            refill(self.entities[at].state, self.states[at])


class Snapshot:
    """Opaque. It can be restored any number of times, into the world that made it."""

    def __init__(self, ledger: Ledger, state: dict[str, Any], steered: list[Entity]) -> None:
        ledger.prune()
        check_state(state, "the world")
        gone = [entity for entity in ledger.linked if not entity._is_kept()]
        _add_gone(state, gone)
        states: list[dict[str, Any]] = []
        for entity in ledger.entities:
            values = entity.state
            check_state(values, entity)
            _add_gone(values, gone)
            states.append(values.copy())
        memories: list[Memory] = []
        for entity in steered:
            controller = entity._controller
            assert controller is not None
            memories.append(controller.save())
        self._ledger = ledger
        self._stock: Stock = ledger.pantry.save()
        self._state = state.copy()
        self._entities = ledger.entities.copy()
        self._states = states
        self._remains = _Remains(gone) if gone else None
        self._steered = steered
        self._memories = memories
        self._tick: i64 = 0
        self._held: i64 = 0
        self._pressed: i64 = 0
        self._endings: i64 = 0
        self._random = 0
        self._player: Entity | None = None
        self._events: list[Event] | None = None

    def _load_entities(self) -> None:
        ledger = self._ledger
        ledger.pantry.load(self._stock)
        handed_out = ledger.entities
        ledger.epoch += 1
        ledger.entities = self._entities.copy()
        for at in range(len(self._entities)):
            entity = self._entities[at]
            entity._epoch = ledger.epoch
            refill(entity.state, self._states[at])
        for entity in handed_out:
            # Someone may hold this dict, so it goes back now rather than when next asked for.
            if entity._epoch != ledger.epoch and entity._is_kept():
                refill(entity.state, entity._first)
        if self._remains is not None:
            self._remains.load()
        for at in range(len(self._steered)):
            controller = self._steered[at]._controller
            assert controller is not None
            controller.load(self._memories[at])

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError("a snapshot cannot be copied or pickled; record a replay instead")
