"""Timing on one thread by CPU seconds, which other work on the machine disturbs least."""

import time
from collections.abc import Callable
from typing import Any

from threadpoolctl import threadpool_limits


def best_time(work: Callable[[], Any], budget: float = 1.0) -> tuple[float, Any]:
    """The fastest of as many runs as begin within the budget, and what the last one returned."""
    times: list[float] = []
    with threadpool_limits(1):
        while sum(times) < budget:
            start = time.process_time()
            result = work()
            times.append(time.process_time() - start)
    return min(times), result
