"""The images of a map's tiles, pictures and text."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from engine.tiled.document import Document, Layer, Picture, Text, Tile
from engine.tiled.geometry import cell_matrix
from engine.tiled.pictures import PictureError, opened
from engine.view.fonts import font_for
from engine.view.paint import extent_of, placeholder, tinted, transformed

_LARGEST = 4096
"""The longest side that is made for a tile, a placeholder or a text box."""


def read_image(picture: Picture) -> Image.Image:
    """Return a picture in RGBA, or a placeholder."""
    try:
        with opened(picture.source) as file:
            image = file.convert("RGBA")
    except PictureError:
        return placeholder(min(picture.width or 32, _LARGEST), min(picture.height or 32, _LARGEST))
    if picture.transparent is None:
        return image
    pixels = np.array(image)
    pixels[(pixels[..., :3] == picture.transparent[:3]).all(axis=-1)] = 0
    return Image.fromarray(pixels)


class Art:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._pictures: dict[Picture, Image.Image] = {}
        self._tiles: dict[Tile, Image.Image] = {}
        self._stamps: dict[tuple[Layer, int, Tile], tuple[Image.Image, int, int]] = {}

    def picture(self, picture: Picture) -> Image.Image:
        if picture not in self._pictures:
            self._pictures[picture] = read_image(picture)
        return self._pictures[picture]

    def tile(self, tile: Tile) -> Image.Image:
        if tile not in self._tiles:
            x, y, width, height = tile.rect
            picture = tile.picture
            if picture is None or picture.fault:
                image = placeholder(min(width, _LARGEST), min(height, _LARGEST))
            else:
                image = self.picture(picture)
                width, height = min(width, image.width), min(height, image.height)
                image = image.crop((x, y, x + width, y + height))
            self._tiles[tile] = image
        return self._tiles[tile]

    def frame(self, gid: int, milliseconds: int) -> Tile:
        """Return the tile that a gid shows at this moment."""
        tile = self._document.tile(gid)
        left = milliseconds % (sum(duration for _, duration in tile.frames) or 1)
        for shown, duration in tile.frames:
            left -= duration
            if left < 0 or not duration:
                return self._document.tile(shown)
        return tile

    def stamp(self, layer: Layer, gid: int, tile: Tile) -> tuple[Image.Image, int, int]:
        """Return a tile as a layer draws it, and its offset from its cell."""
        key = (layer, gid, tile)
        if key not in self._stamps:
            image = tinted(self.tile(tile), layer.tint, layer.opacity)
            matrix = cell_matrix(self._document, gid, tile)
            box = extent_of(image.size, matrix)
            self._stamps[key] = (transformed(image, matrix, box), box[0], box[1])
        return self._stamps[key]


def text_image(text: Text, width: float, height: float) -> Image.Image:
    size = (min(max(round(width), 1), _LARGEST), min(max(round(height), 1), _LARGEST))
    image = Image.new("RGBA", size, (*text.colour[:3], 0))
    points = min(max(text.size, 1), _LARGEST)
    font: ImageFont.FreeTypeFont | ImageFont.ImageFont
    try:
        font = ImageFont.truetype(font_for(text.text, text.bold, text.italic)[1], points)
    except OSError:
        font = ImageFont.load_default(points)
    lines = []
    for paragraph in text.text[:10_000].splitlines():
        lines.append("")
        for word in paragraph.split(" "):
            if text.wrap and lines[-1] and font.getlength(lines[-1] + word) > size[0]:
                lines.append("")
            lines[-1] += f"{word} "
    spacing = 1.15 * points
    top = {"center": 0.5, "bottom": 1}.get(text.align[1], 0) * (size[1] - spacing * len(lines))
    draw = ImageDraw.Draw(image)
    for number, line in enumerate(lines):
        spare = size[0] - font.getlength(line.rstrip())
        left = {"center": 0.5, "right": 1}.get(text.align[0], 0) * spare
        if -spacing < top + number * spacing < size[1]:
            draw.text(
                (left, top + number * spacing), line[: 2 * size[0]], fill=text.colour, font=font
            )
    return image
