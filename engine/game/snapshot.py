"""All that changes in a run, at one moment."""

from typing import Any

from mypy_extensions import i64

from engine.game.entity import Entity, Ledger, refill
from engine.game.events import Event
from engine.game.removed import RemovalLog
from engine.game.state import check_state
from engine.physics.controller import Memory
from engine.physics.pantry import Stock


class Snapshot:
    """Opaque. It can be restored any number of times, into the world that made it."""

    __slots__ = (
        "_endings",
        "_entities",
        "_events",
        "_held",
        "_ledger",
        "_memories",
        "_player",
        "_pressed",
        "_random",
        "_removal",
        "_state",
        "_states",
        "_steered",
        "_stock",
        "_tick",
    )

    def __init__(
        self, ledger: Ledger, log: RemovalLog, state: dict[str, Any], steered: list[Entity]
    ) -> None:
        ledger.prune()
        check_state(state, "the world")
        states: list[dict[str, Any]] = []
        for entity in ledger.entities:
            values = entity.state
            check_state(values, entity)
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
        self._removal = log.save(ledger.pantry.spawned)
        self._steered = steered
        self._memories = memories
        self._tick: i64 = 0
        self._held: i64 = 0
        self._pressed: i64 = 0
        self._endings: i64 = 0
        self._random = 0
        self._player: Entity | None = None
        self._events: list[Event] | None = None

    def _load_entities(self, log: RemovalLog) -> None:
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
        log.load(self._removal, self._stock.spawned)
        for at in range(len(self._steered)):
            controller = self._steered[at]._controller
            assert controller is not None
            controller.load(self._memories[at])

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError("a snapshot cannot be copied or pickled; record a replay instead")
