"""Keeps a stdout or stderr that is full, closed or gone from stopping a command's work."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO


class GuardedStream:
    """Passes text on until that fails. Then it keeps the error, and drops the text."""

    def __init__(self, stream: TextIO) -> None:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        self._stream = stream
        self.error: OSError | None = None

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _attempt(self, action: Callable[..., object], *arguments: str) -> None:
        if self.error is not None:
            return
        try:
            action(*arguments)
        except OSError as error:
            self.error = error
            # Python flushes what is left as it exits, and would complain again.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextmanager
def guarded(stdout: TextIO | None, stderr: TextIO | None) -> Iterator[GuardedStream]:
    """Replace both streams, and give the new stdout. Python has None for one that is closed."""
    with (
        open(os.devnull, "w") as nowhere,
        redirect_stdout(GuardedStream(stdout or nowhere)) as new_stdout,
        redirect_stderr(GuardedStream(stderr or nowhere)),
    ):
        yield new_stdout
