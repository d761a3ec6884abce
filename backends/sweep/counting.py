"""Where features have few values, counting each class by value is quicker than sweeping."""

import numpy as np

from treeproof.backends.impurity import count_loss
from treeproof.backends.sweep.gains import BARRED
from treeproof.backends.sweep.lines import CELLS, Lines
from treeproof.backends.sweep.tier import Tier
from treeproof.reference.problem import Array

MOST_VALUES = 32

COUNTS_PER_ROW = {"gini": 4, "accuracy": 4, "entropy": 2}
"""How many counts can be scored in the time that one row takes to sweep."""


def pays(tier: Tier, lines: Lines, criterion: str) -> bool:
    values = lines.highest.max() + 1
    affordable = COUNTS_PER_ROW.get(criterion, 0) * len(tier.rows)
    return bool(values <= MOST_VALUES and tier.targets.size * values < affordable)


def best_gains(tier: Tier, lines: Lines, y: Array, criterion: str, least: int) -> Array:
    """Of each feature (row) in each node (column), as a share of the node's loss."""
    (nodes, classes), values = tier.targets.shape, (lines.highest.max() + 1)
    labels, node_of_row = y[tier.rows].astype(np.intp), np.arange(nodes).repeat(tier.sizes)
    best = np.empty((len(lines.ranks), nodes))
    step = 2 * CELLS // (len(tier.rows) + classes * nodes * values) or 1
    for start in range(0, len(best), step):
        ranks = lines.ranks[start : start + step].take(tier.rows, axis=1)
        cells = ranks.astype(np.intp)
        cells += (labels * (len(ranks) * nodes) + node_of_row) * values
        cells += np.arange(len(ranks))[:, None] * (nodes * values)
        counts = np.bincount(cells.ravel(), minlength=classes * len(ranks) * nodes * values)
        counts = counts.reshape(classes, len(ranks), nodes, values)
        best[start : start + step] = _gains(tier, counts, criterion, least).max(axis=2)
    return best


def _gains(tier: Tier, counts: Array, criterion: str, least: int) -> Array:
    """Of a cut after each value, from the counts by class, feature, node and value."""
    sizes = np.add.reduce(counts)
    left = sizes.cumsum(axis=2)
    legal = (sizes > 0) & (left >= least) & (left <= tier.sizes[:, None] - least)
    cuts = legal.ravel().nonzero()[0]
    node, left = cuts // sizes.shape[2] % len(tier.sizes), left.take(cuts)
    counts[..., -1] -= tier.targets.T[:, None]  # So that one running sum serves them all.
    on_left = np.add.accumulate(counts.ravel(), out=counts.ravel()).reshape(len(counts), -1)
    on_left = on_left.take(cuts, axis=1)
    on_right = tier.targets.T.take(node, axis=1)
    on_right -= on_left
    loss = count_loss(on_left.T, left, criterion)
    loss += count_loss(on_right.T, tier.sizes[node] - left, criterion)
    gains = np.full(sizes.shape, BARRED)
    gains.ravel()[cuts] = 1 - loss / tier.loss[node]
    return gains
