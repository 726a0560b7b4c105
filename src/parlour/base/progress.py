"""How long work reports on itself."""

import threading
from collections.abc import Callable
from time import monotonic

from parlour.base.errors import LimitError
from parlour.base.memory import MemoryGauge

Progress = Callable[[str, int, int | None], None]
"""Called with the stage, the amount done, and the total if it is known."""

BEAT = 0.05
"""Seconds between reports. Each also lets Python handle Ctrl-C."""


def silent(stage: str, done: int, total: int | None) -> None:
    """Report nothing."""


class Monitor:
    """A `Progress` to call at every step of long work. Once a beat it reports, hears Ctrl-C and looks at memory.

    Work that takes over `share` of the free memory is refused with `outgrown`, in which `{done}` is filled in.
    Without that message, memory is not watched.
    """

    def __init__(self, progress: Progress | None, outgrown: str = "", share: float = 3 / 4) -> None:
        self.progress, self._outgrown, self._share = progress or silent, outgrown, share
        self._gauge, self._due = MemoryGauge(), monotonic() + BEAT

    def __call__(self, stage: str, done: int, total: int | None = None) -> None:
        if monotonic() > self._due:
            allow_interrupt()
            self.progress(stage, done, total)
            if self._outgrown and self._gauge.grown() > self._gauge.room * self._share:
                raise LimitError(self._outgrown.format(done=done))
            self._due = monotonic() + BEAT


class _Thread(threading.local):
    abandoned: threading.Event | None = None


_thread = _Thread()


def abandon_when(event: threading.Event) -> None:
    """Ctrl-C reaches only the main thread. Let this event stand for it in the calling one."""
    _thread.abandoned = event


def allow_interrupt() -> None:
    """Python handles Ctrl-C only while it runs bytecode, so a kernel calls this now and then."""
    if _thread.abandoned is not None and _thread.abandoned.is_set():
        raise KeyboardInterrupt
