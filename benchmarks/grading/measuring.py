"""The wall time of a command, and the memory of all of its processes together."""

import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.5


@dataclass
class Cost:
    seconds: float = 0.0
    megabytes: float = 0.0
    """The highest sum of resident sizes. Shared pages count each time, so it errs high."""


def measure(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> Cost:
    cost, done = Cost(), threading.Event()
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        watched = psutil.Process(process.pid)
        threading.Thread(target=_sample, args=(watched, cost, done), daemon=True).start()
        status = process.wait()
        cost.seconds = time.perf_counter() - start
        done.set()
        if status:
            log.seek(0)
            raise SystemExit(f"{log.read()}\n{' '.join(command)} exited with {status}.")
    return cost


def _sample(process: psutil.Process, cost: Cost, done: threading.Event) -> None:
    while not done.wait(SAMPLE_SECONDS):
        resident = 0
        with suppress(psutil.NoSuchProcess):
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    resident += member.memory_info().rss
        cost.megabytes = max(cost.megabytes, resident / 2**20)
