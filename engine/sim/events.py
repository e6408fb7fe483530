"""The records that a world hands to rules and to the code outside."""

from typing import Any

from mypy_extensions import i64

from engine.physics.body import side_name
from engine.sim.entity import Entity


class Event:
    """Something that happened in a tick. `data` holds the keywords given to `world.emit`."""

    __slots__ = ("data", "name")

    def __init__(self, name: Any, data: dict[str, Any]) -> None:
        self.name = name
        self.data = data

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Event) and self.name == other.name and self.data == other.data

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[object, ...]:
        return (Event, (self.name, self.data))

    def __repr__(self) -> str:
        return f"Event({self.name!r}, {self.data!r})"


class Hit:
    """`source` has hit `target`."""

    __slots__ = ("_side", "source", "target")

    def __init__(self, source: Entity, target: Entity, side: i64) -> None:
        self.source = source
        self.target = target
        self._side = side

    @property
    def side(self) -> str:
        """The target's side that was hit: "top", "bottom", "left" or "right"."""
        return side_name(self._side)

    def __repr__(self) -> str:
        return f"<Hit {self.source!r} on the {self.side} of {self.target!r}>"


class Contact:
    """What a cast met: where, on which of its sides, and the entity unless it was the grid."""

    __slots__ = ("entity", "side", "x", "y")

    def __init__(self, x: int, y: int, side: str, entity: Entity | None) -> None:
        self.x = x
        self.y = y
        self.side = side
        self.entity = entity

    def __repr__(self) -> str:
        return (
            f"<Contact at ({self.x}, {self.y}) on the {self.side} of {self.entity or 'the grid'}>"
        )
