"""Commands that a message suggests, written so that they can be pasted into the user's shell."""

import os
import re
import shlex
import sys
from pathlib import Path

_PLAIN_ON_WINDOWS = re.compile(r"[\w.:/\\-]+")


def command_line(*words: str | Path) -> str:
    return " ".join(_quoted(_argument(word) if isinstance(word, Path) else word) for word in words)


def _argument(path: Path) -> str:
    """A path that starts with a hyphen would be taken for a flag."""
    return os.path.join(os.curdir, path) if str(path).startswith("-") else str(path)


def _quoted(word: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(word)
    # Double quotes are the only ones that both cmd and PowerShell know. No file's name has one.
    return word if _PLAIN_ON_WINDOWS.fullmatch(word) else f'"{word}"'
