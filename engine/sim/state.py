"""What `state` may hold. Nothing here recurses, so tuples can be nested to any depth."""

from typing import Any

from engine.level.tiles import Tile, identity_of
from engine.sim.entity import Entity
from engine.sim.inputs import shown


def check_state(state: dict[Any, Any], whose: object) -> None:
    """Raise TypeError for a value that could change behind a snapshot's back."""
    for name, value in state.items():
        if not (_is_storable(value) or (isinstance(value, tuple) and _holds_storables(value))):
            raise TypeError(
                f"the state {name!r} of {whose} is {shown(value)}; state holds only None, bool, "
                "int, float, str, entities, tiles and tuples of these"
            )


def _is_storable(value: object) -> bool:
    return value is None or isinstance(value, (int, str, float, Entity, Tile))


def _holds_storables(value: tuple[object, ...]) -> bool:
    waiting = [value]
    seen: set[int] | None = None
    while waiting:
        for item in waiting.pop():
            if not isinstance(item, tuple):
                if not _is_storable(item):
                    return False
                continue
            if seen is None:
                seen = set()
            if id(item) not in seen:
                seen.add(id(item))
                waiting.append(item)
    return True


def describe_state(state: dict[Any, Any], whose: object) -> list[object]:
    """Return a flat list that is equal for two states exactly when they are."""
    check_state(state, whose)
    parts: list[object] = []
    for name in sorted(state, key=str):
        parts.append(name)
        waiting: list[object] = [state[name]]
        while waiting:
            value = waiting.pop()
            if isinstance(value, tuple):
                parts.append([len(value)])
                waiting.extend(value)
            elif isinstance(value, Entity):
                parts.append([value.kind, value._body.order])
            elif isinstance(value, Tile):
                parts.append(list(identity_of(value)))
            else:
                parts.append(value)
    return parts
