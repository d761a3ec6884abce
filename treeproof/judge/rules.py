"""One reading of how a backend builds its trees."""

from dataclasses import dataclass, fields, replace
from functools import cache

from treeproof.judge.steps import LECTURES, Steps

DEEPEST_MEASURED = 8
"""A hidden depth limit of this value means this deep or deeper."""
SUBTYPES = {
    "erratic": "stop",  # Rounding decides whether a gain of zero is enough.
    "one_vs_rest but the first": "one_vs_rest",  # As with get_dummies(drop_first=True).
    "ordered by appearance": "ordered",  # As with factorize.
}
"""Values that the judge tells apart, and the convention that each is reported as."""


@dataclass(frozen=True, eq=False)
class Mistake:
    id: str
    clause: str
    diagnosis: str
    steps: Steps
    needs: frozenset[str] = frozenset()
    """The task, column kind, criterion or supported words that it can occur with."""


@dataclass(frozen=True)
class Rules:
    """The defaults are the lectures'. `treeproof.clauses.CONVENTIONS` lists the other values."""

    criterion: str
    threshold: str = "midpoint"
    zero_gain: str = "split"
    depth: str = "edges"
    categories: str = "multiway"
    pruning: str = "bottom_up"
    hidden_gain: float = 0.0
    hidden_depth: int | None = None
    hidden_split: int = 2
    hidden_leaf: int = 1
    mistakes: tuple[Mistake, ...] = ()
    prices_own_leaves: bool = False
    """Whether pruning counts the errors of mistaken leaves, and not those of the right ones."""

    @property
    def steps(self) -> Steps:
        return _merged(self.mistakes)

    @property
    def departures(self) -> list[str]:
        """The fields in which these rules are not the lectures'."""
        plain = Rules(self.criterion)
        return [f.name for f in fields(self) if getattr(self, f.name) != getattr(plain, f.name)]


@cache
def varied(steps: Steps) -> set[str]:
    return {f.name for f in fields(Steps) if getattr(steps, f.name) != getattr(LECTURES, f.name)}


@cache
def _merged(mistakes: tuple[Mistake, ...]) -> Steps:
    changes = {name: getattr(m.steps, name) for m in mistakes for name in varied(m.steps)}
    return replace(LECTURES, **changes) if changes else LECTURES
