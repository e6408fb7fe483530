"""Checks numbers where they enter the simulation, alike in the compiled and the plain build."""

from typing import SupportsFloat

from mypy_extensions import i64

from engine.physics.units import MAX_BOX, MAX_COORDINATE, MAX_SPEED, ONE, nearest

Number = SupportsFloat
"""An argument typed `float` would be converted on the way in, by the compiled build alone."""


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
        raise TypeError(f"{name} must be a number, not {value!r}")
    raise ValueError(f"{name} must be within ±{limit // scale:,}, not {value!r}")


def to_pixels(value: object, name: str) -> i64:
    return _bounded(value, name, 1, MAX_COORDINATE >> 1)


def to_length(value: object, name: str) -> i64:
    length = _bounded(value, name, 1, MAX_BOX)
    if length < 1:
        raise ValueError(f"{name} must be at least 1, not {value!r}")
    return length


def to_speed(value: object, name: str) -> i64:
    return _bounded(value, name, ONE, MAX_SPEED)
