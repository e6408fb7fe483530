"""From a map's path to a Level."""

import os
from pathlib import Path

from engine.level.level import Level, layout_of
from engine.tiled.files import Files
from engine.tiled.limits import as_level_error
from engine.tiled.meaning import Source, build_level
from engine.tiled.overrides import Overrides


def load(path: Path, overrides: Overrides, files: Files | None = None) -> Level:
    """Raise LevelError. Either way, `files` learns of every file that was looked for."""
    from engine.tiled.reader import read_document  # Loads pytmx, which only a map needs.

    with as_level_error(path):
        document = read_document(Path(os.path.abspath(path)), files or Files())
        return build_level(path, document, overrides)


def source_of(level: Level) -> Source | None:
    """Return the map behind a level, unless the level was drawn in text."""
    source = layout_of(level).source
    return source if isinstance(source, Source) else None
