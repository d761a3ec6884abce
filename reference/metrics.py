"""The helper functions that courses ask for beside the tree (`metric.*`)."""

from typing import Any

import numpy as np

from treeproof.reference import losses
from treeproof.reference.problem import Array


def entropy(y: Array) -> float:
    return losses.entropy(np.unique(y, return_inverse=True)[1]) / len(y)


def gini(y: Array) -> float:
    return losses.gini(np.unique(y, return_inverse=True)[1]) / len(y)


def accuracy(y_hat: Array, y: Array) -> float:
    return float(np.mean(y_hat == y))


def precision(y_hat: Array, y: Array, cls: Any) -> float:
    """Of the rows predicted as `cls`, the share that are."""
    return float(np.mean(y[y_hat == cls] == cls))


def recall(y_hat: Array, y: Array, cls: Any) -> float:
    """Of the rows that are `cls`, the share predicted so."""
    return float(np.mean(y_hat[y == cls] == cls))


def rmse(y_hat: Array, y: Array) -> float:
    return float(np.sqrt(np.mean((y_hat - y) ** 2)))


def mae(y_hat: Array, y: Array) -> float:
    return float(np.mean(np.abs(y_hat - y)))
