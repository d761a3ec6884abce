"""The way in: a submission or a command, as a Backend."""

import json
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal

from treeproof.contract.backend import Backend
from treeproof.errors import UsageError
from treeproof.limits import Limits
from treeproof.submission.child import SpawnedChild
from treeproof.submission.conversation import Conversation
from treeproof.submission.remote import RemoteBackend
import os


def warm_up(python: str | None = None) -> None:
    """Start the fork server."""


@contextmanager
def open_submission(
    path: str | Path,
    *,
    interface: Mapping[str, Any] | None = None,
    folder: str | Path | None = None,
    limits: Limits = Limits(),
    python: str | Path | None = None,
    confinement: Literal["best_effort", "required", "off"] = "best_effort",
    grading: bool = False,
) -> Iterator[Backend]:
    session = [
        str(Path(path).resolve()),
        dict(interface or {}),
        folder and str(Path(folder).resolve()),
    ]
    argv = [
        str(python or sys.executable),
        str(Path(__file__).parent / "worker" / "__main__.py"),
        "session",
        json.dumps(session),
    ]
    env = {
        "PYTHONHASHSEED": "0",
        "OPENBLAS_NUM_THREADS": "1",
        "MPLBACKEND": "agg",
        "PATH": os.defpath,
    }
    with closing(
        RemoteBackend(lambda: Conversation(SpawnedChild(argv, env), limits, False), limits, grading)
    ) as backend:
        backend.load()
        yield backend


@contextmanager
def open_command(command: str, *, limits: Limits = Limits()) -> Iterator[Backend]:
    with closing(
        RemoteBackend(
            lambda: Conversation(SpawnedChild(shlex.split(command)), limits, True), limits, False
        )
    ) as backend:
        backend.load()
        yield backend
