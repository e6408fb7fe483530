"""A world in play, as something to draw."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from engine.draw.batcher import ROW, SpriteBatcher
from engine.draw.camera import Camera, Pane
from engine.draw.paint import blank, lay
from engine.draw.scenery import Scenery
from engine.draw.sprites import SpriteLibrary
from engine.level.shapes import Box
from engine.project.loading import sprites_folder
from engine.sim.inside import (
    Inside,
)
from engine.sim.world import World

_MARGIN_TILES = 4
"""How far a sprite may reach beyond its box."""


class Scene:
    def __init__(self, world: World) -> None:
        level = world.level
        self.world = world
        self.sprites: Path | None = sprites_folder(level)
        self._inside = inside = Inside(world)
        self._scenery = Scenery(level, inside.map_objects, inside.grid)
        self.sprite_library = SpriteLibrary(world, self._scenery.art, self.sprites)
        self.camera = Camera(world)
        self._batcher = SpriteBatcher(world, self.sprite_library.animations_of)

    @property
    def scenery(self) -> Scenery:
        """With the tiles as they are now."""
        self._scenery.follow(self._inside.terrain)
        return self._scenery

    @property
    def milliseconds(self) -> int:
        return self.world.tick * 1000 // 60

    def entities(self, view: Box, lag: float = 0) -> NDArray[np.int32]:
        """Return a row for each entity in view: see `engine.draw.batcher.ROW`."""
        margin = _MARGIN_TILES * self.world.level.tile_height
        left, top, right, bottom = view
        rows, count = self._batcher.gather(
            left - margin, top - margin, right + margin, bottom + margin, round(256 * lag)
        )
        return np.asarray(rows, dtype=np.int32)[: count * ROW].reshape(-1, ROW).copy()

    def picture(self, view: Box, parallax: bool = True) -> Image.Image:
        """Return what the window would show of this box, without the HUD."""
        scenery = self.scenery
        canvas = blank(view, scenery.background)
        scenery.paint(canvas, scenery.behind, view, self.milliseconds, parallax)
        for number, x, y, mirrored in self.entities(view).tolist():
            image = self.sprite_library.images[number]
            lay(canvas, ImageOps.mirror(image) if mirrored else image, x - view[0], y - view[1])
        scenery.paint(canvas, scenery.in_front, view, self.milliseconds, parallax)
        return canvas

    def picture_of_panes(self, width: int, height: int) -> Image.Image:
        """Return what the camera shows, split if the players are far apart."""
        first, *others = self.camera.panes(width, height)
        canvas = self.picture(first.view)
        for pane in others:
            canvas.paste(self.picture(pane.view).crop(pane.part), pane.part[:2])
            canvas.paste(Pane.DIVIDER, pane.divider)
        return canvas
