"""A kind as one world runs it: sized for the level, with its masks and hooks at hand."""

from collections.abc import Callable

from mypy_extensions import i64

from engine.physics.body import NOT_SOLID, SOLID_BOX, Body


class Kind:
    def __init__(self, name: str, number: i64, width: i64, height: i64) -> None:
        self.name = name
        self.number = number
        self.width = width
        self.height = height
        self.group: i64 = 0
        self.hits: i64 = 0
        self.gravity: i64 = 0
        self.blocked = True
        self.solidity: i64 = NOT_SOLID
        self.cautious = False
        self.fragile = False
        self.sprite = name
        self.state: dict[str, object] = {}
        self.each_tick: list[Callable[..., object]] = []
        self.on_spawn: list[Callable[..., object]] = []
        self.on_blocked: list[Callable[..., object]] = []
        self.on_leave: list[Callable[..., object]] = []
        self.on_hurt: list[Callable[..., object]] = []
        self.on_death: list[Callable[..., object]] = []
        self.reactions: list[list[Callable[..., object]]] = []
        """What to call when it hits each kind, by that kind's number."""

    def make_body(self, order: i64, x: i64, y: i64, width: i64, height: i64) -> Body:
        body = Body(order, x, y, width, height)
        body.group = self.group
        body.hits = self.hits
        body.gravity = self.gravity
        body.blocked = self.blocked
        body.weighted = self.blocked and self.gravity > 0
        body.solidity = self.solidity
        body.structural = self.solidity != NOT_SOLID
        body.loose = self.blocked and self.solidity == SOLID_BOX
        body.cautious = self.cautious
        body.fragile = self.fragile
        body.ticking = len(self.each_tick) > 0
        return body
