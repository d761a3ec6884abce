"""How badly one leaf would describe a group of targets.

Each loss is a total over the rows: the group's size times its impurity. Adding the losses of a
split's branches therefore weights each branch by its size (`split.best`).
"""

import math
from collections.abc import Callable

import numpy as np

from treeproof.reference.problem import Array, Task

Loss = Callable[[Array], float]


def class_counts(y: Array) -> list[int]:
    """The rows in each class that is present. Classes are numbered 0, 1, 2, …"""
    return [count for count in np.bincount(y).tolist() if count > 0]


def mistakes(y: Array) -> float:
    """The rows that a majority vote gets wrong. The fewer, the higher the accuracy."""
    return len(y) - max(class_counts(y))


def gini(y: Array) -> float:
    """n · Σ p·(1 − p), where p is each class's share of the n rows."""
    return sum(count * (len(y) - count) for count in class_counts(y)) / len(y)


def entropy(y: Array) -> float:
    """n · Σ p·log₂(1/p)."""
    return sum(count * math.log2(len(y) / count) for count in class_counts(y))


def squared_error(y: Array) -> float:
    """Σ (y − mean)²."""
    residuals = y - y.sum() / len(y)
    return float(residuals @ residuals)


LOSSES: dict[str, Loss] = {
    "accuracy": mistakes,
    "gini": gini,
    "entropy": entropy,
    "squared_error": squared_error,
}
CRITERIA: dict[Task, tuple[str, ...]] = {
    "classification": ("gini", "entropy", "accuracy"),
    "regression": ("squared_error",),
}
"""The criteria that suit each task. The first is the default."""

ERRORS: dict[Task, Loss] = {"classification": mistakes, "regression": squared_error}
"""Pruning and validation count errors, whichever criterion grew the tree."""

TIE = 1e-9
"""Losses tie when they differ by at most this share of the node's own: rounding must not choose."""
