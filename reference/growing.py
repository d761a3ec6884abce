"""Growing a tree greedily: at each node take the best split, until a rule says stop."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from treeproof.reference.losses import CRITERIA, ERRORS, LOSSES, TIE, Loss
from treeproof.reference.problem import Array, Params, Table
from treeproof.reference.tree import Multiway, Node, Split, Threshold


def grow(table: Table, params: Params) -> Node:
    loss = LOSSES[params.criterion or CRITERIA[table.task][0]]
    labels = None
    if table.task == "classification":
        labels, numbered = np.unique(table.y, return_inverse=True)
        table = replace(table, y=numbered)

    root = leaf(table, labels)
    waiting = [(root, table, 0)]
    while waiting:
        node, rows, depth = waiting.pop()
        if must_stop(rows.y, depth, params):
            continue
        scored = score_candidates(rows, loss, params.min_samples_leaf)
        if not scored:  # `stop.exhausted`: nothing tells these rows apart.
            continue

        # Any tied split is legal. We take the first: first feature, then lowest threshold.
        lowest, tie = min(scored.values()), TIE * loss(rows.y)
        best = next(split for split, total in scored.items() if total <= lowest + tie)

        # `stop.min_gain`. By default even a gain of zero is enough (`stop.zero_gain`): on XOR
        # the first split gains nothing, and the second gains everything.
        gain = loss(rows.y) - lowest
        if gain + tie < params.min_gain * len(table):
            continue

        node.split = best
        for branch in best.partition(rows.X[:, best.feature]):
            part = rows.take(branch)
            node.children.append(leaf(part, labels))
            waiting.append((node.children[-1], part, depth + 1))
    return root


def leaf(rows: Table, labels: Array | None) -> Node:
    """Predict the mean (`leaf.mean`) or the most common label (`leaf.majority`).

    The class shares are the probabilities (`leaf.probability`). Of tied labels, the smallest wins.
    """
    error = ERRORS[rows.task](rows.y)
    if labels is None:
        return Node(len(rows), float(rows.y.mean()), None, error)
    counts = np.bincount(rows.y, minlength=len(labels))
    return Node(len(rows), labels[counts.argmax()], counts / len(rows), error)


def must_stop(y: Array, depth: int, params: Params) -> bool:
    """The rules that need no look at the features."""
    pure = bool((y == y[0]).all())  # `stop.exhausted`
    too_deep = params.max_depth is not None and depth >= params.max_depth  # `stop.depth`
    too_small = len(y) < params.min_samples_split  # `stop.min_samples`
    return pure or too_deep or too_small


def score_candidates(rows: Table, loss: Loss, min_samples_leaf: int = 1) -> dict[Split, float]:
    """A split's loss is the sum of its branches' losses (`split.best`)."""
    scored = {}
    for split in candidates(rows):
        branches = [rows.y[branch] for branch in split.partition(rows.X[:, split.feature])]
        if min(map(len, branches)) >= min_samples_leaf:
            scored[split] = sum(map(loss, branches))
    return scored


def candidates(rows: Table) -> list[Split]:
    """Every way to split these rows.

    A categorical feature offers one split, with a branch per level (`split.multiway`). Below it
    the feature has one level left, so it is never used twice. A numeric feature offers the
    midpoint of each pair of adjacent distinct values (`split.midpoint`).
    """
    splits: list[Split] = []
    for feature, is_categorical in enumerate(rows.categorical):
        values = sorted(set(rows.X[:, feature].tolist()))
        if not is_categorical:
            splits += [Threshold(feature, midpoint(low, high)) for low, high in pairwise(values)]
        elif len(values) > 1:
            splits.append(Multiway(feature, tuple(values)))
    return splits


def midpoint(low: float, high: float) -> float:
    """Halving first avoids overflow. If no float lies between the two, `low` separates them."""
    return max(low, min(low / 2 + high / 2, math.nextafter(high, low)))
