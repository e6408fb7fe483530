"""The cost of a frame, in a real OpenGL context."""

import tempfile
import time

from engine import game_view
from engine.window.display import open_window
from tests.benchmarks import on_tilestep, scenes
from tests.benchmarks.harness import duration, in_fresh_process, medians, repeated, show
from tests.benchmarks.loading import arcade_seconds, write_map


def _frame(window, view):
    view.on_draw()
    window.ctx.finish()


def _map_size(window, folder):
    large = write_map(folder, 1000, 1000)
    views = {"screen": game_view(write_map(folder, 27, 15))}
    _frame(window, views["screen"])
    start = time.process_time()
    views["large"] = game_view(large)
    _frame(window, views["large"])
    opening = time.process_time() - start
    costs = medians(
        {name: repeated(lambda v=view: _frame(window, v)) for name, view in views.items()}
    )
    label = f"a frame of 1000 x 1000 ({duration(costs['large'])}), beside one screen"
    show(label, costs["large"] / costs["screen"], "x", at_most=1.5)
    theirs = in_fresh_process(arcade_seconds, str(large))
    label = f"file to first frame ({duration(opening)}): arcade ({duration(theirs)})"
    show(label, theirs / opening, "x", at_least=20)


def _crowd(window):
    """Time all that comes before the draw call, with every box in view."""
    import arcade

    from engine.draw.scene import Scene
    from engine.window.quads import Quads
    from engine.window.renderer import SceneRenderer

    drifters = scenes.drifters(10_000, 3200)
    world = on_tilestep.box_world(drifters, (3200, 3200), lambda world, hit: None)
    world.step()
    quads = Quads(window)
    quads._geometry.render = lambda *arguments, **keywords: None
    renderer, view = SceneRenderer(window, quads, Scene(world)), (0, 0, 3232, 3232)
    assert len(renderer.scene.entities(view)) == len(drifters)

    sprites = arcade.SpriteList()
    sprites.extend(arcade.SpriteSolidColor(12, 12) for _ in drifters)
    places = [[(x + shift, y) for x, y, *_ in drifters] for shift in (0, 1)]

    def set_positions():
        places.reverse()
        for sprite, place in zip(sprites, places[0], strict=True):
            sprite.position = place

    costs = medians(
        {
            "ours": repeated(lambda: renderer.draw_entities(view, 0.5)),
            "arcade": repeated(set_positions),
        }
    )
    label = (
        f"placing 10,000 sprites ({duration(costs['ours'])}): arcade ({duration(costs['arcade'])})"
    )
    show(label, costs["arcade"] / costs["ours"], "x", at_least=5)


def run():
    window = open_window("Benchmark")
    with tempfile.TemporaryDirectory() as folder:
        _map_size(window, folder)
    _crowd(window)
    window.close()
