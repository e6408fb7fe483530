"""One thing that `check` has to say of a map."""

from dataclasses import dataclass
from pathlib import Path

from engine.level.errors import printable

ERROR, WARNING, NOTE = "error", "warning", "note"


@dataclass(frozen=True)
class Finding:
    severity: str
    message: str
    layer: str | None = None
    object: int | None = None
    tile: tuple[int, int] | None = None

    def line(self, path: Path) -> str:
        parts = [
            self.layer is not None and f"layer {self.layer!r}",
            self.object and f"object {self.object}",
            self.tile and f"tile {self.tile}",
        ]
        place = ", ".join(part for part in parts if part)
        return printable(f"{path}: {place}{': ' * bool(place)}{self.severity}: {self.message}")
