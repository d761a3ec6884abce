"""From the rows at which a search cut its lines to the tree's thresholds and levels."""

import numpy as np

from treeproof.backends.encoding import Coded
from treeproof.backends.impurity import midpoints
from treeproof.backends.tree import Tree
from treeproof.reference.problem import Array


def assemble(table: Coded, *columns: Array) -> Tree:
    """Each node but the root comes with its first row, and with the row that stood before that."""
    sizes, loss, value, feature, branches, before, first = columns
    by_threshold = (branches > 0) & ~np.array(table.categorical).take(feature)
    parents = by_threshold.nonzero()[0]
    second, features = np.add.accumulate(branches)[parents] - 1, feature[parents]
    threshold = np.full(len(sizes), np.nan)
    threshold[parents] = midpoints(*(table.X[rows[second], features] for rows in (before, first)))
    level = np.full(len(sizes), -1)
    if any(table.categorical):
        by_level = ~by_threshold.repeat(branches)
        level[1:][by_level] = table.X[first[by_level], feature.repeat(branches)[by_level]]
    return Tree(feature, threshold, branches, level, sizes, loss, value)
