"""The `naive` search: every candidate is scored from scratch, so a node of n rows costs O(n²)."""

from collections import deque
from typing import Any

import numpy as np

from treeproof.backends.encoding import Coded
from treeproof.backends.impurity import count_loss, criterion_of, midpoints, summarise
from treeproof.backends.tree import LEAF, Tree
from treeproof.reference.losses import TIE
from treeproof.reference.problem import Array, Params

CELLS = 2**16
"""How many pairs of a candidate and a row are compared at a time."""


def grow(table: Coded, params: Params) -> Tree:
    criterion = criterion_of(table, params)
    nodes: list[tuple[Any, ...]] = []
    waiting = deque([(np.arange(len(table)), 0, -1)])
    while waiting:
        rows, depth, level = waiting.popleft()
        X, y = table.X[rows], table.y[rows]
        node = summarise(y, np.array([0]), np.array([len(y)]), criterion, table.classes)
        feature, threshold, parts = LEAF, np.nan, []
        if node.impure[0] and depth != params.max_depth and len(y) >= params.min_samples_split:
            terms = _terms(y, node.residuals, table.classes)
            least = params.min_gain * len(table)
            scorer = _Scorer(terms, criterion, params.min_samples_leaf)
            feature, threshold = scorer.best(X, table.categorical, node.loss[0], least)
        if feature != LEAF:
            parts = _branches(X[:, feature], threshold)
        nodes.append((feature, threshold, len(parts), level, len(y), node.loss[0], node.value[0]))
        waiting.extend((rows[part], depth + 1, code) for code, part in parts)
    return Tree(*map(np.array, zip(*nodes, strict=True)))


def _terms(y: Array, residuals: Array | None, classes: int) -> Array:
    """What each row adds to its branch: a count of 1, then its class or its residual's powers."""
    if residuals is None:
        return np.column_stack([np.ones(len(y)), y[:, None] == np.arange(classes)])
    return np.column_stack([np.ones(len(y)), residuals, residuals**2])


def _branches(column: Array, threshold: float) -> list[tuple[int, Array]]:
    """Each branch's level, and which rows take it."""
    if np.isnan(threshold):
        return [(int(level), column == level) for level in np.unique(column)]
    left = column <= np.float64(threshold)
    return [(-1, left), (-1, ~left)]


class _Scorer:
    """Scores the candidates of one node."""

    def __init__(self, terms: Array, criterion: str, min_samples_leaf: int) -> None:
        self.terms, self.criterion, self.min_samples_leaf = terms, criterion, min_samples_leaf

    def best(
        self, X: Array, categorical: tuple[bool, ...], loss: float, least_gain: float
    ) -> tuple[int, float]:
        scored = [
            self.candidates(column.astype(np.float64), multiway)
            for column, multiway in zip(X.T, categorical, strict=True)
        ]
        lowest = min((totals.min(initial=np.inf) for _, totals in scored), default=np.inf)
        if loss - lowest + TIE * loss >= least_gain:
            for feature, (thresholds, totals) in enumerate(scored):
                tied = thresholds[totals <= lowest + TIE * loss]
                if len(tied):
                    return feature, tied[0]
        return LEAF, np.nan

    def candidates(self, column: Array, multiway: bool) -> tuple[Array, Array]:
        """This feature's thresholds, and the loss of each."""
        values = np.unique(column)
        if len(values) == 1:
            return np.empty(0), np.empty(0)
        if multiway:
            return np.array([np.nan]), self.losses(np.equal, column, values).sum(keepdims=True)
        thresholds = midpoints(values[:-1], values[1:])
        left = self.losses(np.less_equal, column, thresholds)
        return thresholds, left + self.losses(np.greater, column, thresholds)

    def losses(self, compare: np.ufunc, column: Array, values: Array) -> Array:
        """For each value, the loss of the rows that compare so with it."""
        step = max(1, CELLS // len(column))
        blocks = (values[start : start + step, None] for start in range(0, len(values), step))
        sums = np.concatenate([compare(column, block) @ self.terms for block in blocks])
        sizes = sums[:, 0]
        if self.criterion == "squared_error":
            loss = sums[:, 2] - sums[:, 1] ** 2 / sizes
        else:
            loss = count_loss(sums[:, 1:], sizes, self.criterion)
        return np.where(sizes >= self.min_samples_leaf, loss, np.inf)
