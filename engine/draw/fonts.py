"""Finds a font that has the letters of some text, whatever its script."""

import importlib.util
import shutil
import subprocess
from functools import lru_cache
from pathlib import Path

_PLAIN_FAMILY = "Liberation Sans"
_LAST_PLAIN_LETTER = 0x04FF
"""Liberation Sans, which arcade ships, covers Latin, Greek and Cyrillic."""


def bundled_font(name: str) -> Path:
    """Return one of arcade's font files, without importing arcade, which needs OpenGL."""
    spec = importlib.util.find_spec("arcade")
    folder = Path(spec.origin).parent if spec and spec.origin else Path()
    return folder / "resources/system/fonts/ttf" / name


def font_for(text: str, bold: bool = False, italic: bool = False) -> tuple[str, Path]:
    """Return a font's family and its file."""
    rare = sorted({ord(each) for each in text if ord(each) > _LAST_PLAIN_LETTER and each.isalpha()})
    if rare and (found := _ask_fontconfig(tuple(rare[:64]))):
        return found
    style = "Bold" * bold + "Italic" * italic or "Regular"
    return _PLAIN_FAMILY, bundled_font(f"Liberation/Liberation_Sans_{style}.ttf")


@lru_cache(maxsize=256)
def _ask_fontconfig(letters: tuple[int, ...]) -> tuple[str, Path] | None:
    # Windows and macOS have no fontconfig, and there the window's text falls back by itself.
    program = shutil.which("fc-match")
    if program is None:
        return None
    pattern = ":charset=" + " ".join(f"{letter:x}" for letter in letters)
    command = [program, "--format=%{family[0]}\n%{file}", pattern]
    family, _, file = subprocess.run(command, capture_output=True, text=True).stdout.partition("\n")
    return (family, Path(file)) if file else None
