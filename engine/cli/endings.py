"""Runs a last step however a window's event loop ends, short of a kill or a crash."""

import ctypes
import platform
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from engine.cli import common

_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]


@contextmanager
def finishing_with(
    last_step: Callable[[], None] | None, leave_loop: Callable[[], None]
) -> Iterator[None]:
    """Call `last_step` once: after a return, an exception, a signal, or C's `exit`."""
    if last_step is None:
        with _signals_interrupt(leave_loop):
            yield
        return

    def finish() -> None:
        _handle_signals(signal.SIG_IGN)
        last_step()

    with _signals_interrupt(leave_loop):
        try:
            with _at_c_exit(finish):
                yield
        finally:
            finish()


def _handle_signals(handler: signal.Handlers | Callable[..., None]) -> None:
    for number in _SIGNALS:
        # One that is ignored, as under nohup, stays so.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)


@contextmanager
def _signals_interrupt(leave_loop: Callable[[], None]) -> Iterator[None]:
    """This also replaces pyglet's handlers on macOS, which end the process on the spot."""

    def interrupt(*_: object) -> None:
        _handle_signals(signal.SIG_IGN)  # A terminal that closes sends more than one.
        leave_loop()  # An exception is lost if it is raised in a callback from C.
        raise KeyboardInterrupt

    before = {number: signal.getsignal(number) for number in _SIGNALS}
    _handle_signals(interrupt)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)


@contextmanager
def _at_c_exit(step: Callable[[], None]) -> Iterator[None]:
    """Cocoa's Quit, and Xlib when it loses its server, call `exit` without unwinding Python."""
    # Only these C libraries can take a handler back, and none may outlive the interpreter.
    if sys.platform != "darwin" and platform.libc_ver()[0] != "glibc":
        yield
        return
    is_wanted = True

    def on_exit(_: object) -> None:
        if is_wanted:
            try:
                step()
            except Exception as error:
                common.show_failure(error)
            sys.stdout.flush()

    libc = ctypes.CDLL(None)
    handler = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(on_exit)
    owner = ctypes.byref(ctypes.c_char())
    libc["__cxa_atexit"](handler, None, owner)
    try:
        yield
    finally:
        is_wanted = False
        libc["__cxa_finalize"](owner)  # Calls the owner's handlers, and forgets them.
