"""From the reference's linked nodes to our flat arrays."""

from collections import deque
from typing import Any

import numpy as np

from treeproof.backends.encoding import Coded
from treeproof.backends.impurity import criterion_of
from treeproof.backends.tree import LEAF, Tree
from treeproof.reference import growing
from treeproof.reference.losses import LOSSES
from treeproof.reference.problem import Params
from treeproof.reference.tree import Multiway, Threshold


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
