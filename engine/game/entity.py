"""The handle that rules hold, and the state that goes with it."""

from collections.abc import Callable
from typing import Any

from mypy_extensions import i64, mypyc_attr

from engine.game.inputs import Number, to_speed
from engine.game.kind import Kind
from engine.physics.body import Body
from engine.physics.controller import Controller
from engine.physics.pantry import Pantry
from engine.physics.units import ONE


class Ledger:
    """The entities whose state has been handed out, and so may differ from their first."""

    def __init__(self, pantry: Pantry, note_change: "Callable[[Entity], None]") -> None:
        self.pantry = pantry
        self.note_change = note_change
        """To be called before a removed entity may be changed."""
        self.entities: list[Entity] = []
        self.epoch: i64 = 0
        """Counts restores. A living entity's state is out of date unless it is of this epoch."""
        self.crowded: i64 = 64
        """The length at which it is worth pruning again."""

    def prune(self) -> None:
        kept: list[Entity] = []
        for entity in self.entities:
            if entity._is_kept():
                kept.append(entity)
            else:
                entity._epoch = -1
        self.entities = kept
        self.crowded = 2 * len(kept) + 64


@mypyc_attr(weakrefs=True)
class Entity:
    """One thing in a world. A removed entity stays dead, unless a restore brings it back."""

    __slots__ = (
        "__weakref__",
        "_body",
        "_controller",
        "_epoch",
        "_first",
        "_fixed",
        "_kind",
        "_ledger",
        "_source",
        "_state",
    )

    def __init__(self, ledger: Ledger, kind: Kind, body: Body, first: dict[str, Any]) -> None:
        self._ledger = ledger
        self._kind = kind
        self._body = body
        self._first = first
        self._state: dict[str, Any] | None = None
        self._epoch: i64 = -1
        self._controller: Controller | None = None
        self._source: Any = None
        """The MapObject that it came from, if any."""
        self._fixed: object = None
        """Whatever a built-in kind works out at spawn and never changes."""

    @property
    def kind(self) -> str:
        return self._kind.name

    @property
    def name(self) -> str:
        """Its name in Tiled, or an empty string."""
        return "" if self._source is None else str(self._source.name)

    @property
    def alive(self) -> bool:
        return self._body.alive

    @property
    def x(self) -> int:
        return self._body.x

    @property
    def y(self) -> int:
        return self._body.y

    @property
    def width(self) -> int:
        return self._body.width

    @property
    def height(self) -> int:
        return self._body.height

    @property
    def on_ground(self) -> bool:
        return self._body.on_ground

    @property
    def vx(self) -> float:
        """Pixels a second, held to the nearest 256th."""
        return float(self._body.vx) / ONE

    @vx.setter
    def vx(self, value: Number) -> None:
        self._awake().vx = to_speed(value, "vx")

    @property
    def vy(self) -> float:
        return float(self._body.vy) / ONE

    @vy.setter
    def vy(self, value: Number) -> None:
        self._awake().vy = to_speed(value, "vy")

    @property
    def state(self) -> dict[str, Any]:
        """The values that its kind declares. Snapshots hold them."""
        state = self._state
        if not self._is_kept():
            if state is None:
                state = self._state = self._first.copy()
            self._ledger.note_change(self)
            return state
        if state is None:
            state = self._state = {}
        elif self._epoch == self._ledger.epoch:
            return state
        refill(state, self._first)
        self._epoch = self._ledger.epoch
        self._ledger.entities.append(self)
        return state

    def _is_kept(self) -> bool:
        return self._body.alive or self._body is self._ledger.pantry.kept

    def _values(self) -> dict[str, Any]:
        """Return the state for reading only, which keeps it out of snapshots."""
        state = self._state
        if state is not None and (self._epoch == self._ledger.epoch or not self._is_kept()):
            return state
        return self._first

    def _refresh_state(self) -> None:
        """Call this as it leaves the world. From then on its state is taken as it stands."""
        if self._state is not None and self._epoch != self._ledger.epoch:
            refill(self._state, self._first)

    def _awake(self) -> Body:
        if not self._is_kept():
            self._ledger.note_change(self)
        self._ledger.pantry.wake(self._body)
        return self._body

    def __repr__(self) -> str:
        gone = "" if self._body.alive else ", gone"
        return f"<{self._kind.name} #{self._body.order} at ({self.x}, {self.y}){gone}>"

    def __hash__(self) -> int:
        # By spawn order rather than address, so that a set of entities has one order everywhere.
        return self._body.order

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError("an entity cannot be copied or pickled; use world.snapshot()")


def owner(body: Body) -> Entity:
    entity = body.owner
    assert isinstance(entity, Entity)
    return entity


def refill(state: dict[Any, Any], values: dict[Any, Any]) -> None:
    """Make a dict equal to another, in the same order, while it stays the same object."""
    state.clear()
    state.update(values)
