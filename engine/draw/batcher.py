"""Lists the entities on screen, with the frame that each shows, at compiled speed."""

from collections.abc import Callable
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from engine.physics.body import NOT_SOLID, Body
from engine.physics.space import Space
from engine.physics.units import magnitude
from engine.sim.controller import Controller
from engine.sim.controller_state import CLIMBING, DASHING, HANGING, STUNNED, SWIMMING
from engine.sim.entity import Entity, owner
from engine.sim.inside import (
    Inside,
    controller_of,
    kind_of,
    map_object_of,
    state_of,
)
from engine.sim.world import World

POSES: Final = (
    "idle",
    "run",
    "jump",
    "fall",
    "crouch",
    "crawl",
    "climb",
    "hurt",
    "dash",
    "on",
    "swim",
    "hang",
)
_IDLE: Final = 0
_RUN: Final = 1
_JUMP: Final = 2
_FALL: Final = 3
_CROUCH: Final = 4
_CRAWL: Final = 5
_CLIMB: Final = 6
_HURT: Final = 7
_DASH: Final = 8
_ON: Final = 9
_SWIM: Final = 10
_HANG: Final = 11

ROW: Final = 4
"""A row is a frame's number, its left and top in the map, and 1 if it is mirrored."""


class Frame:
    """One picture of an animation, placed from the bottom left of the entity's box."""

    def __init__(self, number: i64, left: i64, top: i64, width: i64, ticks: i64) -> None:
        self.number = number
        self.left = left
        self.top = top
        self.width = width
        self.ticks = ticks


class Animations:
    """The frames of each pose, for a box of one size."""

    def __init__(self, poses: list[list[Frame]], turns: bool) -> None:
        self.poses = poses
        self.width: i64 = 0
        self.height: i64 = 0
        self.lengths = [sum([frame.ticks for frame in frames]) for frames in poses]
        self.turns = turns
        """It is drawn facing right, and mirrored to face left."""
        self.has_on = poses[_ON] is not poses[_IDLE]

    def frame(self, pose: i64, clock: i64) -> Frame:
        frames = self.poses[pose]
        if len(frames) > 1:
            length: i64 = self.lengths[pose]
            clock %= length
            for frame in frames:
                clock -= frame.ticks
                if clock < 0:
                    return frame
        return frames[0]


class SpriteBatcher:
    def __init__(self, world: World, look_up: Callable[[Entity], Animations]) -> None:
        self._world = world
        self._look_up = look_up
        self._inside = Inside(world)
        self._by_kind: list[Animations | None] = [None for _ in self._inside.kinds]
        self._by_order: dict[int, Animations] = {}
        """For the players and the map's own entities, whose looks and sizes may each differ."""
        self._rows = vec[i32]()

    def gather(
        self, left: i64, top: i64, right: i64, bottom: i64, lag: i64
    ) -> tuple[vec[i32], i64]:
        """Return rows for what is in the box, back to front, and how many of them are filled.

        `lag` draws each entity that many 256ths of the last tick behind where it is.
        """
        pantry = self._inside.pantry
        pantry.refresh()
        sleepers: list[Body] = []
        pantry.shelf.index.find(-1, left, top, right - left, bottom - top, sleepers)
        count: i64 = 0
        for body in sleepers:
            if body.asleep:
                count = self._add(count, body, 0)
        # Scenery first, then what moves, and the player over all.
        for body in pantry.roster.awake:
            if body.alive and not body.steered and body.overlaps(left, top, right, bottom):
                count = self._add(count, body, lag)
        for controller in self._inside.controllers:
            if controller.body.alive and controller.body.overlaps(left, top, right, bottom):
                count = self._add(count, controller.body, lag)
        return (self._rows, count)

    def _animations_of(self, entity: Entity, body: Body, height: i64) -> Animations:
        is_placed = map_object_of(entity) is not None or body.kept
        known = (
            self._by_order.get(body.order) if is_placed else self._by_kind[kind_of(entity).number]
        )
        if known is not None and known.width == body.width and known.height == height:
            return known
        found = self._look_up(entity)
        if is_placed:
            self._by_order[body.order] = found
        else:
            self._by_kind[kind_of(entity).number] = found
        return found

    def _add(self, count: i64, body: Body, lag: i64) -> i64:
        world = self._world
        entity = owner(body)
        controller = controller_of(entity)
        if body.structural and body.solidity == NOT_SOLID:
            return count
        if controller is not None and controller.mode != STUNNED and controller.invulnerable & 4:
            return count
        height = body.height if controller is None else controller.stand_height
        animations = self._animations_of(entity, body, height)
        pose = _pose_of(body) if controller is None else _pose_of_player(body, controller)
        if animations.has_on and _is_on(world, entity):
            pose = _ON
        clock = magnitude(body.y) * 32 // body.height if pose == _CLIMB else self._inside.tick
        frame = animations.frame(pose, clock)
        x, y = drawn_at(body, lag)
        y += body.height + (
            _sinkage(self._inside.space, body) if body.on_ground and not body.pushable else 0
        )
        heading = body.facing if body.steered or body.vx == 0 else body.vx
        mirrored = animations.turns and heading < 0
        at = count * ROW
        while len(self._rows) < at + ROW:
            self._rows = append(self._rows, 0)
        rows = self._rows
        rows[at] = i32(frame.number)
        rows[at + 1] = i32(x + (body.width - frame.left - frame.width if mirrored else frame.left))
        rows[at + 2] = i32(y + frame.top)
        rows[at + 3] = 1 if mirrored else 0
        return count + 1


def drawn_at(body: Body, lag: i64) -> tuple[i64, i64]:
    return (
        body.x + (((body.from_x - body.x) * lag + 128) >> 8),
        body.y + (((body.from_y - body.y) * lag + 128) >> 8),
    )


def _pose_of(body: Body) -> i64:
    if body.weighted and not body.on_ground:
        return _JUMP if body.vy < 0 else _FALL
    return _RUN if body.vx else _IDLE


def _pose_of_player(body: Body, controller: Controller) -> i64:
    if controller.is_crouched():
        return _CRAWL if body.vx else _CROUCH
    if controller.mode == CLIMBING:
        return _CLIMB
    if controller.mode == STUNNED:
        return _HURT
    if controller.mode == HANGING:
        return _HANG
    if controller.mode == SWIMMING and not body.on_ground:
        return _SWIM
    return _DASH if controller.mode == DASHING else _pose_of(body)


def _is_on(world: World, entity: Entity) -> bool:
    values = state_of(entity)
    if values.get("on") or world.state.get("checkpoint") is entity:
        return True
    return bool(values.get("_timer"))


def _sinkage(space: Space, body: Body) -> i64:
    """A box rests on a slope by its corner, so return how far below it the middle's ground is."""
    feet = body.y + body.height
    if body.floored and feet == body.clear_bottom:
        return 0
    middle = body.x + (body.width >> 1)
    limit = (body.width >> 1) + 2
    drop = space.room_below(body, middle - 1, middle + 1, limit)
    return drop if drop < limit else 0
