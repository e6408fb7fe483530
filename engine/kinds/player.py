"""The player: steering, talking and shooting, taking harm, dying and coming back."""

from typing import Final

from mypy_extensions import i64

from engine.game.entity import Entity, owner
from engine.game.harm import drain
from engine.game.rules import Rules
from engine.game.tuning import ticks_in
from engine.game.vocabulary import CROUCHED_TILES, PLAYER_TILES
from engine.game.world import DirectHook, World
from engine.kinds.common import announce
from engine.kinds.items import keep_switched
from engine.kinds.shots import fire
from engine.physics.body import Body
from engine.physics.controller import JUMPED, KEY_ACTION, STUNNED, Controller
from engine.physics.placing import put_near, put_within_reach
from engine.physics.space import Space
from engine.physics.units import ONE, PIXEL, nearest

RESPAWN_TICKS: Final = 30
_PATIENCE: Final = 120
"""Ticks to wait for room at a checkpoint before trying the start, and again before giving up."""
_RESET_GROUPS: Final = ("enemy", "crate", "moving_platform", "crumbling_platform")

_SHOT_SPEED: Final = 20
"""In tiles a second."""
_ONE_POINT: Final = PIXEL
"""A dose of one point of health: 256ths a second, over a second of ticks."""


def register(rules: Rules) -> None:
    rules.state.update(lives=0, checkpoint=None, _respawn_tick=0)
    rules.kind(
        "player", tiles=PLAYER_TILES, hits=("enemy", "item"), state={"health": 3}, fragile=True
    )
    rules.on_spawn("player")(take_control)
    rules.each_tick("player")(_Steer())
    rules.on_blocked("player")(land)
    rules.on_hurt("player")(flinch)
    rules.on_death("player")(die)
    rules.each_tick()(_ComeBack())


class _Steer(DirectHook):
    def run(self, world: World, entity: Entity | None) -> None:
        assert entity is not None
        steer(world, entity)


class _ComeBack(DirectHook):
    def run(self, world: World, entity: Entity | None) -> None:
        player = world._player
        if player is not None and not player._body.alive:
            come_back(world, player)


def take_control(world: World, player: Entity) -> None:
    body = player._body
    body.steered = True
    body.gravity = 0
    body.crouch_height = max(nearest(float(body.height) * CROUCHED_TILES / PLAYER_TILES[1]), 1)
    player._controller = Controller(world._space, body, world._feel)
    world._steered = [each for each in [*world._steered, player] if each._is_kept()]
    given = {} if player._source is None else player._source.properties
    if "health" not in given:
        player._first = {**player._first, "health": nearest(world.level._settings["health"])}
    player._fixed = (body.x, body.y)


def steer(world: World, player: Entity) -> None:
    controller = player._controller
    assert controller is not None
    deed = controller.steer(world._held, world._pressed)
    if deed:
        announce(world, "jump" if deed == JUMPED else "dash", player)
    if world._pressed & KEY_ACTION and controller.mode != STUNNED:
        _act(world, player)
    zone = player._body.zone
    if zone is None or zone.heal == 0:
        controller.dose = 0
    else:
        _soak(world, player, controller, zone.heal)


def _act(world: World, player: Entity) -> None:
    """Talk to whoever is within half a tile, or else shoot."""
    body = player._body
    reach = world._space.grid.cell_width // 2
    near = world._finder.overlapping(
        -1, body.x - reach, body.y, body.width + 2 * reach, body.height
    )
    for other in near:
        npc = owner(other)
        if npc.kind == "npc" and "text" in npc._values():
            announce(world, "dialogue", npc, {"text": npc._values()["text"], "name": npc.name})
            return
    # From the hip, so that it hits what is a tile tall, standing or crouched.
    level_with = body.y + body.height - 3 * body.crouch_height // 4
    fire(world, "shot", player, level_with, _SHOT_SPEED * ONE * world._space.grid.cell_width)


def _soak(world: World, player: Entity, controller: Controller, heal: i64) -> None:
    controller.dose += heal
    points = abs(controller.dose) // _ONE_POINT
    if points == 0:
        return
    if controller.dose < 0:
        controller.dose += points * _ONE_POINT
        announce(world, "hurt", player, {"amount": points})
        drain(world, player, points)
        return
    controller.dose -= points * _ONE_POINT
    full = player._first["health"]
    if player._values()["health"] < full:
        player.state["health"] = min(player.state["health"] + points, full)
        announce(world, "heal", player)


def land(world: World, player: Entity, side: str) -> None:
    if side == "bottom" and 2 * player._body.vy > world._feel.jump:
        announce(world, "land", player)


def flinch(world: World, player: Entity, amount: object) -> bool:
    controller = player._controller
    assert controller is not None
    if controller.invulnerable or controller.shield:
        return False
    controller.knock_back()
    announce(world, "hurt", player, {"amount": amount})
    return True


def die(world: World, player: Entity, cause: str) -> None:
    announce(world, "died", player, {"cause": cause})
    if player is not world._player:
        return
    state = world.state
    if state["lives"] > 0:
        state["lives"] = max(state["lives"] - 1, 0)
        if state["lives"] == 0:
            world._emit("game_over", {})
            return
    state["_respawn_tick"] = world._tick + RESPAWN_TICKS


def come_back(world: World, player: Entity) -> None:
    due: i64 = int(world.state["_respawn_tick"])
    controller = player._controller
    if not due or world._tick < due or controller is None:
        return
    body = player._body
    start = player._fixed
    assert isinstance(start, tuple)
    checkpoint = world.state["checkpoint"]
    settings = world.level._settings
    if world._tick == due and settings["reset_on_death"]:
        _reset_level(world)
    controller.reset()
    if isinstance(checkpoint, Entity) and world._tick < due + _PATIENCE:
        placed = put_at_checkpoint(world._space, body, checkpoint._body)
    else:
        x, y = start
        placed = put_near(world._space, body, x, y) or put_within_reach(world._space, body, x, y)
    if not placed and world._tick >= due + 2 * _PATIENCE:
        world.state["_respawn_tick"] = 0
        world._emit("game_over", {})
    if placed:
        controller.shield = ticks_in(settings["respawn_shield"])
        world._pantry.add(body)
        world._space.moved(body)
        world.state["_respawn_tick"] = 0
        player.state["health"] = player._first["health"]
        announce(world, "respawned", player)


def _reset_level(world: World) -> None:
    """Put enemies, crates and platforms back, and leave done what the switches have done."""
    groups = world._book.known_mask(_RESET_GROUPS)
    for shot in world.entities():
        if shot._body.group & world._book.known_mask(["shot"]):
            world.remove(shot)
    world._reset(groups)
    for switch in world.entities():
        if switch.kind == "switch" and switch._values().get("on"):
            keep_switched(world, switch)


def put_at_checkpoint(space: Space, body: Body, flag: Body) -> bool:
    """Put the player at a checkpoint's foot: crouched in a tunnel, and higher if that is buried."""
    # An odd pixel goes towards the map's middle, so that mirrored maps agree.
    x = (2 * flag.x + flag.width - body.width + (flag.facing + 1) // 2) >> 1
    foot = flag.y + flag.height
    tall = body.height
    if space.grid.blocks(x, foot - tall, x + body.width, foot):
        for feet in range(min(foot, space.grid.bottom), flag.y, -1):
            if space.fits(body, x, feet - body.crouch_height, body.crouch_height):
                if not space.fits(body, x, feet - tall, tall):
                    body.set_height(body.crouch_height)
                return put_near(space, body, x, feet - body.height)
    return put_near(space, body, x, foot - tall)
