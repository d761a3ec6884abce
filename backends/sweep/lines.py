"""The rows, sorted once by every feature."""

import numpy as np

from treeproof.reference.problem import Array

CELLS = 2**15
"""How much is worked on at a time, so that the temporary arrays stay in the processor's cache."""


class Lines:
    """A line for each of some features.

    Every line of `order` lists the same rows, node after node, sorted within each node by its
    feature. Splitting regroups the lines stably, so they never need sorting again.
    """

    def __init__(self, X: Array, features: Array, *, tied: bool = False) -> None:
        self.features = features
        self.order = np.empty((len(features), len(X)), dtype=np.intp)
        self.ranks = np.zeros(self.order.shape, dtype=np.min_scalar_type(len(X)))
        """Equal for rows with equal values. Unused unless `tied`."""
        self.offsets = np.arange(0, self.order.size, len(X))[:, None]
        self.tied = tied
        blocks = self.blocks()
        for block in blocks:
            columns = X.T[features[block]]
            self.order[block] = order = columns.argsort(axis=1)
            values = columns.take(order + self.offsets[: len(order)])
            rises = values[:, 1:] != values[:, :-1]
            self.tied |= not rises.all()
            if self.tied or len(blocks) > 1:
                self.ranks.ravel()[order[:, 1:] + self.offsets[block]] = rises.cumsum(axis=1)

    def blocks(self) -> list[slice]:
        lines, rows = self.order.shape
        step = CELLS // rows or 1
        return [slice(start, start + step) for start in range(0, lines, step)]

    def repeats(self, order: Array, offsets: Array) -> Array:
        """For all positions but the last, whether the next row has the same value."""
        ranks = self.ranks.take(order + offsets)
        same: Array = ranks[:, 1:] == ranks[:, :-1]
        return same

    def regroup(self, child_of_row: Array, kept: int) -> None:
        """Sort the lines by child, in place. Children count from 1, and rows with 0 are dropped."""
        lines, rows = self.order.shape
        regrouped = self.order.ravel()[: lines * kept].reshape(lines, kept)
        for block in self.blocks():
            order = self.order[block]
            places = child_of_row.take(order).argsort(axis=1, kind="stable")[:, rows - kept :]
            regrouped[block] = order.take(places + np.arange(0, order.size, rows)[:, None])
        self.order = regrouped
