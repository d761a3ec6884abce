"""How long each request may take.

A request gets ample time until one of its kind is lost to a hang or a death. The later ones then
get what that kind has been seen to need, so that every case is still asked, and cheaply. Times are
multiples of `Limits.cpu_seconds`, so one setting scales them all.
"""

from collections import defaultdict
from dataclasses import dataclass

ORDINARY_ROWS = 24
SMALLEST_SIZE = 0.4

LOADING = 4
FIRST_IMPORTS = 1
UNPROVEN = 0.25
"""For a kind that has been lost and never answered."""
SHORTEST = 0.05
MARGIN = 10
"""Times the slowest answer so far."""

UNPROVEN_TRIES = 8
UNPROVEN_BUDGET = 3.4
"""Once kinds that never answer have cost this much, each new kind gets one short try."""
LAST_TRY = 0.2
UNPROVEN_CEILING = 5.2
TOTAL_CEILING = 30


@dataclass
class History:
    """What the requests of one kind have cost, in seconds."""

    answered: bool = False
    first: float | None = None
    """The first reply's time. It includes lazy imports, which come again after a restart."""
    pace: float = 0.0
    """The slowest later reply, scaled to an ordinary table."""
    faults: int = 0
    lost: float = 0.0


def size(rows: int) -> float:
    return max(rows / ORDINARY_ROWS, SMALLEST_SIZE)


class Allowance:
    def __init__(self, cpu_seconds: float) -> None:
        self._unit = cpu_seconds
        self._kinds: defaultdict[str, History] = defaultdict(History)
        self._warm: set[str] = set()
        self._load_seconds = 0.0

    @property
    def loading(self) -> float:
        return LOADING * self._unit

    def seconds(self, kind: str, rows: int) -> float:
        """The limit for this request, or 0 if it is no longer worth asking."""
        history = self._kinds[kind]
        if sum(other.lost for other in self._kinds.values()) >= TOTAL_CEILING * self._unit:
            return 0.0
        if not history.answered:
            return self._unproven(history, rows)
        limit = self._unit * size(rows)
        if history.faults:
            shortest = SHORTEST * self._unit * max(size(rows), 1)
            limit = min(limit, max(shortest, MARGIN * history.pace * size(rows)))
        return limit if kind in self._warm else limit + 2 * (history.first or 0)

    def _unproven(self, history: History, rows: int) -> float:
        spent = self._load_seconds + sum(
            other.lost for other in self._kinds.values() if not other.answered
        )
        left = UNPROVEN_BUDGET * self._unit - spent
        if history.faults:
            if history.faults >= UNPROVEN_TRIES or left < LAST_TRY * self._unit:
                return 0.0
            return min(UNPROVEN * self._unit * size(rows) + 2 * (history.first or 0), left)
        ample = (size(rows) + FIRST_IMPORTS) * self._unit
        if spent == self._load_seconds:
            return min(ample, max(left, (1 + FIRST_IMPORTS) * self._unit))
        if spent + self._load_seconds >= UNPROVEN_CEILING * self._unit:
            return 0.0
        return max(min(ample, left / 3), LAST_TRY * self._unit)

    def loaded(self, seconds: float) -> None:
        self._load_seconds = seconds
        self._warm.clear()

    def replied(self, kind: str, rows: int, seconds: float, complete: bool) -> None:
        """A fit alone is not `complete`: the prediction may yet hang every time."""
        history = self._kinds[kind]
        history.answered |= complete
        if history.first is None:
            history.first = seconds
        if kind in self._warm:
            history.pace = max(history.pace, seconds / size(rows))
        self._warm.add(kind)

    def lost(self, kind: str, seconds: float) -> None:
        history = self._kinds[kind]
        history.faults += 1
        history.lost += seconds + self._load_seconds
