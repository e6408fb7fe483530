"""Checks arguments where they enter the simulation, alike in the compiled and the plain build.

Compiled code checks and converts whatever is annotated with a concrete type, and plain code does
not. So every public argument is a `Number` or a `Given`, which the compiler leaves alone, and
goes through a function here.
"""

import operator
import reprlib
from typing import Any, SupportsFloat

from mypy_extensions import i64

from engine.physics.units import MAX_BOX, MAX_COORDINATE, MAX_SPEED, ONE, nearest

Number = SupportsFloat


def shown(value: object) -> str:
    """Return a short text for any value, however large or deeply nested."""
    return (
        "a huge number"
        if isinstance(value, int) and value >> 256 not in (0, -1)
        else reprlib.repr(value)
    )


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {shown(value)}")


def _bounded(value: object, name: str, scale: int, limit: int) -> i64:
    if isinstance(value, int):
        if -limit <= value * scale <= limit:
            return value * scale
    elif isinstance(value, float):
        if abs(value * scale) <= limit:
            return nearest(value * scale)
    elif hasattr(value, "__float__"):
        return _bounded(float(value), name, scale, limit)
    else:
        raise wrong_type(name, "a number", value)
    raise ValueError(f"{name} must be within ±{limit // scale:,}, not {shown(value)}")


def to_int(value: Any, name: str) -> int:
    if not hasattr(value, "__index__"):
        raise wrong_type(name, "an int", value)
    return operator.index(value)


def to_text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, "a string", value)
    return value


def to_size(value: Any, name: str) -> tuple[i64, i64]:
    if not (hasattr(value, "__getitem__") and hasattr(value, "__len__") and len(value) >= 2):
        raise wrong_type(name, "a width and a height", value)
    return to_length(value[0], "width"), to_length(value[1], "height")


def to_pixels(value: object, name: str) -> i64:
    return _bounded(value, name, 1, MAX_COORDINATE >> 1)


def to_length(value: object, name: str) -> i64:
    length = _bounded(value, name, 1, MAX_BOX)
    if length < 1:
        raise ValueError(f"{name} must be at least 1, not {value!r}")
    return length


def to_speed(value: object, name: str) -> i64:
    return _bounded(value, name, ONE, MAX_SPEED)
