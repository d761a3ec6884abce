"""Tables as numbers. Levels and labels are numbered in sorted order, and trees see only that."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from treeproof.reference.problem import Array, Table

UNSEEN = -1
"""The code of a level that no training row had."""


@dataclass(frozen=True, eq=False)
class Coded(Table):
    """A table whose `X` holds only floats, and whose labels are 0, 1, … `classes` − 1."""

    classes: int = 0


@dataclass(frozen=True, eq=False)
class Encoding:
    """What the codes stand for."""

    levels: tuple[tuple[Any, ...] | None, ...]
    """Each categorical feature's levels, and None for a numeric feature."""
    labels: Array | None
    """None in regression."""

    def features(self, X: Array) -> Array:
        if X.dtype.kind == "f" and not any(self.levels):
            return X
        coded = np.empty(X.shape, order="F")
        for feature, levels in enumerate(self.levels):
            column = X[:, feature]
            coded[:, feature] = column if levels is None else codes(column.tolist(), levels)
        return coded

    def targets(self, predictions: Array) -> Array:
        return predictions if self.labels is None else self.labels.take(predictions)


def codes(values: list[Any], levels: tuple[Any, ...]) -> list[int]:
    known = {level: code for code, level in enumerate(levels)}
    return [known.get(value, UNSEEN) for value in values]


def number_targets(y: Array, task: str) -> tuple[Array, Array | None]:
    """The targets as numbers, and the labels that those stand for."""
    if task == "regression":
        return np.ascontiguousarray(y, dtype=np.float64), None
    labels = np.unique(y)
    return labels.searchsorted(y).astype(np.min_scalar_type(len(labels))), labels


def encode(table: Table) -> tuple[Coded, Encoding]:
    y, labels = number_targets(table.y, table.task)
    levels = tuple(
        tuple(sorted(set(table.X[:, feature].tolist()))) if is_categorical else None
        for feature, is_categorical in enumerate(table.categorical)
    )
    encoding = Encoding(levels, labels)
    classes = 0 if labels is None else len(labels)
    return Coded(encoding.features(table.X), y, table.task, table.categorical, classes), encoding
