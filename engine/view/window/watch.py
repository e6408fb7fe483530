"""Shows a replay, with pause, single steps both ways, speed and seeking."""

from functools import partial

import arcade
from pyglet.window import key

from engine.physics.units import TICKS_PER_SECOND
from engine.replay.script import runs_of
from engine.replay.timeline import Timeline
from engine.view.saves import Saves
from engine.view.scene import Scene
from engine.view.window.base import SceneView
from engine.view.window.pen import GOLD, GREY, INK

_SPEEDS = (0.125, 0.25, 0.5, 1, 2, 4, 8)
_SEEK = 2 * TICKS_PER_SECOND
_BAR = 26
_HELP = "Space pause    , . step    Left Right seek    Up Down speed    F3 physics    M mute"


class WatchView(SceneView):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__(Scene(timeline.world))
        self._timeline = timeline
        self._paused = False
        self._speed = _SPEEDS.index(1)
        self._muted = Saves().flag("muted")

    def _seek(self, tick: int) -> None:
        # The last tick is run by itself, so that the overlay shows that tick's cells alone.
        tick = min(tick, len(self._timeline.inputs))
        self._timeline.seek(tick - 1)
        self._tick(partial(self._timeline.seek, tick))

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        tick = self.world.tick
        seeks = {
            key.LEFT: tick - _SEEK,
            key.RIGHT: tick + _SEEK,
            key.HOME: 0,
            key.END: len(self._timeline.inputs),
        }
        if symbol in seeks:
            self._seek(seeks[symbol])
        elif symbol in (key.COMMA, key.PERIOD):
            self._paused = True
            self._seek(tick + (1 if symbol == key.PERIOD else -1))
        elif symbol in (key.UP, key.DOWN):
            self._speed = min(
                max(self._speed + (1 if symbol == key.UP else -1), 0), len(_SPEEDS) - 1
            )
        elif symbol == key.SPACE:
            self._paused = not self._paused
        elif symbol == key.F3:
            self._debugging = not self._debugging
            self._seek(tick)
        elif symbol == key.M:
            self._muted = not self._muted
        elif symbol == key.ESCAPE:
            arcade.exit()

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if y < _BAR * self._pen.unit:
            self._seek(round(len(self._timeline.inputs) * x / self.window.width))

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self.on_mouse_press(x, y, buttons, modifiers)

    def _is_running(self) -> bool:
        return not self._paused and self.world.tick < len(self._timeline.inputs)

    def on_update(self, delta_time: float) -> None:
        for _ in range(self._clock.ticks_in(delta_time, _SPEEDS[self._speed])):
            if self._is_running():
                self._tick(self._timeline.advance)

    def on_draw(self) -> None:
        self._draw_scene(self._clock.lag if self._is_running() else 0)
        pen, world, total = self._pen, self.world, len(self._timeline.inputs)
        top = pen.height - _BAR
        pen.fill((0, top, pen.width + 1, _BAR + 1), (*INK[:3], 220))
        pen.fill((0, top, pen.width * world.tick / max(total, 1), 2), GOLD)
        state = "paused" if self._paused else f"x{_SPEEDS[self._speed]}"
        held = runs_of([world.buttons])[0].removeprefix("1")
        pen.text(f"tick {world.tick} of {total}    {state}   {held}", 6, top + 3)
        pen.text(_HELP, 6, top + 14, GREY)
