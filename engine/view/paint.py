"""Pillow operations that work as Tiled's drawing does."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from engine.game.shapes import Box, rectangle
from engine.tiled.attributes import Colour
from engine.tiled.document import WHITE
from engine.tiled.geometry import Matrix

Channels = NDArray[np.floating]

_PLACEHOLDER = ((255, 0, 220, 255), (40, 0, 36, 255))


def blank(box: Box, colour: Colour = (0, 0, 0, 0)) -> Image.Image:
    return Image.new("RGBA", (box[2] - box[0], box[3] - box[1]), colour)


def placeholder(width: int, height: int) -> Image.Image:
    """Return a chequer, to stand for an image that is missing."""
    rows, columns = np.indices((4, 4))
    squares = Image.fromarray(np.array(_PLACEHOLDER, dtype=np.uint8)[(rows + columns) % 2])
    return squares.resize((max(width, 1), max(height, 1)), Image.Resampling.NEAREST)


def tinted(image: Image.Image, tint: Colour, opacity: float = 1) -> Image.Image:
    colour = (*tint[:3], round(tint[3] * opacity))
    if colour == WHITE:
        return image
    return ImageChops.multiply(image, Image.new("RGBA", image.size, colour))


def extent_of(size: tuple[float, float], matrix: Matrix) -> Box:
    """Return the pixels that an image of this size may touch once it is transformed."""
    left, top, right, bottom = rectangle(0, 0, *size).mapped(_snapped(matrix)).extent()
    return (
        math.floor(left + 1e-6),
        math.floor(top + 1e-6),
        math.ceil(right - 1e-6),
        math.ceil(bottom - 1e-6),
    )


def _snapped(matrix: Matrix) -> Matrix:
    """An image at its own size goes on whole pixels, with halves rounded up."""
    if {abs(matrix.a), abs(matrix.b), abs(matrix.c), abs(matrix.d)} != {0, 1}:
        return matrix
    return Matrix(
        matrix.a,
        matrix.b,
        matrix.c,
        matrix.d,
        math.floor(matrix.dx + 0.5),
        math.floor(matrix.dy + 0.5),
    )


def transformed(image: Image.Image, matrix: Matrix, box: Box) -> Image.Image:
    """Return the part of the transformed image that is in the box."""
    back = _snapped(matrix).moved(-box[0], -box[1]).inverse()
    if back is None:
        return blank(box)
    data = (back.a, back.b, back.dx, back.c, back.d, back.dy)
    size = (box[2] - box[0], box[3] - box[1])
    return image.transform(size, Image.Transform.AFFINE, data, Image.Resampling.NEAREST)


def shared(one: Box, other: Box) -> Box | None:
    left, top = max(one[0], other[0]), max(one[1], other[1])
    right, bottom = min(one[2], other[2]), min(one[3], other[3])
    return (left, top, right, bottom) if left < right and top < bottom else None


def lay(canvas: Image.Image, image: Image.Image, x: int, y: int) -> None:
    """Draw an image over a canvas, cutting off what does not fit."""
    if box := shared((0, 0, *canvas.size), (x, y, x + image.width, y + image.height)):
        canvas.alpha_composite(image, box[:2], (box[0] - x, box[1] - y, box[2] - x, box[3] - y))


def _hard_light(under: Channels, over: Channels) -> Channels:
    return np.where(over <= 0.5, 2 * under * over, 1 - 2 * (1 - under) * (1 - over))


def _soft_light(under: Channels, over: Channels) -> Channels:
    lift = np.where(under <= 0.25, ((16 * under - 12) * under + 4) * under, np.sqrt(under))
    darker = under - (1 - 2 * over) * under * (1 - under)
    return np.where(over <= 0.5, darker, under + (2 * over - 1) * (lift - under))


_BLENDS: dict[str, Callable[[Channels, Channels], Channels]] = {
    "add": lambda under, over: np.minimum(under + over, 1),
    "multiply": lambda under, over: under * over,
    "screen": lambda under, over: under + over - under * over,
    "overlay": lambda under, over: _hard_light(over, under),
    "darken": np.minimum,
    "lighten": np.maximum,
    "color-dodge": lambda under, over: np.minimum(under / np.maximum(1 - over, 1e-6), 1),
    "color-burn": lambda under, over: 1 - np.minimum((1 - under) / np.maximum(over, 1e-6), 1),
    "hard-light": _hard_light,
    "soft-light": _soft_light,
    "difference": lambda under, over: np.abs(under - over),
    "exclusion": lambda under, over: under + over - 2 * under * over,
}


def blend(canvas: Image.Image, image: Image.Image, mode: str) -> None:
    """Draw an image over a canvas of its size, in one of Tiled's blend modes."""
    if mode in _BLENDS:
        under, over = (np.asarray(each, dtype=np.float32) / 255 for each in (canvas, image))
        mixed = _BLENDS[mode](under[..., :3], over[..., :3])
        over[..., :3] += under[..., 3:] * (mixed - over[..., :3])
        image = Image.fromarray(np.rint(over * 255).astype(np.uint8))
    canvas.alpha_composite(image)
