"""One run of a level, a tick at a time."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import Any, Final

from mypy_extensions import i64

from engine.game.buttons import EVERY_COMBINATION, Button
from engine.game.entity import Entity, Ledger, owner, refill
from engine.game.events import Contact, Event, Hit
from engine.game.given import Given
from engine.game.inputs import (
    Number,
    shown,
    to_int,
    to_length,
    to_pixels,
    to_size,
    to_speed,
    to_text,
    wrong_type,
)
from engine.game.kind import Kind
from engine.game.level import Level, MapObject, ObjectId
from engine.game.queries import first_contact
from engine.game.removed import RemovalLog, SavedEntities
from engine.game.rulebook import Rulebook
from engine.game.rules import Rules
from engine.game.snapshot import Snapshot
from engine.game.state import describe_state
from engine.physics.body import (
    BOTTOM,
    BURNT,
    CRUSHED,
    FELL,
    LEFT,
    LEFT_MAP,
    RIGHT,
    SIDES,
    TOP,
    Body,
    side_name,
)
from engine.physics.broadphase import Broadphase
from engine.physics.collider import Pair
from engine.physics.feel import Feel
from engine.physics.finder import Finder
from engine.physics.pantry import Pantry, Roster
from engine.physics.placing import make_room, put, settle
from engine.physics.platforms import move_platforms
from engine.physics.rays import Ray
from engine.physics.record import Record
from engine.physics.space import Space
from engine.physics.sweep import halt, mark_starts, move_bodies

_ALL_BUTTONS: Final = 127
_TIDY_EVERY: Final = 64
_BATCH: Final = 64
_WORD: Final = (1 << 64) - 1
_VERTICAL_FIRST: Final = (BOTTOM, TOP, LEFT, RIGHT)

GAME_OVER: Final = 1
LEVEL_COMPLETE: Final = 2

ASKED_TICK: Final = 1
ASKED_BUTTONS: Final = 2


class World:
    """A level in play. The same level, rules, seed and buttons always give the same run."""

    __slots__ = (
        "_asked",
        "_book",
        "_broadphase",
        "_each_tick",
        "_endings",
        "_events",
        "_feel",
        "_finder",
        "_held",
        "_initial",
        "_initial_saved",
        "_kinds",
        "_ledger",
        "_level",
        "_pairs",
        "_pantry",
        "_placed",
        "_player",
        "_pressed",
        "_random",
        "_removals",
        "_sources",
        "_space",
        "_state",
        "_steered",
        "_stepping",
        "_subject",
        "_tick",
    )

    def __init__(self, level: Given[Level], rules: Given[Rules], seed: Given[int] = 0) -> None:
        if not isinstance(level, Level):
            raise wrong_type("level", "a Level, as from load_level", level)
        if not isinstance(rules, Rules):
            raise wrong_type("rules", "Rules", rules)
        book = Rulebook(rules, level)
        space = Space(level._grid)
        pantry = Pantry(space)
        self._level: Level = level
        self._feel: Feel = level._feel
        self._book = book
        self._kinds: dict[str, Kind] = book.kinds
        self._each_tick: list[Callable[..., object]] = book.each_tick
        self._space = space
        self._pantry = pantry
        self._broadphase = Broadphase()
        self._finder = Finder(pantry)
        self._removals = RemovalLog()
        self._ledger = Ledger(pantry, self._removals.note_change)
        self._sources: list[MapObject] = []
        self._placed: dict[int, Entity] = {}
        """What the map spawned, by Tiled's object id."""

        self._state: dict[str, Any] = book.state
        self._tick: i64 = 0
        self._held: i64 = 0
        self._pressed: i64 = 0
        self._endings: i64 = 0
        self._random = to_int(seed, "seed") & _WORD
        self._player: Entity | None = None
        self._steered: list[Entity] = []
        self._events: list[Event] = []

        self._pairs: list[Pair] = []
        self._stepping = False
        self._subject: object = None
        """What a rule is being run for."""
        self._asked: i64 = 0
        """Whether anyone has read the tick or the buttons. The route search needs to know."""
        self._initial: list[Entity] = []
        self._initial_saved = SavedEntities([])
        self._populate()

    def _populate(self) -> None:
        entities: list[Entity] = []
        for thing, kind, first in self._book.placements():
            x, y, width, height = thing.box(kind.width, kind.height)
            entity = self._create(kind, x, y, width, height, first)
            entity._source = thing
            self._sources.append(thing)
            entities.append(entity)
            if thing.id:
                self._placed[thing.id] = entity
        self._link(self._state)
        for entity in entities:
            self._link(entity._first)
        for entity in entities:
            self._greet(entity)
        self._pantry.tidy()
        self._initial = self.entities()
        self._initial_saved = SavedEntities(self._initial)

    def _link(self, state: dict[str, Any]) -> None:
        """Replace references to map objects with their entities, or else their plain ids."""
        for name, value in state.items():
            if isinstance(value, ObjectId):
                number = value.__index__()
                state[name] = self._placed.get(number, number) if number else None

    @property
    def level(self) -> Level:
        return self._level

    @property
    def tick(self) -> int:
        """How many steps have finished."""
        self._asked |= ASKED_TICK
        return self._tick

    @property
    def state(self) -> dict[str, Any]:
        return self._state

    @property
    def player(self) -> Entity | None:
        """The entity of kind "player". It is not `alive` between a death and its return."""
        return self._player

    @property
    def buttons(self) -> Button:
        """The buttons held in this tick."""
        self._asked |= ASKED_BUTTONS
        return EVERY_COMBINATION[self._held]

    @property
    def pressed(self) -> Button:
        """The buttons held in this tick and not in the one before."""
        self._asked |= ASKED_BUTTONS
        return EVERY_COMBINATION[self._pressed]

    # One tick.

    def step(self, buttons: Given[int] = 0) -> list[Event]:
        """Run one sixtieth of a second with these buttons held, and return what happened."""
        if not isinstance(buttons, int):
            raise wrong_type("buttons", "a Button", buttons)
        bits: int = buttons
        if not 0 <= bits <= _ALL_BUTTONS:
            raise ValueError(f"{shown(bits)} is not a combination of buttons")
        self._refuse_within_step("step")
        held = i64(bits)
        self._pressed = held & ~self._held
        self._held = held
        self._stepping = True
        try:
            self._run_tick()
        except BaseException as error:
            self._abandon_tick(error)
            raise
        self._stepping = False
        self._tick += 1
        events = self._events
        self._events = []
        return events

    def _run_tick(self) -> None:
        pantry = self._pantry
        space = self._space
        if self._tick % _TIDY_EVERY == _TIDY_EVERY - 1:
            pantry.tidy()
        pantry.admit()
        self._run_rules()
        pantry.refresh()
        roster = pantry.roster
        self._move(roster)
        if roster.hits & (roster.groups | pantry.shelf.groups) or self._pairs:
            self._pairs = self._broadphase.pairs(roster.awake, roster.seekers, pantry.shelf.index)
            self._solve(self._pairs)
        # After the solver, so that a shot hits what stands before a wall and only then the wall.
        if space.reports:
            for body in space.reports:
                self._deliver(body)
            space.reports = []

    def _run_rules(self) -> None:
        ticking = self._pantry.roster.ticking
        self._subject = None
        for hook in self._each_tick:
            if isinstance(hook, DirectHook):
                hook.run(self, None)
            else:
                hook(self)
        for body in ticking:
            entity = owner(body)
            self._subject = entity
            for hook in entity._kind.each_tick:
                if not body.active:
                    break
                if isinstance(hook, DirectHook):
                    hook.run(self, entity)
                else:
                    hook(self, entity)

    def _move(self, roster: Roster) -> None:
        space = self._space
        count: i64 = len(roster.awake)
        # The broadphase takes each batch while it is in the cache. Where solids can push a body
        # that has had its turn, it has to wait for them all.
        batch: i64 = _BATCH
        if space.has_solids:
            batch = count
            mark_starts(roster.awake)
            move_platforms(space, roster.solids)
        self._broadphase.begin(roster.awake, roster.seekers, roster.hits)
        first: i64 = 0
        while first < count:
            end = min(first + batch, count)
            move_bodies(space, roster.awake, first, end)
            self._broadphase.take(first, end)
            first = end
        space.changed = True

    def _solve(self, pairs: list[Pair]) -> None:
        for pair in pairs:
            if not pair.source.active or not pair.target.active:
                pair.skipped = True
                continue
            source = owner(pair.source)
            target = owner(pair.target)
            reactions = source._kind.reactions[target._kind.number]
            if reactions:
                hit = Hit(source, target, pair.side)
                self._subject = hit
                for reaction in reactions:
                    reaction(self, hit)

    def _deliver(self, body: Body) -> None:
        """Act on what the sweep had to report about a body."""
        news = body.news
        body.news = 0
        entity = owner(body)
        kind = entity._kind
        self._subject = entity
        if news & (CRUSHED | BURNT):
            self._kill(entity, "crush" if news & CRUSHED else "hazard")
        if news & SIDES:
            for hook in kind.on_blocked:
                for side in _VERTICAL_FIRST:
                    if news & side and body.alive:
                        hook(self, entity, side_name(side))
            halt(body, news, self._feel.gravity if body.steered else body.gravity)
        if news & LEFT_MAP:
            for hook in kind.on_leave:
                if body.alive:
                    hook(self, entity)
        if news & FELL and body.y >= self._space.grid.bottom:
            self._kill(entity, "fall")

    def _abandon_tick(self, error: BaseException) -> None:
        """Leave the world fit to be restored, and say where the error arose."""
        self._stepping = False
        for body in self._space.reports:
            body.news = 0
        self._space.reports = []
        subject = "the world" if self._subject is None else repr(self._subject)
        error.add_note(f"at tick {self._tick}, in a rule for {subject}")

    def _refuse_within_step(self, what: str) -> None:
        if self._stepping:
            raise RuntimeError(f"a rule cannot call world.{what}()")

    # Entities.

    def entities(self, kind: Given[str | None] = None) -> list[Entity]:
        """Return the living entities of a kind, or all of them, in spawn order."""
        everyone = [owner(body) for body in self._pantry.bodies()]
        if kind is None:
            return everyone
        wanted = self._kind(kind)
        return [entity for entity in everyone if entity._kind is wanted]

    def spawn(
        self, kind: Given[str], x: Number, y: Number, vx: Number = 0, vy: Number = 0
    ) -> Entity:
        """Make an entity with its top-left corner at (x, y). It first moves on the next tick."""
        chosen = self._kind(kind)
        speed_x = to_speed(vx, "vx")
        speed_y = to_speed(vy, "vy")
        left = to_pixels(x, "x")
        top = to_pixels(y, "y")
        entity = self._create(chosen, left, top, chosen.width, chosen.height, chosen.state)
        entity._body.vx = speed_x
        entity._body.vy = speed_y
        self._greet(entity)
        return entity

    def _kind(self, given: object) -> Kind:
        name = to_text(given, "kind")
        kind = self._kinds.get(name)
        return self._book.kind(name) if kind is None else kind

    def _create(
        self, kind: Kind, x: i64, y: i64, width: i64, height: i64, first: dict[str, Any]
    ) -> Entity:
        pantry = self._pantry
        grid = self._space.grid
        body = kind.make_body(pantry.spawned, x, y, width, height)
        body.facing = 1 if 2 * x + width <= grid.left + grid.right else -1
        entity = Entity(self._ledger, kind, body, first)
        body.owner = entity
        pantry.spawned += 1
        pantry.add(body)
        settle(self._space, body, x, y)
        if body.structural:
            make_room(self._space, body)
        if kind.name == "player" and (self._player is None or not self._player.alive):
            if self._player is not None:
                self._player._refresh_state()
                self._removals.note_removal(self._player)
            self._set_player(entity)
        return entity

    def _set_player(self, entity: Entity | None) -> None:
        self._player = entity
        self._pantry.kept = None if entity is None else entity._body

    def _greet(self, entity: Entity) -> None:
        for hook in entity._kind.on_spawn:
            if entity._body.alive:
                hook(self, entity)

    def remove(self, entity: Given[Entity]) -> None:
        """Take an entity out of the world at once. Doing so again does nothing."""
        leaving = self._own(entity, "entity")
        if leaving._body.alive:
            leaving._refresh_state()
            self._pantry.remove(leaving._body)
            self._removals.note_removal(leaving)
            ledger = self._ledger
            if leaving._state is not None and len(ledger.entities) > ledger.crowded:
                ledger.prune()

    def _reset(self, groups: i64) -> None:
        """Put the level's own entities of these groups back as they were when it began."""
        slots = [at for at, each in enumerate(self._initial) if each._body.group & groups]
        # All go before any returns, so that none finds another in its place.
        for slot in slots:
            entity = self._initial[slot]
            if entity._body.alive:
                self.remove(entity)
            else:
                self._removals.note_change(entity)
        for slot in slots:
            entity = self._initial[slot]
            body = entity._body
            self._initial_saved.load(entity, slot)
            state = None if entity._state is None else entity._state.copy()
            self._pantry.add(body)
            if state is not None:
                refill(entity.state, state)
            settle(self._space, body, body.x, body.y)
            if body.structural:
                make_room(self._space, body)

    def _kill(self, entity: Entity, cause: str) -> None:
        if entity._body.alive:
            self.remove(entity)
            for hook in entity._kind.on_death:
                hook(self, entity, cause)

    def move_to(self, entity: Given[Entity], x: Number, y: Number) -> bool:
        """Put an entity at (x, y), hitting nothing on the way. Return False if there is no room."""
        moved = self._own(entity, "entity")
        body = moved._body
        left = to_pixels(x, "x")
        top = to_pixels(y, "y")
        space = self._space
        if not body.alive or (body.blocked and not space.fits(body, left, top, body.height)):
            return False
        put(space, moved._awake(), left, top)
        if body.structural:
            make_room(space, body)
        return True

    def _own(self, entity: object, name: str) -> Entity:
        if not isinstance(entity, Entity):
            raise wrong_type(name, "an Entity", entity)
        if entity._ledger is not self._ledger:
            raise ValueError(f"{entity!r} belongs to another world")
        return entity

    # Events and chance.

    def emit(self, _name: Given[str | Enum], /, **data: Any) -> None:
        """Add an event to what this step returns. "game_over" and "level_complete" go once."""
        # The compiled build ignores the slash, so the argument's name must not be one for data.
        if not isinstance(_name, (str, int, Enum)):
            raise wrong_type("an event's name", "a string or an enum", _name)
        if isinstance(_name, str):
            self._emit(_name, data)
        else:
            self._events.append(Event(_name, data))

    def _emit(self, name: str, data: dict[str, Any]) -> None:
        if name == "game_over" or name == "level_complete":
            ending: i64 = GAME_OVER if name == "game_over" else LEVEL_COMPLETE
            if self._endings & ending:
                return
            self._endings |= ending
        self._events.append(Event(name, data))

    def random(self, count: Given[int]) -> int:
        """Return a number from 0 to `count - 1`, from the world's own seeded generator."""
        limit = to_int(count, "count")
        if not 1 <= limit <= 1 << 32:
            raise ValueError(f"count must be from 1 to 2**32, not {shown(limit)}")
        # SplitMix64.
        self._random = (self._random + 0x9E3779B97F4A7C15) & _WORD
        mixed = ((self._random ^ (self._random >> 30)) * 0xBF58476D1CE4E5B9) & _WORD
        mixed = ((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB) & _WORD
        return ((mixed ^ (mixed >> 31)) * limit) >> 64

    # Queries.

    def overlapping(
        self,
        x: Number,
        y: Number,
        width: Number,
        height: Number,
        groups: Given[Iterable[str] | None] = None,
    ) -> list[Entity]:
        """Return the entities that overlap a box, in spawn order; only of `groups`, if given."""
        bodies = self._finder.overlapping(
            -1 if groups is None else self._book.mask(groups),
            to_pixels(x, "x"),
            to_pixels(y, "y"),
            to_length(width, "width"),
            to_length(height, "height"),
        )
        return [owner(body) for body in bodies]

    def cast(
        self,
        x: Number,
        y: Number,
        dx: Number,
        dy: Number,
        *,
        size: Given[Sequence[Number]] = (1, 1),
        groups: Given[Iterable[str]] = (),
        solids: Given[bool] = True,
        one_ways: Given[bool] = False,
        ignore: Given[Entity | None] = None,
    ) -> Contact | None:
        """Slide a box from (x, y) by (dx, dy), and return the first thing that it overlaps.

        The box is one pixel, a ray, unless `size` says otherwise. It meets the entities of
        `groups`, and with `solids` the grid and solid entities too. With `one_ways` it also meets
        those from above. The contact's (x, y) is the box's first place of overlap.
        """
        width, height = to_size(size, "size")
        ray = Ray(
            to_pixels(x, "x"),
            to_pixels(y, "y"),
            width,
            height,
            to_pixels(dx, "dx"),
            to_pixels(dy, "dy"),
        )
        ignored = None if ignore is None else self._own(ignore, "ignore")._body
        mask = self._book.mask(groups) if groups else 0
        return first_contact(
            self._space, self._finder, ray, mask, bool(solids), bool(one_ways), ignored
        )

    # Snapshots.

    def snapshot(self) -> Snapshot:
        """Return all that changes in a run, for `restore`."""
        self._refuse_within_step("snapshot")
        saved = Snapshot(self._ledger, self._removals, self._state, self._steered)
        saved._tick = self._tick
        saved._held = self._held
        saved._pressed = self._pressed
        saved._endings = self._endings
        saved._random = self._random
        saved._player = self._player
        if self._events:
            saved._events = self._events.copy()
        return saved

    def restore(self, saved: Given[Snapshot]) -> None:
        """Go back, or forward, to a snapshot. Entities alive then are revived; later ones die."""
        self._refuse_within_step("restore")
        if not isinstance(saved, Snapshot):
            raise wrong_type("saved", "a Snapshot", saved)
        if saved._ledger is not self._ledger:
            raise ValueError("this snapshot belongs to another world")
        self._set_player(saved._player)
        saved._load_entities(self._removals)
        refill(self._state, saved._state)
        self._steered = saved._steered
        self._tick = saved._tick
        self._held = saved._held
        self._pressed = saved._pressed
        self._endings = saved._endings
        self._random = saved._random
        self._events = [] if saved._events is None else saved._events.copy()

    def digest(self) -> str:
        """Return a hash of the whole state. It is comparable within one release only."""
        bodies = self._pantry.bodies()
        kept = self._pantry.kept
        if kept is not None and not kept.alive:
            bodies.append(kept)
        parts: list[object] = [self._tick, self._held, self._pressed, self._endings, self._random]
        parts += [
            self._pantry.spawned,
            describe_state(self._state, "the world"),
            Record(bodies).describe(),
        ]
        for body in bodies:
            entity = owner(body)
            memory = None if entity._controller is None else entity._controller.save()
            parts.append(
                (body.order, entity.kind, describe_state(entity._values(), entity), memory)
            )
        return hashlib.sha256(ascii(parts).encode()).hexdigest()

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError("a world cannot be copied or pickled; use world.snapshot()")


class DirectHook:
    """An `each_tick` hook that compiled code calls without going through Python.

    For the hooks that run on every tick of every level, that call costs more than their work.
    """

    def run(self, world: World, entity: Entity | None) -> None:
        raise NotImplementedError

    def __call__(self, world: World, entity: Entity | None = None) -> None:
        self.run(world, entity)
