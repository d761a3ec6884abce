"""From the rows at which a search cut its lines to the tree's thresholds and levels."""

import numpy as np

from treeproof.backends.encoding import Coded
from treeproof.backends.impurity import midpoints
from treeproof.backends.tree import Tree
from treeproof.reference.problem import Array


def assemble(table: Coded, *columns: Array) -> Tree:
    """Each node but the root comes with its first row, and with the row that stood before that.

    A first child may come with any of its rows.
    """
    sizes, loss, value, feature, branches, before, first = columns
    by_threshold = (branches > 0) & ~np.array(table.categorical).take(feature)
    cuts = midpoints(*_either_side(table.X, by_threshold, feature, branches, (before, first)))
    threshold = np.full(len(sizes), np.nan)
    threshold[by_threshold.nonzero()] = cuts
    level = np.full(len(sizes), -1)
    if any(table.categorical):
        by_level = ~by_threshold.repeat(branches)
        level[1:][by_level] = table.X[first[by_level], feature.repeat(branches)[by_level]]
    return Tree(feature, threshold, branches, level, sizes, loss, value)


def _either_side(
    X: Array, splits: Array, feature: Array, branches: Array, sides: tuple[Array, Array]
) -> list[Array]:
    """The values just below and just above each cut."""
    parents = splits.nonzero()[0]
    second, features = np.add.accumulate(branches)[parents] - 1, feature[parents]
    return [np.asarray(X[rows[second], features], np.float64) for rows in sides]
