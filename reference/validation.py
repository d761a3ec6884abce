"""Choosing a depth.

Training error never rises with depth, so it cannot choose. Error on other rows falls while the
tree underfits, then rises as it overfits. The test rows must play no part in the choice, so we
hold out each fold of the training rows in turn.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from treeproof.reference import pruning, tree
from treeproof.reference.losses import TIE
from treeproof.reference.problem import Array, Params, Table

Setting = TypeVar("Setting")
Folds = Sequence[Sequence[int]]
Learner = Callable[[Table, Params, Array], Array]
"""Trains on a table with some settings, and predicts new rows."""


def fit_and_predict(table: Table, params: Params, X: Array) -> Array:
    return tree.predict(pruning.fit(table, params), X)


def error(predictions: Array, table: Table) -> float:
    """The share of wrong labels, or the mean squared error."""
    if table.task == "classification":
        return float(np.mean(predictions != table.y))
    return float(np.mean((predictions - table.y) ** 2))


def errors_by_depth(
    train: Table, test: Table, depths: Sequence[int], params: Params
) -> dict[int, tuple[float, float]]:
    """The training error and the test error at each depth."""
    errors = {}
    for depth in depths:
        root = pruning.fit(train, replace(params, max_depth=depth))
        training_error = error(tree.predict(root, train.X), train)
        errors[depth] = training_error, error(tree.predict(root, test.X), test)
    return errors


def folds(n: int, k: int) -> list[list[int]]:
    """Deal n rows into k folds, so that each row is held out exactly once (`cv.folds`)."""
    return [fold.tolist() for fold in np.array_split(np.arange(n), k)]


def fold_errors(
    table: Table, params: Params, folds: Folds, learner: Learner = fit_and_predict
) -> list[float]:
    """For each fold, train on the other folds and measure the error on this one."""
    errors = []
    for held_out, fold in enumerate(folds):
        train = table.take(np.sort(np.concatenate(without(folds, held_out))))
        test = table.take(np.array(fold))
        errors.append(error(learner(train, params, test.X), test))
    return errors


def without(folds: Folds, held_out: int) -> Folds:
    return [fold for number, fold in enumerate(folds) if number != held_out]


def choose(errors: Mapping[Setting, Sequence[float]]) -> Setting:
    """The lowest mean validation error wins (`cv.select`). Of tied settings, the first does."""
    means = {setting: float(np.mean(per_fold)) for setting, per_fold in errors.items()}
    lowest = min(means.values())
    return next(setting for setting, mean in means.items() if mean <= lowest * (1 + TIE))


def select(
    table: Table,
    depths: Sequence[int],
    folds: Folds,
    params: Params,
    learner: Learner = fit_and_predict,
) -> int:
    """K-fold cross-validation over the depths."""
    settings = {depth: replace(params, max_depth=depth) for depth in depths}
    return choose({depth: fold_errors(table, settings[depth], folds, learner) for depth in depths})


def nested(
    table: Table,
    depths: Sequence[int],
    folds: Folds,
    params: Params,
    learner: Learner = fit_and_predict,
) -> list[tuple[int, float]]:
    """For each fold, the depth that the other folds choose, and its error here (`cv.nested`)."""
    outcomes = []
    for held_out in range(len(folds)):
        depth = select(table, depths, without(folds, held_out), params, learner)
        errors = fold_errors(table, replace(params, max_depth=depth), folds, learner)
        outcomes.append((depth, errors[held_out]))
    return outcomes
