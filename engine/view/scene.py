"""A world in play, as something to draw."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from engine.game.shapes import Box
from engine.game.world import World
from engine.project.config import find_project
from engine.view.camera import Camera
from engine.view.gather import ROW, Gatherer
from engine.view.paint import blank, lay
from engine.view.scenery import Scenery
from engine.view.wardrobe import Wardrobe

_MARGIN_TILES = 4
"""How far a sprite may reach beyond its box."""


class Scene:
    def __init__(self, world: World) -> None:
        level = world.level
        project = find_project(level.path) if level._source else None
        self.world = world
        self.sprites: Path | None = project.sprites if project else None
        self.scenery = Scenery(level, world._sources)
        self.wardrobe = Wardrobe(level, self.scenery.art, self.sprites)
        self.camera = Camera(world)
        self._gatherer = Gatherer(world, self.wardrobe.dress)

    @property
    def milliseconds(self) -> int:
        return self.world.tick * 1000 // 60

    def entities(self, view: Box, lag: float = 0) -> NDArray[np.int32]:
        """Return a row for each entity in view: see `engine.view.gather.ROW`."""
        margin = _MARGIN_TILES * self.world.level.tile_height
        left, top, right, bottom = view
        rows, count = self._gatherer.gather(
            left - margin, top - margin, right + margin, bottom + margin, round(256 * lag)
        )
        return np.asarray(rows, dtype=np.int32)[: count * ROW].reshape(-1, ROW).copy()

    def picture(self, view: Box, parallax: bool = True) -> Image.Image:
        """Return what the window would show of this box, without the HUD."""
        scenery = self.scenery
        canvas = blank(view, scenery.background)
        scenery.paint(canvas, scenery.behind, view, self.milliseconds, parallax)
        for number, x, y, mirrored in self.entities(view).tolist():
            image = self.wardrobe.images[number]
            lay(canvas, ImageOps.mirror(image) if mirrored else image, x - view[0], y - view[1])
        scenery.paint(canvas, scenery.in_front, view, self.milliseconds, parallax)
        return canvas
