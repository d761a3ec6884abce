"""Sending rows down a flat tree, many in step, so that the processor need not wait for any one."""

import numpy as np

from treeproof.backends.compiled.jit import at, helper, kernel
from treeproof.backends.compiled.sorting import flat
from treeproof.backends.tree import Tree
from treeproof.reference.problem import Array

BATCH = 128


def route(tree: Tree, X: Array) -> Array:
    """The node at which each row stops."""
    stops = np.zeros(len(X), dtype=np.intp)
    if len(tree) > 1:
        splits = tree.feature, tree.threshold, tree.first_child, tree.level
        _route(*splits, *flat(X), np.empty(BATCH, dtype=np.uintp), stops)
    return stops


@kernel
def _route(
    feature: Array,
    threshold: Array,
    first_child: Array,
    level: Array,
    cells: Array,
    row_step: int,
    feature_step: int,
    moving: Array,
    stops: Array,
) -> None:
    for first in range(0, len(stops), BATCH):
        count = min(BATCH, len(stops) - first)
        for turn in range(count):
            moving[turn] = first + turn
        while count:
            turns, count = count, 0
            for turn in range(turns):
                row = moving[turn]
                node = at(stops[row])
                value = cells[row * at(row_step) + at(feature[node] * feature_step)]
                child = first_child[node] + (value > threshold[node])
                if threshold[node] != threshold[node]:
                    child = _by_level(level, child, first_child[node + at(1)], value)
                    if child == 0:
                        continue
                stops[row], moving[at(count)] = child, row
                count += feature[at(child)] >= 0


@helper
def _by_level(level: Array, first: int, stop: int, code: float) -> int:
    """The child with this level, or 0. Siblings are sorted by level."""
    count = stop - first
    while count > 1:
        half = count >> 1
        first += half * (level[at(first + half)] <= code)
        count -= half
    return first if level[at(first)] == code else 0
