"""A case's table as bit masks, so that any set of rows is one integer and can key a memo."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from treeproof.reference.losses import LOSSES
from treeproof.reference.problem import Task

Mask = int
Column = list[tuple[Any, Mask]]
"""A column's distinct values in order, each with the rows that hold it."""


class Split(NamedTuple):
    feature: int
    branches: tuple[Mask, ...]
    gap: tuple[float, float] | None = None
    """For a numeric feature: the adjacent values that the threshold lies between."""
    levels: tuple[tuple[Any, ...], ...] = ()
    """For a categorical feature: the levels of each branch."""
    threshold: float | None = None
    """Set where a mistake fixes the threshold."""
    scored_as: tuple[Mask, ...] | None = None
    """Set where a mistake scores other branches than it builds."""


class Layout:
    def __init__(
        self,
        X: Sequence[Sequence[Any]],
        y: Sequence[Any],
        probes: Sequence[Sequence[Any]],
        categorical: tuple[bool, ...],
        task: Task,
    ) -> None:
        self.X, self.y, self.categorical, self.task = X, y, categorical, task
        self.all_rows = (1 << len(y)) - 1
        self.all_probes = (1 << len(probes)) - 1
        features = range(len(categorical))
        self.columns = [column([row[feature] for row in X]) for feature in features]
        self.probe_columns = [column([row[feature] for row in probes]) for feature in features]
        self.classes = column(y)
        self.memo: dict[Any, Any] = {}
        """What the judge has worked out about this table, shared by every backend that it meets."""
        self._values = np.array(y)
        self._squared_errors: dict[Mask, float] = {}

    def learn_from(self, other: "Layout") -> None:
        """`other` has the same table with other probes, so the same moves are legal in it."""
        self.memo = {key: value for key, value in other.memo.items() if not isinstance(key, str)}

    def targets(self, rows: Mask) -> list[Any]:
        return [self.y[row] for row in members(rows)]

    def counts(self, rows: Mask) -> tuple[int, ...]:
        return tuple([(rows & holders).bit_count() for _, holders in self.classes])

    def present(self, feature: int, rows: Mask) -> Column:
        return [
            (value, here) for value, holders in self.columns[feature] if (here := rows & holders)
        ]

    def is_pure(self, rows: Mask) -> bool:
        return any(rows & holders == rows for _, holders in self.classes)

    def impurity(self, criterion: str, rows: Mask) -> float:
        """The reference's loss, per row."""
        if criterion != "squared_error":
            return _impurity_of_counts(criterion, self.counts(rows))
        if rows not in self._squared_errors:
            y = self._values.take(members(rows))
            self._squared_errors[rows] = LOSSES[criterion](y) / len(y) if len(y) > 1 else 0.0
        return self._squared_errors[rows]

    def probes_up_to(self, feature: int, limit: float, inclusive: bool = True) -> Mask:
        mask = 0
        for value, holders in self.probe_columns[feature]:
            if value > limit or (value == limit and not inclusive):
                break
            mask |= holders
        return mask

    def probes_among(self, feature: int, levels: Sequence[Any]) -> Mask:
        return sum(holders for value, holders in self.probe_columns[feature] if value in levels)


def column(values: Sequence[Any]) -> Column:
    holders: dict[Any, Mask] = {}
    for row, value in enumerate(values):
        holders[value] = holders.get(value, 0) | 1 << row
    return sorted(holders.items())


def members(mask: Mask) -> list[int]:
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return found


@lru_cache(maxsize=1 << 16)
def _impurity_of_counts(criterion: str, counts: tuple[int, ...]) -> float:
    return LOSSES[criterion](np.repeat(np.arange(len(counts)), counts)) / sum(counts)
