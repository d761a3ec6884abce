"""A tree as flat arrays, which every backend of ours grows and every estimator holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treeproof.reference.losses import TIE
from treeproof.reference.problem import Array

LEAF = -1


@dataclass(frozen=True, eq=False)
class Tree:
    """One entry per node, breadth first: node 0 is the root, and siblings are neighbours."""

    feature: Array
    """The feature that the node splits on, or `LEAF`."""
    threshold: Array
    """Values up to it take the first child. NaN at a leaf and at a multiway split."""
    branches: Array
    """The number of children."""
    level: Array
    """The code of the level that leads here from a multiway split, or -1."""
    rows: Array
    """The number of training rows."""
    loss: Array
    """Those rows' total loss under the criterion."""
    value: Array
    """Their mean target, or a row with their count in each class."""

    def __len__(self) -> int:
        return len(self.feature)

    @cached_property
    def first_child(self) -> Array:
        """The children of node i are `first_child[i]` up to `first_child[i + 1]`."""
        return np.concatenate(([1], self.branches)).cumsum()

    @cached_property
    def parent(self) -> Array:
        """-1 at the root."""
        return np.concatenate(([-1], np.arange(len(self)).repeat(self.branches)))

    @cached_property
    def tiers(self) -> list[slice]:
        """The nodes at each depth."""
        tiers = [slice(0, 1)]
        while (start := tiers[-1].stop) < len(self):
            tiers.append(slice(start, int(self.first_child[start])))
        return tiers

    @cached_property
    def prediction(self) -> Array:
        """The mean, or the number of the most common class. Of tied classes, the first wins."""
        return self.value if self.value.ndim == 1 else self.value.argmax(axis=1)

    @cached_property
    def error(self) -> Array:
        """The mistakes, or the squared error, of that prediction on the node's training rows."""
        return self.loss if self.value.ndim == 1 else self.rows - self.value.max(axis=1)

    @cached_property
    def has_multiway(self) -> bool:
        return bool(self.level.max() >= 0)

    @property
    def depth(self) -> int:
        return len(self.tiers) - 1

    @property
    def n_leaves(self) -> int:
        return int(np.count_nonzero(self.feature == LEAF))

    @property
    def training_error(self) -> float:
        """The share of wrong labels, or the mean squared error."""
        return float(self.error[self.branches == 0].sum() / self.rows[0])

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node + 1])

    def fall(self, totals: Array) -> Array:
        """How much lower each split makes one of the nodes' totals, such as `loss` or `error`."""
        fall = totals - np.bincount(self.parent[1:], totals[1:], len(self))
        return np.where(fall > TIE * totals, fall, 0.0)

    def probabilities(self, nodes: Array) -> Array:
        shares: Array = self.value.take(nodes, axis=0) / self.rows.take(nodes)[:, None]
        return shares

    def walk(self, max_depth: int | None = None) -> Iterator[tuple[int, int]]:
        """Each node with its depth, in the order in which a printed tree lists them."""
        waiting = [(0, 0)]
        while waiting:
            node, depth = waiting.pop()
            yield node, depth
            if depth != max_depth:
                waiting += [(child, depth + 1) for child in reversed(self.children(node))]

    def keeping(self, splits: Array) -> "Tree":
        """The subtree in which only the nodes marked in `splits` may still split."""
        kept = np.ones(len(self), dtype=bool)
        for tier in self.tiers[1:]:
            parents = self.parent[tier]
            kept[tier] = kept[parents] & splits[parents]
        return Tree(
            np.where(splits, self.feature, LEAF)[kept],
            np.where(splits, self.threshold, np.nan)[kept],
            np.where(splits, self.branches, 0)[kept],
            self.level[kept],
            self.rows[kept],
            self.loss[kept],
            self.value[kept],
        )
