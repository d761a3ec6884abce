"""Pruning a flat tree by error + λ·leaves, for many depths and many λ in one pass."""

from collections.abc import Iterator

import numpy as np

from treeproof.backends.tree import Tree
from treeproof.reference.losses import TIE
from treeproof.reference.problem import Array


def prune(tree: Tree, leaf_penalty: float) -> Tree:
    if leaf_penalty == 0:
        return tree
    splits = np.zeros(len(tree), dtype=bool)
    for tier, pays in verdicts(tree, np.array([tree.depth]), np.array([leaf_penalty])):
        splits[tier] = pays[:, 0]
    return tree.keeping(splits)


def verdicts(tree: Tree, depths: Array, penalties: Array) -> Iterator[tuple[slice, Array]]:
    """From the deepest tier up: whether each node (row) keeps its split in each setting (column).

    Setting i cuts the tree at `depths[i]`, then prunes with `penalties[i]`. The result is the tree
    that a fresh fit would give, because no split depends on what grows below it.
    """
    lowest = np.empty((0, len(depths)))
    for depth, tier in reversed(list(enumerate(tree.tiers))):
        pays = (tree.branches[tier, None] > 0) & (depth < depths)
        if penalties.any():
            as_leaf = tree.error[tier, None] / tree.rows[0] + penalties
            as_split = add_children(tree, tier, lowest)
            pays &= (as_split < as_leaf * (1 - TIE)) | (penalties == 0)
            lowest = np.where(pays, as_split, as_leaf)
        yield tier, pays


def add_children(tree: Tree, tier: slice, below: Array) -> Array:
    """For each node of the tier, the sum of its children's rows of `below`."""
    sums = np.zeros((tier.stop - tier.start, below.shape[1]))
    parents = tree.branches[tier].nonzero()[0]
    sums[parents] = np.add.reduceat(below, tree.first_child[tier][parents] - tier.stop)
    return sums
