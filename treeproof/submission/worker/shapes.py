"""The interfaces of the courses that ship with treeproof, as `[interface]` tables.

A rubric names one with `shape`, and its own keys override these.
"""

from __future__ import annotations

from typing import Any

METRICS = {
    "metric.entropy": "entropy(y)",
    "metric.gini": "gini(y)",
    "metric.accuracy": "accuracy(y_hat, y)",
    "metric.precision": "precision(y_hat, y, cls)",
    "metric.recall": "recall(y_hat, y, cls)",
    "metric.rmse": "rmse(y_hat, y)",
    "metric.mae": "mae(y_hat, y)",
}

SHAPES: dict[str, dict[str, Any]] = {
    "lectures": {
        "features": ["numeric", "categorical", "mixed"],
        "criteria": ["gini", "entropy", "accuracy", "squared_error"],
        "functions": {
            "cv.folds": "folds(n, k)",
            "cv.select": "select(X, y, depths, folds)",
            "cv.nested": "nested(X, y, depths, folds)",
            **METRICS,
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
            **{name: f"metrics.py: {call}" for name, call in METRICS.items()},
            "metric.entropy": "tree/utils.py: entropy(y)",
            "metric.gini": "tree/utils.py: gini_index(y)",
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
