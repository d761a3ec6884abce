"""JSON messages that carry file descriptors, between the parent and the fork server's side."""

from __future__ import annotations

import json
import socket
from array import array
from collections.abc import Sequence
from typing import Any

LONGEST = 2**17
MOST_DESCRIPTORS = 2


def pair() -> tuple[socket.socket, socket.socket]:
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)


def send(line: socket.socket, message: Any, descriptors: Sequence[int] = ()) -> None:
    rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, array("i", descriptors))
    line.sendmsg([json.dumps(message).encode()], [rights])


def receive(line: socket.socket) -> tuple[Any, list[int]]:
    descriptors = array("i")
    room = socket.CMSG_SPACE(MOST_DESCRIPTORS * descriptors.itemsize)
    data, ancillary, _, _ = line.recvmsg(LONGEST, room, socket.MSG_CMSG_CLOEXEC)
    if not data:
        raise ConnectionError("the other process has ended")
    for _, _, rights in ancillary:
        descriptors.frombytes(rights)
    return json.loads(data), list(descriptors)
