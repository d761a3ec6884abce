"""A cap on one submission's processes and threads.

RLIMIT_NPROC would count all that the user runs, and does not bind root. So seccomp holds each new
one until the parent has counted.
"""

import errno
import select
import threading
from contextlib import suppress

from seccompy.notify import Listener, RespFlag


def cap(listener: int, leader: int, most: int) -> None:
    """Takes over the descriptor, until the last confined process is gone."""
    threading.Thread(target=_answer, args=(listener, leader, most), daemon=True).start()


def _answer(descriptor: int, leader: int, most: int) -> None:
    waiting = select.poll()
    waiting.register(descriptor, select.POLLIN)
    with Listener(descriptor) as listener:
        while not waiting.poll()[0][1] & select.POLLHUP:
            from treeproof.submission.watch import count_tasks

            with suppress(OSError):  # The asker was killed meanwhile.
                request = listener.recv()
                if count_tasks(leader) < most:
                    listener.respond(request.id, flags=RespFlag.CONTINUE)
                else:
                    listener.respond(request.id, error=errno.EAGAIN)
