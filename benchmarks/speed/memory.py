"""The memory that one fit adds to a fresh process, at its peak."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import psutil

from benchmarks.speed import contenders
from benchmarks.speed.data import friedman


def measure(rows: int, criterion: str, dtype: str) -> tuple[float, float]:
    """The CPU seconds, and the extra memory as a multiple of the size of X."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_fit, rows, criterion, dtype).result()


def _fit(rows: int, criterion: str, dtype: str) -> tuple[float, float]:
    contenders.treeproof(friedman(50, 20, criterion, dtype=dtype), backend="compiled").fit()
    task = friedman(rows, 20, criterion, dtype=dtype)
    before, start = psutil.Process().memory_info().rss, time.process_time()
    contenders.treeproof(task).fit()
    seconds = time.process_time() - start
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return seconds, (peak - before) / task.X.nbytes
