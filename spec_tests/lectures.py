"""The tables of the two lectures.

The slides' figures are recovered from their published sources. `loans` and the two pruning tables
are constructed: they are ours, built to give the lectures' numbers under every tie-breaking.
"""

import csv
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from treeproof.reference.problem import Table, Task

DATA = Path(__file__).parent / "data"

LOAN_COLUMNS = ("credit", "term", "income")
LEAF_PENALTY = 0.03
FOLD_ERRORS = {5: (10.3, 14.2, 12.5), 10: (5.6, 4.3, 7.3), 15: (3.1, 10.4, 8.8)}
TEST_ERRORS = {5: 14.5, 10: 8.7, 15: 6.9}


def xor() -> Table:
    return _numeric([(-1, -1), (-1, 1), (1, -1), (1, 1)], [-1, 1, 1, -1])


def loans() -> Table:
    X, y = _read("loans.csv")
    return Table(np.array(X, dtype=object), np.array(y), "classification", (True, True, True))


def incomes() -> Table:
    return _numeric([105_000, 63_000, 85_000, 99_000], ["safe", "risky", "risky", "risky"])


def pruning(leaves: int) -> Table:
    """A table whose full tree has 4 leaves, as Ervin's slide prints, or 6, as its totals need."""
    return _numeric(*_read(f"pruning{leaves}.csv"))


def steps() -> Table:
    return _numeric([1, 2, 3, 4, 5, 6], [0.0, 0.0, 1.0, 1.0, 2.0, 2.0], "regression")


def sine() -> Table:
    x = 7 * np.arange(10_000) / 10_000
    return _numeric(x, np.sin(x), "regression")


def sine_period() -> Table:
    x = np.linspace(0, 2 * np.pi, 10_000)
    return _numeric(x, np.sin(x), "regression")


def twelve_points() -> Table:
    zeros = [(1, 1), (1, 2), (1, 4), (2, 1), (3, 1), (6, 2)]
    ones = [(2, 2), (5, 1), (6, 1), (7, 1), (7, 2), (7, 4)]
    return _numeric(zeros + ones, [0] * 6 + [1] * 6)


def square(exceptions: Sequence[tuple[int, int]] = ((3, 3), (4, 4))) -> Table:
    """Batra's example of bias and variance: a square of one class, with two odd points in it."""
    grid = list(product(range(1, 7), repeat=2))
    inside = [min(point) >= 2 and max(point) <= 5 and point not in exceptions for point in grid]
    return _numeric(grid, np.array(inside, dtype=int))


def square_moved() -> Table:
    return square(exceptions=((3, 3), (4, 3)))


def square_test() -> Table:
    shifts = [(0.3, 0.3), (-0.3, -0.3), (0, 0.3), (0, -0.3), (-0.3, 0), (0.3, 0), (0.3, 0)]
    clean = square(exceptions=())
    return _numeric(np.vstack([clean.X + shift for shift in shifts]), np.tile(clean.y, len(shifts)))


def _numeric(X: Any, y: Any, task: Task = "classification") -> Table:
    features = np.array(X, dtype=float).reshape(len(y), -1)
    return Table(features, np.array(y), task, (False,) * features.shape[1])


def _read(name: str) -> tuple[list[list[str]], list[str]]:
    _, *rows = csv.reader((DATA / name).read_text(encoding="utf-8").splitlines())
    return [row[:-1] for row in rows], [row[-1] for row in rows]
