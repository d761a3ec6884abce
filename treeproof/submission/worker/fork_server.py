"""Forks a fresh child for each submission, with the slow imports done. Linux only.

Every child inherits this process's memory, so nothing about a submission passes through it: the
child gets its own settings, straight from the parent, after the fork.
"""

from __future__ import annotations

import json
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from . import lockdown, packets, scratch, wire
from .preloading import Preloader


def main(settings: str) -> NoReturn:
    descriptor, temporary = json.loads(settings)
    server = Server(socket.socket(fileno=descriptor), temporary)
    try:
        server.run()
    finally:
        server.clean_up()
        os._exit(0)


class Server:
    def __init__(self, control: socket.socket, temporary: str) -> None:
        self._control = control
        self._home = tempfile.mkdtemp(prefix="treeproof-", dir=temporary)
        self._scratches: dict[int, str] = {}
        self._preloader = Preloader()

    def run(self) -> NoReturn:
        """Until the parent ends, however it ends."""
        scratch.move_into(self._home)
        wire.silence_standard_streams()
        lockdown.adopt_orphans()
        prefixes = [sys.prefix, sys.base_prefix]
        packets.send(self._control, {"path": sys.path, "prefixes": prefixes})
        self._preloader.load("numpy")
        while True:
            pid, descriptors = packets.receive(self._control)
            packets.send(self._control, self._fork(*descriptors) if pid is None else self._end(pid))

    def clean_up(self) -> None:
        for pid in self._scratches:
            reap_group(pid)
        scratch.remove(self._home)

    def _fork(self, setup: int) -> dict[str, Any]:
        folder = tempfile.mkdtemp(dir=self._home)
        pid = os.fork()
        if pid == 0:
            try:
                self._control.close()
                become_worker(socket.socket(fileno=setup), folder, self._preloader)
            finally:
                os._exit(1)
        os.close(setup)
        os.setpgid(pid, pid)
        self._scratches[pid] = folder
        return {"pid": pid, "scratch": folder}

    def _end(self, pid: int) -> dict[str, Any]:
        status = reap_group(pid)
        scratch.remove(self._scratches.pop(pid))
        return {"status": status, "preloaded": self._preloader.grant(status)}


def reap_group(leader: int) -> int:
    for kill in (os.kill, os.killpg):
        with suppress(ProcessLookupError):
            kill(leader, signal.SIGKILL)
    _, status = os.waitpid(leader, 0)
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-leader, 0)
    return -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)


def become_worker(setup: socket.socket, folder: str, preloader: Preloader) -> NoReturn:
    settings, (line, *rulesets) = packets.receive(setup)
    scratch.move_into(folder)
    refused: list[str] = []
    listeners = []
    with noting(refused):
        lockdown.limit_resources(settings["memory_mb"], settings["file_mb"])
    if rulesets or settings["seccomp"]:
        with noting(refused):
            lockdown.drop_privileges()
    for ruleset in rulesets:
        with noting(refused):
            lockdown.restrict_files(ruleset)
    if settings["seccomp"]:
        number, program = settings["seccomp"]
        with noting(refused):
            listeners = lockdown.restrict_system_calls(number, bytes.fromhex(program))
    packets.send(setup, refused, listeners)
    for descriptor in (setup.detach(), *rulesets, *listeners):
        os.close(descriptor)
    preloader.listen()
    wire.serve(line, os.dup(line), settings["session"], after_reply=preloader.stop_listening)


@contextmanager
def noting(refused: list[str]) -> Iterator[None]:
    """The parent decides whether to go on without a layer."""
    try:
        yield
    except OSError as error:
        refused.append(str(error))
