"""A game's levels in order, found by following each exit's `next`."""

import os
from dataclasses import dataclass
from pathlib import Path

from engine.level.errors import LevelError, plain_name
from engine.level.level import Level, layout_of
from engine.project.config import Project, find_project
from engine.project.loading import load_level, rules_file
from engine.project.places import LEVELS
from engine.tiled.files import locate


@dataclass(frozen=True)
class CampaignLevel:
    path: Path
    title: str
    key: str
    """What its best time is saved under."""


def current_game() -> Project:
    """Return the project that the current folder is in, if it has a start, else the bundled one."""
    project = find_project(Path.cwd())
    if project is None or project.start is None:
        project = find_project(LEVELS)
    assert project is not None
    return project


def title_of(level: Level) -> str:
    titles = (str(value) for name, value in level.properties.items() if plain_name(name) == "title")
    return next(titles, "") or level.path.stem.replace("_", " ").title()


def following(path: Path, reference: object) -> Path | None:
    return locate(str(reference), Path(os.path.abspath(path)).parent) if reference else None


def leads_to_other_rules(chosen: Path, reached: Path) -> bool:
    """Would a map that exits lead to run other code than the map that the user chose?"""
    return rules_file(reached) not in (None, rules_file(chosen))


def levels_of(project: Project) -> list[CampaignLevel]:
    """Raise LevelError if the first map is broken. A later one fails when it is reached."""
    levels: list[CampaignLevel] = []
    paths = [project.start] if project.start else []
    for path in paths:
        try:
            level = load_level(path)
        except LevelError:
            if not levels:
                raise
            level = None
        key = f"{project.title}/{Path(os.path.relpath(path, project.path.parent)).as_posix()}"
        levels.append(CampaignLevel(path, title_of(level) if level else path.stem, key))
        for thing in layout_of(level).objects if level else ():
            names = [
                value for name, value in thing.properties.items() if plain_name(name) == "next"
            ]
            after = following(path, names[0]) if names and thing.is_a("exit") else None
            if after and after not in paths:
                paths.append(after)
    return levels


def extras_of(project: Project) -> list[tuple[str, Path]]:
    """Return the title and first map of each other game that ships with the bundled one."""
    if project.path.parent != LEVELS:
        return []
    others = (find_project(path) for path in sorted(LEVELS.glob("*/tilestep.toml")))
    return [(each.title, each.start) for each in others if each and each.start]
