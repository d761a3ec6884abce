"""Between the reference's linked nodes and our flat arrays."""

from collections import deque
from typing import Any

import numpy as np

from treeproof.backends.encoding import Coded, Encoding
from treeproof.backends.impurity import criterion_of
from treeproof.backends.tree import LEAF, Tree
from treeproof.reference import growing
from treeproof.reference.losses import LOSSES
from treeproof.reference.problem import Params
from treeproof.reference.tree import Multiway, Node, Threshold


def grow(table: Coded, params: Params) -> Tree:
    """The tree that the reference grows, laid flat."""
    X, loss = table.X.astype(np.float64), LOSSES[criterion_of(table, params)]
    nodes: list[tuple[Any, ...]] = []
    root = growing.grow(Coded(X, table.y, table.task, table.categorical), params)
    waiting = deque([(root, np.arange(len(table)), -1)])
    while waiting:
        node, rows, level = waiting.popleft()
        split, y = node.split, table.y[rows]
        feature = LEAF if split is None else split.feature
        threshold = split.threshold if isinstance(split, Threshold) else np.nan
        value = np.bincount(y, minlength=table.classes) if table.classes else node.prediction
        nodes.append((feature, threshold, len(node.children), level, len(y), float(loss(y)), value))
        if split is not None:
            levels = map(int, split.levels) if isinstance(split, Multiway) else (-1, -1)
            parts = (rows[branch] for branch in split.partition(X[rows, feature]))
            waiting.extend(zip(node.children, parts, levels, strict=True))
    return Tree(*map(np.array, zip(*nodes, strict=True)))


def link(tree: Tree, encoding: Encoding, max_depth: int | None = None) -> Node:
    """The reference's form of a flat tree. At `max_depth`, a split has no children."""
    deepest = tree.tiers[-1 if max_depth is None else min(max_depth, tree.depth)]
    indices = np.arange(deepest.stop)
    shares = [None] * len(indices) if encoding.labels is None else list(tree.probabilities(indices))
    predictions = encoding.targets(tree.prediction[indices]).tolist()
    nodes = list(map(Node, tree.rows.tolist(), predictions, shares, map(float, tree.error)))
    for index in tree.branches[indices].nonzero()[0].tolist():
        feature, children = int(tree.feature[index]), tree.children(index)
        levels = encoding.levels[feature]
        nodes[index].children = nodes[children.start : children.stop]
        nodes[index].split = (
            Threshold(feature, float(tree.threshold[index]))
            if levels is None
            else Multiway(feature, tuple(levels[tree.level[child]] for child in children))
        )
    return nodes[0]
