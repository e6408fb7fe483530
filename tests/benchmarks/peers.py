"""The cost of a tick, beside arcade, pymunk and a hand-written pygame-ce loop."""

from tests.benchmarks import on_arcade, on_pygame, on_pymunk, on_tilestep, scenes
from tests.benchmarks.harness import ROOT, duration, in_tree, medians, show, timed

CONTENDERS = {
    "Tilestep": on_tilestep,
    "arcade": on_arcade,
    "pymunk": on_pymunk,
    "pygame-ce": on_pygame,
}
_WORK = {
    "player": ("one player", {"arcade": 300, "pymunk": 6}),
    "walkers": ("1,000 walkers", {"arcade": 2000, "pymunk": 50}),
    "boxes": ("10,000 boxes", {"arcade": 150, "pymunk": 6}),
}


def _check_pairs():
    """The boxes are held still for this, because only Tilestep sweeps them."""
    still = [(x, y, 0, 0, is_shot) for x, y, _, _, is_shot in scenes.drifters(10_000, 3200)]
    found = {name: set() for name in CONTENDERS}
    for name, module in CONTENDERS.items():
        module.boxes(still, pairs=found[name])(1)
    for name, pairs in found.items():
        assert pairs == found["Tilestep"], f"{name} differs on {pairs ^ found['Tilestep']}"
    show("pairs that all four find among the boxes", len(found["Tilestep"]), at_least=1)


def run():
    _check_pairs()
    for work, (label, targets) in _WORK.items():
        with in_tree(ROOT, True, getattr(on_tilestep, work)) as plain:
            turns = {name: timed(getattr(module, work)()) for name, module in CONTENDERS.items()}
            costs = medians(turns | {"uncompiled": plain})
        ours, plain = costs.pop("Tilestep"), costs.pop("uncompiled")
        show(f"{label}: a tick", duration(ours))
        for name, cost in costs.items():
            show(
                f"{label}: {name} ({duration(cost)})", cost / ours, "x", at_least=targets.get(name)
            )
        lead = costs["arcade"] / plain
        show(f"{label}: arcade, beside uncompiled ({duration(plain)})", lead, "x", at_least=1)
