"""The reference's losses, for many groups of rows at once."""

from typing import NamedTuple

import numpy as np

from treeproof.backends.encoding import Coded
from treeproof.reference.losses import CRITERIA
from treeproof.reference.problem import Array, Params


class Summary(NamedTuple):
    """One entry for each group of targets, except in `residuals`."""

    value: Array
    loss: Array
    impure: Array
    residuals: Array | None = None
    """In regression, each target less its group's mean."""


def criterion_of(table: Coded, params: Params) -> str:
    return params.criterion or CRITERIA[table.task][0]


def summarise(y: Array, starts: Array, sizes: Array, criterion: str, classes: int) -> Summary:
    """Describe the groups `y[start : start + size]`, which follow one another."""
    if classes:
        cells = np.arange(0, len(sizes) * classes, classes).repeat(sizes) + y
        counts = np.bincount(cells, minlength=len(sizes) * classes).reshape(-1, classes)
        loss = count_loss(counts, sizes, criterion)
        return Summary(counts, loss, loss > 0)
    # Taking off a member first keeps the digits that a large common offset would round away.
    first = y[starts]
    residuals = y - first.repeat(sizes)
    impure = np.logical_or.reduceat(residuals.astype(bool), starts)
    shift = np.add.reduceat(residuals, starts) / sizes
    residuals -= shift.repeat(sizes)
    return Summary(first + shift, np.add.reduceat(residuals * residuals, starts), impure, residuals)


def count_loss(counts: Array, sizes: Array, criterion: str) -> Array:
    """The loss of each group, from its row of class counts."""
    if criterion == "accuracy":
        loss = (sizes - counts.max(axis=1)).astype(np.float64)
    elif criterion == "gini":
        loss = (sizes * sizes - np.add.reduce(counts * counts, 1)) / sizes
    else:
        loss = np.add.reduce(counts * np.log2(sizes[:, None] / np.maximum(counts, 1)), 1)
    return np.asarray(loss)


def entropy_table(rows: int) -> tuple[Array, float]:
    """n·log₂n for n up to `rows`, as whole multiples of a unit, so that sums of them are exact."""
    n = np.arange(rows + 1.0)
    n[1:] *= np.log2(n[1:])
    unit = 2.0 ** (int(n[-1]).bit_length() - 60)
    return (n / unit).astype(np.int64), unit


def midpoints(low: Array, high: Array) -> Array:
    """`reference.growing.midpoint`, for arrays."""
    low, high = np.asarray(low, np.float64), np.asarray(high, np.float64)
    middle: Array = np.maximum(low, np.minimum(low / 2 + high / 2, np.nextafter(high, low)))
    return middle
