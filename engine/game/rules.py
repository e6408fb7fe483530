"""A game's rules: its kinds of entity, and the functions that run for them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from engine.game.errors import plain_name
from engine.game.state import check_state
from engine.physics.units import MAX_BOX, nearest

if TYPE_CHECKING:
    from engine.game.entity import Entity
    from engine.game.events import Hit

_OnHit = TypeVar("_OnHit", bound="Callable[[Any, Hit], object]")
_OnEntity = TypeVar("_OnEntity", bound="Callable[[Any, Entity], object]")
_WithText = TypeVar("_WithText", bound="Callable[[Any, Entity, str], object]")
_Hook = TypeVar("_Hook", bound=Callable[..., object])

_MAX_GRAVITY = 1000


@dataclass(frozen=True)
class KindSpec:
    name: str
    size: tuple[int, int] | None
    tiles: tuple[float, float]
    groups: tuple[str, ...]
    hits: tuple[str, ...]
    gravity: float
    blocked: bool
    state: Mapping[str, object]
    sprite: str
    solid: bool | Literal["one_way"]
    avoids_ledges: bool
    fragile: bool

    def can_hit(self, target: "KindSpec") -> bool:
        return any(group in self.hits for group in target.groups)


@dataclass(frozen=True)
class Hook:
    moment: str
    kind: str | None
    function: Callable[..., object]


@dataclass(frozen=True)
class Reaction:
    source: str
    target: str
    function: Callable[..., object]

    def suits(self, source: KindSpec, target: KindSpec) -> bool:
        return (
            self.source in source.groups and self.target in target.groups and source.can_hit(target)
        )

    def is_possible(self, kinds: Iterable[KindSpec]) -> bool:
        kinds = list(kinds)
        return any(self.suits(source, target) for source in kinds for target in kinds)


class Rules:
    """Kinds, hooks and reactions. A World reads them once, when it is made.

    `state` declares `world.state`, and can be added to later as `rules.state[name] = default`.
    """

    __slots__ = ("_hooks", "_kinds", "_reactions", "_sounds", "state")

    def __init__(self, state: Mapping[str, object] | None = None) -> None:
        self.state: dict[str, object] = dict(state or {})
        check_state(self.state, "Rules")
        self._kinds: dict[str, KindSpec] = {}
        self._hooks: list[Hook] = []
        self._reactions: list[Reaction] = []
        self._sounds: dict[str, str | None] = {}

    def kind(
        self,
        name: str,
        size: tuple[float, float] | None = None,
        *,
        tiles: tuple[float, float] = (1, 1),
        group: str | Iterable[str] | None = None,
        hits: str | Iterable[str] = (),
        gravity: float = 1,
        blocked: bool = True,
        state: Mapping[str, object] | None = None,
        sprite: str | None = None,
        solid: bool | Literal["one_way"] = False,
        avoids_ledges: bool = False,
        fragile: bool = False,
    ) -> None:
        """Define a kind of entity.

        Its box is `size` pixels, or else `tiles` of the level's tiles. `group` says what it is
        and `hits` which groups it reacts to. A `solid` kind blocks bodies: as a platform if it
        is not `blocked` itself, else as a crate. Hazards kill a `fragile` kind.

        Defining a name again replaces the kind, and drops its hooks and any reaction that only
        the old kind made possible.
        """
        if not isinstance(name, str) or not plain_name(name):
            raise ValueError(f"a kind needs a name, not {name!r}")
        if not isinstance(sprite, str | None):
            raise TypeError(f"kind {name!r}: sprite must be a name, not {sprite!r}")
        if not abs(gravity) <= _MAX_GRAVITY:
            raise ValueError(
                f"kind {name!r}: gravity must be within ±{_MAX_GRAVITY}, not {gravity}"
            )
        if solid not in (False, True, "one_way"):
            raise ValueError(f"kind {name!r}: solid must be True, False or 'one_way'")
        if solid == "one_way" and blocked:
            raise ValueError(f"kind {name!r}: a one-way solid needs blocked=False")
        if size is not None and not (len(size) == 2 and all(0.5 <= n <= MAX_BOX for n in size)):
            raise ValueError(f"kind {name!r}: size must be two lengths of 1 to {MAX_BOX:,} pixels")
        if not (len(tiles) == 2 and all(0 < n <= MAX_BOX for n in tiles)):
            raise ValueError(f"kind {name!r}: tiles must be two lengths above 0")
        values = dict(state or {})
        check_state(values, f"kind {name!r}")
        spec = KindSpec(
            name=name,
            size=None if size is None else (nearest(float(size[0])), nearest(float(size[1]))),
            tiles=(float(tiles[0]), float(tiles[1])),
            groups=_names(name if group is None else group),
            hits=_names(hits),
            gravity=float(gravity),
            blocked=bool(blocked),
            state=values,
            sprite=sprite or name,
            solid=solid,
            avoids_ledges=bool(avoids_ledges),
            fragile=bool(fragile),
        )
        old = next((each for each in self._kinds if plain_name(each) == plain_name(name)), None)
        if old is None:
            self._kinds[name] = spec
        else:
            self._replace(old, spec)

    def _replace(self, old: str, spec: KindSpec) -> None:
        before = list(self._kinds.values())
        del self._kinds[old]
        self._kinds[spec.name] = spec
        self._hooks = [hook for hook in self._hooks if hook.kind != old]
        self._reactions = [
            each
            for each in self._reactions
            if each.is_possible(self._kinds.values()) or not each.is_possible(before)
        ]

    def on_hit(self, source: str, target: str) -> Callable[[_OnHit], _OnHit]:
        """Call `function(world, hit)` on each tick that one group's entity hits the other's."""

        def register(function: _OnHit) -> _OnHit:
            self._reactions.append(Reaction(source, target, function))
            return function

        return register

    def each_tick(self, kind: str | None = None) -> Callable[[_Hook], _Hook]:
        """Call `function(world, entity)`, or with no kind `function(world)`, as a tick begins."""
        return self._hook("each_tick", kind)

    def on_spawn(self, kind: str) -> Callable[[_OnEntity], _OnEntity]:
        """Call `function(world, entity)` when one is made, by the map or by `world.spawn`."""
        return self._hook("on_spawn", kind)

    def on_blocked(self, kind: str) -> Callable[[_WithText], _WithText]:
        """Call `function(world, entity, side)` when a solid has stopped that side of it.

        The entity still has the speed that it hit with. Any speed that points into the solid
        afterwards is dropped.
        """
        return self._hook("on_blocked", kind)

    def on_leave(self, kind: str) -> Callable[[_OnEntity], _OnEntity]:
        """Call `function(world, entity)` when the last of its box leaves the map."""
        return self._hook("on_leave", kind)

    def on_hurt(self, kind: str) -> Callable[[_Hook], _Hook]:
        """Call `function(world, entity, amount)` before harm is done. False refuses the harm."""
        return self._hook("on_hurt", kind)

    def on_death(self, kind: str) -> Callable[[_WithText], _WithText]:
        """Call `function(world, entity, cause)` after "hurt", "hazard", "crush" or "fall"."""
        return self._hook("on_death", kind)

    def sound(self, event: str, name: str | None) -> None:
        """Have the window play a sound for an event. None makes the event silent.

        `name` is a WAV file in the project's sprites folder, or one of arcade's, such as "coin1".
        """
        self._sounds[event] = name

    def _hook(self, moment: str, kind: str | None) -> Callable[[_Hook], _Hook]:
        if not isinstance(kind, str) and (kind is not None or moment != "each_tick"):
            raise TypeError(f"{moment} takes a kind's name, as in @rules.{moment}('walker')")

        def register(function: _Hook) -> _Hook:
            self._hooks.append(Hook(moment, kind, function))
            return function

        return register


def _names(names: str | Iterable[str]) -> tuple[str, ...]:
    listed = [names] if isinstance(names, str) else list(names)
    if not all(isinstance(name, str) for name in listed):
        raise TypeError(f"groups are named by strings, not {names!r}")
    return tuple(sorted(set(listed)))
