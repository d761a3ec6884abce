"""The words with which a backend declares what it supports."""

from collections.abc import Collection

from treeproof.errors import unknown

TASKS = ("classification", "regression")
COLUMNS = ("numeric", "categorical", "mixed")

CRITERIA = ("gini", "entropy", "accuracy", "squared_error")
"""Each one declared is set and tested. With none for a task, the criterion is inferred."""

PARAMS = ("max_depth", "min_samples_split", "min_samples_leaf", "min_gain", "leaf_penalty")
"""The fields of `Params` that the backend obeys. The others always arrive as their defaults."""

OUTPUTS = ("probabilities", "leaves", "depth", "text")
"""`Model.predict_proba`, `n_leaves`, `depth` and `describe`."""

FUNCTIONS: dict[str, tuple[str, ...]] = {
    "cv.folds": ("n", "k"),
    "cv.select": ("X", "y", "depths", "folds"),
    "cv.nested": ("X", "y", "depths", "folds"),
    "metric.entropy": ("y",),
    "metric.gini": ("y",),
    "metric.accuracy": ("y_hat", "y"),
    "metric.precision": ("y_hat", "y", "cls"),
    "metric.recall": ("y_hat", "y", "cls"),
    "metric.rmse": ("y_hat", "y"),
    "metric.mae": ("y_hat", "y"),
}
"""What `Backend.call` may be asked for, with the arguments in order.

`cv.folds` returns each fold's held-out indices, `cv.select` a depth, and `cv.nested` a depth and a
test error for each fold. Both take a numeric regression table. A metric returns a number.
"""

EVERYTHING = frozenset((*TASKS, *COLUMNS, *CRITERIA, *PARAMS, *OUTPUTS, *FUNCTIONS))

BINARY = "binary"
"""A restriction: the backend takes only categorical 0/1 features and 0/1 labels."""
TWO_CLASSES = "two_classes"
"""A restriction: the only class labels that the backend takes are 0 and 1."""
RESTRICTIONS = (BINARY, TWO_CLASSES)


def unknown_word(supports: Collection[str]) -> str | None:
    """A sentence about the first word that is not in the vocabulary."""
    known = EVERYTHING.union(RESTRICTIONS)
    strays = sorted(map(str, set(supports) - known))
    return unknown("word in supports", strays[0], known) if strays else None
