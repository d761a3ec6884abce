"""The interfaces of the courses that ship with treeproof, as `[interface]` tables.

A rubric names one with `shape`, and its own keys override these.
"""

from __future__ import annotations

import re
from typing import Any

SHAPES: dict[str, dict[str, Any]] = {
    "lectures": {
        "features": ["numeric", "categorical", "mixed"],
        "criteria": ["gini", "entropy", "accuracy", "squared_error"],
        "functions": {
            "cv.folds": "folds(n, k)",
            "cv.select": "select(X, y, depths, folds)",
            "cv.nested": "nested(X, y, depths, folds)",
        },
    },
    "es335": {
        "file": "tree/base.py",
        "class": "DecisionTree",
        "data": "frames",
        "column_names": "numbers",
        "levels": "category",
        "tasks": ["classification", "regression"],
        "features": ["numeric", "categorical"],
        "criteria": ["entropy", "gini", "squared_error"],
        "entropy": "information_gain",
        "gini": "gini_index",
        "squared_error": "information_gain",
        "functions": {
            "metric.entropy": "tree/utils.py: entropy(y)",
            "metric.gini": "tree/utils.py: gini_index(y)",
            "metric.accuracy": "metrics.py: accuracy(y_hat, y)",
            "metric.precision": "metrics.py: precision(y_hat, y, cls)",
            "metric.recall": "metrics.py: recall(y_hat, y, cls)",
            "metric.rmse": "metrics.py: rmse(y_hat, y)",
            "metric.mae": "metrics.py: mae(y_hat, y)",
        },
    },
    "coursera": {
        "fit": "decision_tree_create",
        "predict": "classify",
        "data": "frames",
        "column_names": "text",
        "target": "safe_loans",
        "labels": [-1, 1],
        "tasks": ["classification"],
        "features": ["binary"],
        "criteria": ["accuracy"],
    },
    "cmu": {
        "file": "decision_tree.py",
        "command": "train test max_depth train_out test_out metrics_out print_out",
        "tasks": ["classification"],
        "features": ["binary"],
        "criteria": ["entropy"],
    },
}

SIGNS = {
    "es335": ("class DecisionTree", "pd.DataFrame", "pd.Series", "information_gain", "gini_index"),
    "coursera": ("def decision_tree_create(data, features, target", "def classify("),
    "cmu": ("argparse", "train_input", "test_input", "train_out", "test_out", "metrics_out"),
}
"""Text from a course's starter, by which a file is known for that shape without a rubric."""

LISTS = ("class", "tasks", "features", "criteria", "labels")


def listed(value: Any) -> list[Any]:
    """A list may be written `a,b`, as on the command line."""
    if isinstance(value, list):
        return value
    words = [word.strip() for word in str(value).split(",")]
    return [int(word) if re.fullmatch(r"[-+]?[0-9]+", word) else word for word in words]
