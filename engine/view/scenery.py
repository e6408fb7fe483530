"""The one description of a map's look, which both pictures and the window draw from."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from PIL import Image

from engine.game.level import Level, MapObject
from engine.game.shapes import Box, Point
from engine.game.vocabulary import STATIC_NAMES
from engine.tiled.attributes import Colour
from engine.tiled.document import Document, Layer, Thing
from engine.tiled.load import source_of
from engine.tiled.meaning import Source
from engine.tiled.spawns import Look
from engine.view.art import Art
from engine.view.collision import CollisionPainter
from engine.view.layers import ImagePainter, Painter, ThingPainter, TilePainter
from engine.view.paint import blank, blend

_SKY: Colour = (38, 43, 68, 255)


@dataclass(eq=False)
class Plane:
    """Neighbouring layers that scroll together, and so can be painted as one image."""

    parallax: Point = (1, 1)
    blend: str = "normal"
    painters: list[Painter] = field(default_factory=list)

    def paint(self, box: Box, milliseconds: int) -> Image.Image:
        canvas = blank(box)
        for painter in self.painters:
            painter.paint(canvas, box, milliseconds)
        return canvas

    def animated(self, box: Box) -> list[int]:
        return [gid for painter in self.painters for gid in painter.animated(box)]


class Scenery:
    """A map's planes, split into those behind the entities and those in front.

    With `spawned`, it is the map in play: those objects are left to be drawn as entities, and
    static shapes on visible layers are filled in, so that a map with no art can be played.
    """

    def __init__(self, level: Level, spawned: Iterable[MapObject] | None = None) -> None:
        source = source_of(level)
        self.behind: list[Plane] = []
        self.in_front: list[Plane] = []
        self.art: Art | None = None
        self.background = _SKY
        self._origin: Point = (0, 0)
        if source is None:
            self.behind.append(Plane(painters=[CollisionPainter(level._grid)]))
            return
        document = source.document
        self.art = Art(document)
        self.background = (*(document.background or _SKY)[:3], 255)
        self._origin = document.parallax_origin
        things = list(spawned or ())
        looks: dict[Layer, list[Look]] = {}
        for thing in things:
            if isinstance(thing.look, Look):
                looks.setdefault(thing.look.layer, []).append(thing.look)
        fills = {} if spawned is None else _fills(source)
        stage = _stage_of(source, things)
        planes = self.behind
        for layer in document.layers:
            painter = self._painter(document, self.art, layer, looks.get(layer, []), fills)
            if painter is not None:
                if not planes or (planes[-1].parallax, planes[-1].blend, layer.blend) != (
                    layer.parallax,
                    "normal",
                    "normal",
                ):
                    planes.append(Plane(layer.parallax, layer.blend))
                planes[-1].painters.append(painter)
            if layer is stage:
                planes = self.in_front

    def _painter(
        self, document: Document, art: Art, layer: Layer, looks: list[Look], fills: dict[Thing, str]
    ) -> Painter | None:
        if not layer.visible or not layer.opacity:
            return None
        if layer.cells is not None and layer.gids:
            cells = layer.cells.copy() if looks else layer.cells
            for look in looks:
                cells[look.cell] = 0
            return TilePainter(layer, cells, document, art)
        if layer.picture is not None:
            return ImagePainter(layer, art.picture(layer.picture))
        taken = {look.thing for look in looks}
        things = [each for each in layer.things if each.visible and each not in taken]
        if any(each.gid or each.text or each in fills for each in things):
            return ThingPainter(layer, things, fills, document, art)
        return None

    def shift(self, plane: Plane, view: Box) -> tuple[int, int]:
        """Return how far parallax moves a plane when this box of the map is in view."""
        middle = ((view[0] + view[2]) / 2, (view[1] + view[3]) / 2)
        x, y = (
            math.floor((1 - factor) * (centre - origin) + 0.5)
            for factor, centre, origin in zip(plane.parallax, middle, self._origin, strict=True)
        )
        return x, y

    def paint(
        self,
        canvas: Image.Image,
        planes: list[Plane],
        box: Box,
        milliseconds: int = 0,
        parallax: bool = False,
    ) -> None:
        for plane in planes:
            x, y = self.shift(plane, box) if parallax else (0, 0)
            image = plane.paint((box[0] - x, box[1] - y, box[2] - x, box[3] - y), milliseconds)
            blend(canvas, image, plane.blend)


def _fills(source: Source) -> dict[Thing, str]:
    return {
        item.thing: item.role
        for item in source.items
        if item.thing
        and not item.tile
        and item.has_area
        and item.role in STATIC_NAMES
        and not item.guessed
    }


def _stage_of(source: Source, spawned: list[MapObject]) -> Layer | None:
    """Return the layer that entities are drawn just above: the player's, or else none."""
    names = [each.layer for each in spawned if each.is_a("player")] or [
        each.layer for each in spawned
    ]
    ground = [item.layer for item in source.items if item.role in STATIC_NAMES and item.guessed]
    # In another engine's map the spawn is often just a marker, on whichever layer was handy.
    stages = [each for each in source.document.layers if each.name in names[:1] or each in ground]
    return stages[-1] if stages and any(names) else None
