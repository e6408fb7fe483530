"""Opens the window, or says why it cannot."""

import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import arcade

SIZE = (1280, 720)
_FASTEST_DISPLAY = 240


class NoDisplayError(Exception):
    pass


def open_window(title: str) -> "arcade.Window":
    unix = sys.platform not in ("win32", "darwin")
    if unix and not os.environ.get("DISPLAY") and not os.environ.get("ARCADE_HEADLESS"):
        raise NoDisplayError("there is no display")
    try:
        import arcade

        # Antialiasing has nothing to smooth here, and slows software rendering two or three times.
        window = arcade.Window(*SIZE, title, resizable=True, antialiasing=False, vsync=True)
    except Exception as error:  # Each missing library and driver has an exception of its own.
        cause = next(iter(str(error).splitlines()), type(error).__name__)
        raise NoDisplayError(f"no OpenGL window can be opened ({cause})") from None
    frame = 1 / _refresh_rate(window)
    window.set_update_rate(frame)
    window.set_draw_rate(frame)
    return window


def _refresh_rate(window: "arcade.Window") -> float:
    try:
        rate = float(window.screen.get_mode().rate)
    except Exception:  # Many drivers do not say.
        return 60
    return rate if 60 < rate <= _FASTEST_DISPLAY else 60
