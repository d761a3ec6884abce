"""How long each request may take.

Requests are grouped in kinds: a task with its sort of columns, or a function. A kind gets ample
time until one of its requests is lost to a hang or a death. Later ones get less, down to a margin
over what that kind has been seen to need, so that every case is still asked, and cheaply. Times are
multiples of `Limits.cpu_seconds`, so one setting scales them all.
"""

import math
import time
from collections import defaultdict
from dataclasses import dataclass

ORDINARY_ROWS = 24
SMALLEST_SIZE = 0.4
FEWEST_ROWS = 4

LOADING = 4
FIRST_IMPORTS = 1
SHORTEST = 0.05
MARGIN = 10
"""Times the slowest answer so far."""

# A kind is unproven until it has answered once. These bound the cost of one that never does.
RETRY = 0.25
KIND_TRIES = 8
KIND_BUDGET = 0.6
UNPROVEN_BUDGET = 3.4
LAST_TRY = 0.2
"""Past the budget, each kind that has not been tried still gets this."""
UNPROVEN_CEILING = 5.2

LOST_CEILING = 30
GRADING_CEILING = 120


@dataclass
class History:
    """What the requests of one kind have cost, in seconds."""

    proven: bool = False
    first: float | None = None
    """The first reply's time. It includes lazy imports, which come again after a restart."""
    pace: float = 0.0
    """The slowest later reply, scaled to an ordinary table."""
    faults: int = 0
    lost: float = 0.0


def size(rows: int) -> float:
    return max(rows / ORDINARY_ROWS, SMALLEST_SIZE)


class Allowance:
    def __init__(
        self, cpu_seconds: float, capped: bool = False, deadline: float = math.inf
    ) -> None:
        """`capped` also bounds the sum of the requests that are answered in time."""
        self._unit = cpu_seconds
        self._capped = capped
        self._deadline = deadline
        self._kinds: defaultdict[str, History] = defaultdict(History)
        self._warm: set[str] = set()
        self._load_seconds = 0.0
        self._lost = 0.0
        self._used = 0.0

    @property
    def loading(self) -> float:
        return LOADING * self._unit

    def seconds(self, kind: str, rows: int) -> float:
        """The limit for this request, or 0 if it is no longer worth asking."""
        if self._lost >= LOST_CEILING * self._unit or time.monotonic() > self._deadline:
            return 0.0
        if self._capped and self._used >= GRADING_CEILING * self._unit:
            return 0.0
        history = self._kinds[kind]
        imports = 0.0 if kind in self._warm else 2 * (history.first or 0.0)
        if not history.proven:
            return self._unproven(history, rows, imports)
        ample = self._unit * size(rows)
        enough = max(
            ample * 0.5**history.faults,
            SHORTEST * self._unit * max(size(rows), 1),
            MARGIN * history.pace * size(rows),
        )
        return min(ample, enough) + imports

    def _unproven(self, history: History, rows: int, imports: float) -> float:
        lost = sum(other.lost for other in self._kinds.values() if not other.proven)
        left = UNPROVEN_BUDGET * self._unit - self._load_seconds - lost
        last_try = LAST_TRY * self._unit
        if history.faults:
            hopeless = history.faults >= KIND_TRIES and history.lost >= KIND_BUDGET * self._unit
            if hopeless or left < last_try:
                return 0.0
            return min(RETRY * self._unit * size(rows) + imports, left)
        ample = (size(rows) + FIRST_IMPORTS) * self._unit
        if lost < last_try:
            return min(ample, max(left, (1 + FIRST_IMPORTS) * self._unit))
        if lost + self._load_seconds >= UNPROVEN_CEILING * self._unit:
            return 0.0
        return max(min(ample, left / 3), last_try)

    def never_answers(self, kind: str) -> bool:
        history = self._kinds[kind]
        return not history.proven and bool(history.faults or not self.seconds(kind, 0))

    def loaded(self, seconds: float) -> None:
        self._load_seconds = seconds
        self._warm.clear()

    def replied(self, kind: str, rows: int, seconds: float, proves: bool) -> None:
        """A fit alone `proves` nothing: the prediction may yet hang every time."""
        history = self._kinds[kind]
        history.proven |= proves
        if history.first is None:
            history.first = seconds
        if kind in self._warm:
            history.pace = max(history.pace, seconds * ORDINARY_ROWS / max(rows, FEWEST_ROWS))
        self._warm.add(kind)
        self._used += seconds

    def crashed(self, kind: str, seconds: float) -> None:
        """Endless recursion is a hang that ends in an exception."""
        self._kinds[kind].lost += seconds
        self._lost += seconds

    def lost(self, kind: str, seconds: float, restarts: bool) -> None:
        self._kinds[kind].faults += 1
        self.crashed(kind, seconds + (self._load_seconds if restarts else 0.0))
