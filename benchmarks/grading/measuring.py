"""What a command costs, with all of its processes together."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.25


@dataclass
class Cost:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    megabytes: float = 0.0
    """The highest sum of resident sizes. Shared pages count each time, so it errs high."""

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s wall {self.cpu_seconds:7.2f} s CPU {self.megabytes:5.0f} MB"


def measure(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> Cost:
    cost, done = Cost(), threading.Event()
    with tempfile.TemporaryFile("w+") as log:
        start, before = time.perf_counter(), _children_cpu()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        watched = psutil.Process(process.pid)
        threading.Thread(target=_sample, args=(watched, cost, done), daemon=True).start()
        status = process.wait()
        cost.seconds = time.perf_counter() - start
        cost.cpu_seconds = _children_cpu() - before
        done.set()
        if status:
            log.seek(0)
            raise SystemExit(f"{log.read()}\n{' '.join(command)} exited with {status}.")
    return cost


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _sample(process: psutil.Process, cost: Cost, done: threading.Event) -> None:
    while not done.wait(SAMPLE_SECONDS):
        resident = 0
        with suppress(psutil.NoSuchProcess):
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    resident += member.memory_info().rss
        cost.megabytes = max(cost.megabytes, resident / 2**20)
