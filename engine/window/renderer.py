"""Shows a Scene. Scenery is painted by Pillow in chunks, which are kept as textures."""

from collections import OrderedDict
from dataclasses import dataclass, field

import arcade
import numpy as np
from arcade import gl
from PIL import Image

from engine.draw.camera import zoom_for
from engine.draw.scene import Scene
from engine.draw.scenery import CHUNK, Plane
from engine.level.shapes import Box
from engine.window.display import pixel_size
from engine.window.quads import Quads

_SPARE_CHUNKS = 96
_MOST_PHASES = 32


@dataclass
class _Chunk:
    animated: list[int]
    version: int
    phases: dict[object, tuple[gl.Texture2D, int, int] | None] = field(default_factory=dict)
    """For each set of animation frames: the part that is not blank, and where that is."""


class SceneRenderer:
    def __init__(self, window: arcade.Window, quads: Quads, scene: Scene) -> None:
        self.scene = scene
        self._window = window
        self._quads = quads
        self._chunks: OrderedDict[tuple[Plane, int, int], _Chunk] = OrderedDict()
        self._in_view = 0
        self._atlas: gl.Texture2D | None = None
        self._parts = np.zeros((0, 4), dtype=np.float32)

    @property
    def zoom(self) -> float:
        return zoom_for(self.scene.world, *pixel_size(self._window))

    @property
    def size(self) -> tuple[int, int]:
        """How many of the map's pixels fit in the window."""
        width, height = pixel_size(self._window)
        return max(int(-(-width // self.zoom)), 1), max(int(-(-height // self.zoom)), 1)

    def draw(self, view: Box, lag: float = 0, *, over: bool = False) -> None:
        """Begin a frame, or with `over` add a second view to it."""
        scenery = self.scene.scenery
        self._quads.zoom(self.zoom)
        if over:
            self._quads.fill([(0, 0, *self.size)], scenery.background)
        else:
            self._window.clear(color=scenery.background)
            while len(self._chunks) > 2 * self._in_view + _SPARE_CHUNKS:
                self._chunks.popitem(last=False)
            self._in_view = 0
        for plane in scenery.behind:
            self.draw_plane(plane, view)
        self.draw_entities(view, lag)
        for plane in scenery.in_front:
            self.draw_plane(plane, view)
        self._hide_surroundings(view)

    def _hide_surroundings(self, view: Box) -> None:
        """Cover what is beyond the sides and bottom of a map that is smaller than the window."""
        level = self.scene.world.level
        width, height = view[2] - view[0], view[3] - view[1]
        left, bottom = level.left - view[0], level.top + level.height - view[1]
        bars = [
            (0, 0, left, height),
            (left + level.width, 0, width - left - level.width, height),
            (0, bottom, width, height - bottom),
        ]
        self._quads.fill([bar for bar in bars if bar[2] > 0 and bar[3] > 0], (12, 10, 20, 255))

    def draw_plane(self, plane: Plane, view: Box) -> None:
        shift_x, shift_y = self.scene.scenery.shift(plane, view)
        left, top = view[0] - shift_x, view[1] - shift_y
        for row in range(top // CHUNK, (view[3] - shift_y - 1) // CHUNK + 1):
            for column in range(left // CHUNK, (view[2] - shift_x - 1) // CHUNK + 1):
                if piece := self._piece(plane, column, row):
                    texture, x, y = piece
                    self._quads.image(texture, x - left, y - top, blend=plane.blend)

    def _piece(self, plane: Plane, column: int, row: int) -> tuple[gl.Texture2D, int, int] | None:
        box = (column * CHUNK, row * CHUNK, (column + 1) * CHUNK, (row + 1) * CHUNK)
        key = (plane, column, row)
        version = plane.versions.get(box, 0)
        if key not in self._chunks or self._chunks[key].version != version:
            self._chunks[key] = _Chunk(plane.animated(box), version)
        self._chunks.move_to_end(key)
        self._in_view += 1
        chunk, now, art = self._chunks[key], self.scene.milliseconds, self.scene.scenery.art
        phase = tuple(art.frame(gid, now) for gid in chunk.animated) if art else ()
        if phase not in chunk.phases:
            if len(chunk.phases) >= _MOST_PHASES:
                chunk.phases.clear()
            image = plane.paint(box, now)
            used = image.getbbox()
            chunk.phases[phase] = used and (
                self._quads.texture(image.crop(used)),
                box[0] + used[0],
                box[1] + used[1],
            )
        return chunk.phases[phase]

    def draw_entities(self, view: Box, lag: float) -> None:
        rows = self.scene.entities(view, lag)
        if not len(rows):
            return
        images = self.scene.sprite_library.images
        if self._atlas is None or len(self._parts) != 2 * len(images):
            self._atlas = self._pack(images)
        quads = self._parts.take(2 * rows[:, 0] + rows[:, 3], axis=0)
        quads[:, 0] = rows[:, 1] - view[0]
        quads[:, 1] = rows[:, 2] - view[1]
        self._quads.draw(self._atlas, quads)

    def _pack(self, images: list[Image.Image]) -> gl.Texture2D:
        """Put the frames on one sheet, in rows, and note each one's quad facing either way."""
        width = max(2048, *(image.width + 2 for image in images))
        places = [(0, 0)] * len(images)
        x = y = bottom = 1
        for number in sorted(range(len(images)), key=lambda at: images[at].height):
            if x + images[number].width >= width:
                x, y = 1, bottom
            places[number] = (x, y)
            x, bottom = x + images[number].width + 2, y + images[number].height + 2
        sheet = Image.new("RGBA", (width, min(bottom, self._quads.largest_texture)))
        parts = []
        for image, (x, y) in zip(images, places, strict=True):
            sheet.paste(image, (x, y))
            parts.append((0, 0, *image.size, x, y, *image.size))
            parts.append((0, 0, *image.size, x + image.width, y, -image.width, image.height))
        self._parts = np.array(parts, dtype=np.float32)
        return self._quads.texture(sheet)
