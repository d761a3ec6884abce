"""The parent's end of the fork server: one server for each process and interpreter."""

import atexit
import os
import signal
import socket
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from treeproof.errors import UsageError
from treeproof.submission import interpreter
from treeproof.submission.worker import packets


class ForkServer:
    def __init__(self, python: str, user: str | None) -> None:
        self._python = python
        self._lock = threading.Lock()
        self._owner = os.getpid()
        self._control, far_end = packets.pair()
        with far_end:
            settings = [far_end.fileno(), tempfile.gettempdir()]
            self._process = subprocess.Popen(
                interpreter.worker_command(python, "server", settings),
                env=interpreter.environment(python),
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
                **_credentials(user),
            )
        atexit.register(self.stop)

    @property
    def running(self) -> bool:
        return self._owner == os.getpid() and self._process.poll() is None

    @cached_property
    def layout(self) -> dict[str, list[str]]:
        """The interpreter's `path` and `prefixes`. Waits for the server to have started."""
        assert self._process.stderr
        with self._process.stderr as stderr:
            try:
                return dict(packets.receive(self._control)[0])
            except ConnectionError:
                cause = stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise UsageError(f"{self._python} could not start the worker: {cause}") from None

    def fork(self) -> tuple[int, str, socket.socket]:
        """A new child's id, its scratch folder, and the line on which it awaits its settings."""
        setup, far_end = packets.pair()
        with far_end:
            reply = self._ask(None, [far_end.fileno()])
        return reply["pid"], reply["scratch"], setup

    def end(self, pid: int) -> tuple[int, bool]:
        """The child's exit status, and whether it only left to have a package preloaded."""
        try:
            reply = self._ask(pid)
        except OSError:
            self._process.wait()
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            return -signal.SIGKILL, False
        return reply["status"], reply["preloaded"]

    def stop(self) -> None:
        if self.running:
            self._control.shutdown(socket.SHUT_RDWR)
            self._process.wait()
        self._control.close()

    def _ask(self, message: Any, descriptors: Sequence[int] = ()) -> Any:
        with self._lock:
            assert self.layout
            try:
                packets.send(self._control, message, descriptors)
                return packets.receive(self._control)[0]
            except KeyboardInterrupt:
                self.stop()  # The unread reply would answer the next question.
                raise


def _credentials(user: str | None) -> dict[str, Any]:
    if user is None:
        return {}
    import pwd

    return {"user": user, "group": pwd.getpwnam(user).pw_gid, "extra_groups": []}


_servers: dict[tuple[str, str | None], ForkServer] = {}


def server_for(python: str, user: str | None = None) -> ForkServer:
    if (python, user) not in _servers or not _servers[python, user].running:
        _servers[python, user] = ForkServer(python, user)
    return _servers[python, user]
