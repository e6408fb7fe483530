"""Encodes a GIF a frame at a time. Pillow's own `save` holds every frame until the last."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

_UNCHANGED = 255
"""The transparent index, through which the frame before shows."""
_KEEP_FRAME = 1
_RGB = 0xFFFFFF


class GifWriter:
    """Takes opaque RGBA frames of one size, and enlarges each by a whole number."""

    def __init__(self, milliseconds: int, scale: int) -> None:
        self._milliseconds = milliseconds
        self._scale = scale
        self._stream = io.BytesIO()
        self._shown: NDArray[np.uint32] | None = None
        self._index_of = np.zeros(_RGB + 1, dtype=np.uint8)

    def add(self, image: Image.Image) -> None:
        colours = np.asarray(image).view("<u4")[..., 0] & _RGB
        if self._shown is None:
            screen = Image.new("P", (image.width * self._scale, image.height * self._scale))
            self._stream.writelines(GifImagePlugin.getheader(screen, info={"loop": 0})[0])
            changed = np.ones(colours.shape, dtype=np.bool_)
        else:
            changed = colours != self._shown
        self._shown = colours
        left, top, right, bottom = box = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
        indices, palette = self._indexed(image.crop(box), colours[top:bottom, left:right])
        frame = Image.fromarray(np.where(changed[top:bottom, left:right], indices, _UNCHANGED))
        size = (frame.width * self._scale, frame.height * self._scale)
        frame = frame.resize(size, Image.Resampling.NEAREST)
        frame.putpalette(palette.ljust(3 * 256, b"\0"))
        parts = GifImagePlugin.getdata(
            frame,
            (left * self._scale, top * self._scale),
            duration=self._milliseconds,
            disposal=_KEEP_FRAME,
            transparency=_UNCHANGED,
            include_color_table=True,
        )
        self._stream.writelines(parts)
        parts.clear()  # Pillow holds this list in a cycle, until the next collection.

    def finish(self) -> bytes:
        self._stream.write(b";")
        return self._stream.getvalue()

    def _indexed(
        self, image: Image.Image, colours: NDArray[np.uint32]
    ) -> tuple[NDArray[np.uint8], bytes]:
        """Return each pixel's index, and the palette. It is exact if the colours fit."""
        if (used := image.getcolors(_UNCHANGED)) is None:
            reduced = image.convert("RGB").quantize(_UNCHANGED, Image.Quantize.FASTOCTREE)
            return np.asarray(reduced), bytes(reduced.getpalette() or ())
        palette = np.array([colour for _, colour in used], dtype=np.uint8)
        self._index_of[palette.view("<u4")[:, 0] & _RGB] = np.arange(len(palette))
        return self._index_of.take(colours), palette[:, :3].tobytes()
