"""A limit on CPU time for code that loading can do without."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

AGAIN_SECONDS = 0.05
UNLIMITED = 0


class TooSlow(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


@contextmanager
def patience(seconds: float) -> Iterator[None]:
    """Where there is no such timer, the parent's limit on loading still holds."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, _give_up)
    outer = signal.setitimer(signal.ITIMER_VIRTUAL, seconds, AGAIN_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *outer)
        signal.signal(signal.SIGVTALRM, handler)


def _give_up(*details: object) -> None:
    raise TooSlow("it ran for too long")
