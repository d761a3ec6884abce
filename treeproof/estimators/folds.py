"""The `cv` parameter, as pairs of training rows and held-out rows."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from treeproof.backends.encoding import Coded
from treeproof.errors import UsageError
from treeproof.estimators.settings import is_whole
from treeproof.reference.problem import Array
from treeproof.reference.validation import without

Splits = list[tuple[Array, Array]]


def read_splits(cv: Any, table: Coded, y: Any, seed: Any) -> Splits:
    if is_whole(cv):
        return leave_one_fold_out(_deal(table, cv, seed))
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise UsageError(
            f"cv must be a number of folds, a splitter or (train, test) pairs: {cv!r}."
        )
    pairs = list(cv.split(table.X, y) if hasattr(cv, "split") else cv)
    if not pairs or any(not hasattr(pair, "__len__") or len(pair) != 2 for pair in pairs):
        raise UsageError("cv must give one or more (train, test) pairs of row numbers.")
    return [(_rows(train, len(table)), _rows(test, len(table))) for train, test in pairs]


def leave_one_fold_out(folds: Sequence[Any]) -> Splits:
    return [(np.sort(np.concatenate(without(folds, at))), fold) for at, fold in enumerate(folds)]


def _deal(table: Coded, k: int, seed: Any) -> list[Array]:
    """Shuffled, since tables often come sorted. Each class is spread evenly over the folds."""
    if not 2 <= k <= len(table):
        raise UsageError(f"cv must be from 2 to the row count (n_samples={len(table)}), not {k}.")
    rows = np.random.default_rng(seed).permutation(len(table))
    if table.classes:
        rows = rows[table.y[rows].argsort(kind="stable")]
    return [np.sort(rows[start::k]) for start in range(k)]


def _rows(selection: Any, count: int) -> Array:
    try:
        rows: Array = np.arange(count)[np.asarray(selection)]
    except IndexError:
        rows = np.empty(0)
    if rows.ndim != 1 or len(rows) == 0:
        raise UsageError(f"Each side of a split in cv must list some of the rows 0 to {count - 1}.")
    return rows
