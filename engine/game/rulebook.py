"""Checks a game's rules, and fits them to one level."""

from collections.abc import Callable, Iterable, Mapping

from engine.game.errors import LevelError, RulesError, did_you_mean, plain_name
from engine.game.inputs import to_text, wrong_type
from engine.game.kind import Kind
from engine.game.level import Level, MapObject
from engine.game.rules import KindSpec, Rules
from engine.game.state import check_state
from engine.game.vocabulary import overridden
from engine.physics.body import NOT_SOLID, SOLID_BOX, SOLID_TOP
from engine.physics.units import MAX_BOX, nearest

MAX_GROUPS = 62
_SOLIDITY = {False: NOT_SOLID, True: SOLID_BOX, "one_way": SOLID_TOP}


class Rulebook:
    """Raises RulesError for rules that cannot work, and LevelError for a map that breaks them."""

    def __init__(self, rules: Rules, level: Level) -> None:
        specs = list(rules._kinds.values())
        groups = sorted({group for spec in specs for group in spec.groups})
        if len(groups) > MAX_GROUPS:
            raise RulesError(f"the rules have {len(groups)} groups, and the limit is {MAX_GROUPS}")
        check_state(rules.state, "Rules")
        self._level = level
        self._bits = {group: 1 << at for at, group in enumerate(groups)}
        self.kinds = {spec.name: self._fit(spec, at) for at, spec in enumerate(specs)}
        self.each_tick: list[Callable[..., object]] = []
        self.sounds = dict(rules._sounds)
        self.state = self._state(rules.state, level.properties, None)
        self._attach_hooks(rules)
        self._attach_reactions(rules, specs)

    def kind(self, name: str) -> Kind:
        if name not in self.kinds:
            raise ValueError(f"there is no kind {name!r}{did_you_mean(str(name), self.kinds)}")
        return self.kinds[name]

    def mask(self, groups: object) -> int:
        if not isinstance(groups, Iterable):
            raise wrong_type("groups", "a string, or several", groups)
        mask = 0
        for given in [groups] if isinstance(groups, str) else groups:
            group = to_text(given, "a group")
            if group not in self._bits:
                raise ValueError(f"there is no group {group!r}{did_you_mean(group, self._bits)}")
            mask |= self._bits[group]
        return mask

    def known_mask(self, groups: Iterable[str]) -> int:
        """Return the mask of those of these groups that some kind is in."""
        return self.mask(group for group in groups if group in self._bits)

    def is_customised(self, present: Iterable[Kind] | None = None) -> bool:
        """Can any of a game's own functions run, with these kinds in play, or with any?"""
        kinds = list(self.kinds.values() if present is None else present)
        functions = list(self.each_tick)
        for kind in kinds:
            functions += kind.each_tick + kind.on_spawn + kind.on_blocked
            functions += kind.on_leave + kind.on_hurt + kind.on_death
            functions += [each for target in kinds for each in kind.reactions[target.number]]
        modules = [str(getattr(each, "__module__", "")) for each in functions]
        return not all(module.startswith("engine.kinds.") for module in modules)

    def placements(self) -> list[tuple[MapObject, Kind, dict[str, object]]]:
        """Return what the map spawns, each with its kind and its first state."""
        by_class = {plain_name(name): kind for name, kind in self.kinds.items()}
        placed = []
        level = self._level
        tiles = level._tiles_of(by_class.keys()) if level._tiles_of else []
        for thing in (*level._objects, *tiles):
            kind = by_class.get(plain_name(thing.class_name))
            if kind is None:
                continue
            if max(thing.width, thing.height) > MAX_BOX:
                cause = f"it is larger than the limit of {MAX_BOX:,} pixels"
                raise LevelError(level.path, cause, level._place_of(thing))
            if kind.name == "player":
                del by_class["player"]
            state = (
                self._state(kind.state, thing.properties, thing) if thing.properties else kind.state
            )
            placed.append((thing, kind, state))
        return placed

    def _state(
        self, defaults: Mapping[str, object], given: Mapping[str, object], thing: MapObject | None
    ) -> dict[str, object]:
        try:
            return {name: _frozen(value) for name, value in overridden(defaults, given).items()}
        except ValueError as error:
            place = self._level._place_of(thing) if thing else "the map's properties"
            raise LevelError(self._level.path, str(error), place) from None

    def _fit(self, spec: KindSpec, number: int) -> Kind:
        level = self._level
        width, height = spec.size or (
            min(max(nearest(spec.tiles[0] * level.tile_width), 1), MAX_BOX),
            min(max(nearest(spec.tiles[1] * level.tile_height), 1), MAX_BOX),
        )
        kind = Kind(spec.name, number, width, height)
        kind.group = self.mask(spec.groups)
        kind.hits = self.known_mask(spec.hits)
        kind.gravity = nearest(spec.gravity * int(level._feel.gravity))
        kind.blocked = spec.blocked
        kind.solidity = _SOLIDITY[spec.solid]
        kind.cautious = spec.avoids_ledges
        kind.fragile = spec.fragile
        kind.sprite = spec.sprite
        kind.state = dict(spec.state)
        return kind

    def _attach_hooks(self, rules: Rules) -> None:
        for hook in rules._hooks:
            if hook.kind is None:
                self.each_tick.append(hook.function)
            else:
                try:
                    getattr(self.kind(hook.kind), hook.moment).append(hook.function)
                except ValueError as error:
                    raise RulesError(f"{hook.moment}({hook.kind!r}): {error}") from None

    def _attach_reactions(self, rules: Rules, specs: list[KindSpec]) -> None:
        for kind in self.kinds.values():
            kind.reactions = [[] for _ in specs]
        for reaction in rules._reactions:
            where = f"on_hit({reaction.source!r}, {reaction.target!r}) can never run"
            try:
                self.mask([reaction.source, reaction.target])
            except ValueError as error:
                raise RulesError(f"{where}: {error}") from None
            sources = [spec for spec in specs if reaction.source in spec.groups]
            pairs = [(a, b) for a in sources for b in specs if reaction.suits(a, b)]
            if not pairs:
                raise RulesError(
                    f"{where}: no kind in group {reaction.source!r} has {reaction.target!r} "
                    "in its hits"
                )
            for source, target in pairs:
                number = self.kinds[target.name].number
                self.kinds[source.name].reactions[number].append(reaction.function)


def _frozen(value: object) -> object:
    """Turn Tiled's lists and class values into the tuples that state can hold."""
    if isinstance(value, dict):
        return tuple((name, _frozen(member)) for name, member in sorted(value.items()))
    return tuple(_frozen(item) for item in value) if isinstance(value, list) else value
