"""Tells a game's own rules, of which nothing is known, from the built-in ones."""

import dis
import inspect
from collections.abc import Callable, Iterable
from dataclasses import replace
from types import FunctionType

from engine import kinds
from engine.sim.rules import Rules, rules_from, specs_of
from engine.sim.specs import KindSpec, Specs


def is_built_in(function: Callable[..., object]) -> bool:
    return str(getattr(function, "__module__", "")).startswith(f"{kinds.__name__}.")


def does_nothing(function: Callable[..., object], answers: bool = False) -> bool:
    """Is it sure to leave the world alone, since it never uses what it is given?

    `answers` says that what it returns counts too.
    """
    if not isinstance(function, FunctionType):
        return False
    code = function.__code__
    gathered = bool(code.co_flags & inspect.CO_VARARGS)
    given = set(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + gathered])
    if given & set(code.co_cellvars) or {"locals", "vars"} & set(code.co_names):
        return False
    if answers and (code.co_names or code.co_freevars or any(c is False for c in code.co_consts)):
        return False
    for step in dis.get_instructions(code):
        names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
        if "LOAD_FAST" in step.opname and not given.isdisjoint(names):
            return False
    return True


def without_idle_functions(rules: Rules) -> Rules:
    specs = specs_of(rules)
    hooks = [
        each
        for each in specs.hooks
        if each.move or not does_nothing(each.function, each.moment == "on_hurt")
    ]
    reactions = [each for each in specs.reactions if not does_nothing(each.function)]
    return rules_from(replace(specs, hooks=hooks, reactions=reactions), rules.state)


def has_own_functions(specs: Specs, in_play: Iterable[KindSpec]) -> bool:
    """Can any of a game's own functions run, with these kinds in play?"""
    present = list(in_play)
    functions = [each.function for each in specs.reactions if each.is_possible(present)]
    functions += [
        function
        for hook in specs.hooks
        if hook.name is None or any(kind in present for kind in specs.named(hook.name))
        for function in hook.functions
    ]
    return not all(is_built_in(each) for each in functions)


def has_own_kinds(specs: Specs, in_play: Iterable[KindSpec]) -> bool:
    """Is any of these kinds the game's own, and more than scenery?"""
    built_in = specs_of(kinds.platformer_rules())
    for kind in in_play:
        if kind == built_in.kinds.get(kind.name):
            if specs.declared(kind) != built_in.declared(kind):
                return True
        elif (
            kind.blocked
            or kind.solid
            or kind.hits
            or kind.name in built_in.kinds
            or any(other.can_hit(kind) for other in specs.kinds.values())
        ):
            return True
    return False
