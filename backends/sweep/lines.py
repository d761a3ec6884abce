"""The rows, sorted once by every feature."""

from functools import cached_property

import numpy as np

from treeproof.backends.sweep.tier import Tier
from treeproof.reference.problem import Array

CELLS = 2**15
"""How much is worked on at a time, so that the temporary arrays stay in the processor's cache."""

FEW = 2**13
"""The most cells in a small table."""


class Lines:
    """A line for each feature.

    Every line of `order` lists the same rows, node after node, sorted within each node by its
    feature. Splitting regroups the lines, so the values are never compared again.
    """

    def __init__(self, X: Array) -> None:
        self.rows, width = X.shape
        self.counting = np.arange(self.rows + 1)
        self.order = np.empty((width, self.rows), dtype=np.intp)
        self.ranks = np.empty(self.order.shape, dtype=np.min_scalar_type(self.rows))
        """By feature and row: how many distinct values are lower."""
        self.offsets = np.arange(0, X.size, self.rows)
        """By feature: where its ranks begin."""
        self.highest = np.empty(width, dtype=np.intp)
        """By feature: its highest rank."""
        for block in self.blocks(np.arange(width)):
            columns = X.T[block]
            self.order[block] = order = columns.argsort(1)
            places = _flatten(order)
            values = columns.take(places).reshape(order.shape)
            ranks = np.zeros(order.shape, dtype=self.ranks.dtype)
            np.add.accumulate(values[:, 1:] != values[:, :-1], 1, ranks.dtype, ranks[:, 1:])
            self.ranks[block[0] :].ravel()[places] = ranks.ravel()
            self.highest[block] = ranks[:, -1]

    def blocks(self, features: Array) -> list[Array]:
        step = CELLS // self.order.shape[1] or 1
        return [features[start : start + step] for start in range(0, len(features), step)]

    def repeats(self, order: Array, offsets: Array) -> Array:
        """For all of `order.ravel()` but the last, whether the next row has the same rank."""
        ranks = self.ranks.take(order + offsets).ravel()
        same: Array = ranks[1:] == ranks[:-1]
        return same

    def regroup(self, tier: Tier) -> None:
        """Sort the lines by node, and drop the rows that are not in this tier."""
        if len(tier.rows) == self.rows and len(tier.sizes) == 1:
            return
        self.order = self._resorted(tier) if self.ranks.size <= FEW else self._divided(tier)

    def _divided(self, tier: Tier) -> Array:
        """A stable sort, in place and in linear time."""
        (width, rows), nodes, kept = self.order.shape, len(tier.sizes), len(tier.rows)
        # The narrower the type, the fewer passes NumPy's radix sort makes.
        node_of_row = np.zeros(self.rows, dtype=np.min_scalar_type(nodes))
        node_of_row[tier.rows] = self.counting[1 : nodes + 1].repeat(tier.sizes)
        divided = self.order.ravel()[: width * kept].reshape(width, kept)
        step = CELLS // rows or 1
        for start in range(0, width, step):
            order = self.order[start : start + step]
            order = order.take(sorting_places(node_of_row.take(order))).reshape(order.shape)
            divided[start : start + step] = order[:, rows - kept :]
        return divided

    def _resorted(self, tier: Tier) -> Array:
        """Half as many calls, which are what a small table pays for."""
        by_cell, by_node, row_mask = self._keys
        keys = by_cell.take(tier.rows, 1)
        keys += by_node[: len(tier.sizes)].repeat(tier.sizes)
        keys.sort()
        keys &= row_mask
        return keys.astype(np.intp)

    @cached_property
    def _keys(self) -> tuple[Array, Array, Array]:
        """Node, rank and row share one integer."""
        bits = self.rows.bit_length()
        numbers = np.arange(self.rows, dtype=np.int32 if 3 * bits < 32 else np.int64)
        by_cell = self.ranks.astype(numbers.dtype) << bits | numbers
        return by_cell, numbers << 2 * bits, np.array(2**bits - 1, dtype=numbers.dtype)

    def places(self, feature: Array, tier: Tier) -> Array:
        """Where `order.ravel()` has each node's rows in the order of that node's feature."""
        size = len(tier.rows)
        places: Array = (feature * size).repeat(tier.sizes) + self.counting[:size]
        return places

    def sort_afresh(self, feature: Array, tier: Tier) -> Array:
        """Those same rows, without regrouping the lines."""
        ranks = self.ranks[feature.repeat(tier.sizes), tier.rows]
        keys = ranks + (tier.starts * self.rows).repeat(tier.sizes)
        rows: Array = tier.rows.take(keys.argsort())
        return rows


def sorting_places(keys: Array) -> Array:
    """The places in `keys.ravel()` that sort each line stably."""
    return _flatten(keys.argsort(1, "stable"))


def _flatten(positions: Array) -> Array:
    """From positions within each line to places in all the lines, in place."""
    places, length = positions.ravel(), positions.shape[1]
    if len(positions) > 1:
        places += np.arange(0, len(places), length).repeat(length)
    return places
