"""A class of distinct NumPy trees, in which every third is faulty."""

import itertools
import random
from dataclasses import dataclass

TEMPLATE = """\
import numpy as np


def impurity(y):
    p = np.unique(y, return_counts=True)[1] / len(y)
    return {impurity}


def best_split(X, y, features):
    best, lowest = None, {bar}
    for feature in {order}(features):
        values = np.unique(X[:, feature])
        for threshold in {thresholds}:
            left = X[:, feature] {side} threshold
            loss = {loss}
            if loss {better} lowest:
                best, lowest = (feature, threshold), loss
    return best


def grow(X, y, features, depth):
    labels, counts = np.unique(y, return_counts=True)
    split = best_split(X, y, features) if {deeper} and len(labels) > 1 else None
    if split is None:
        return {leaf}
    feature, threshold = split
    left = X[:, feature] {side} threshold
    below = {below}
    return split, grow(X[left], y[left], below, depth - 1), grow(X[~left], y[~left], below, depth - 1)


def walk(node, row):
    while isinstance(node, tuple):
        (feature, threshold), left, right = node
        node = left if row[feature] {side} threshold else right
    return node


class DecisionTree:
    def __init__(self, max_depth={default_depth}):
        self.max_depth = max_depth

    def fit(self, X, y):
        X, y = np.asarray(X), np.asarray(y)
        self.root = grow(X, y, list(range(X.shape[1])), self.max_depth)
        return self

    def predict(self, X):
        return {output}([walk(self.root, row) for row in np.asarray(X)])
"""  # noqa: E501

FREEDOMS = {
    "impurity": [
        "1 - np.sum(p**2)",
        "np.sum(p * (1 - p))",
        "-np.sum(p * np.log2(p))",
        "-np.sum(p * np.log(p + 1e-12))",
    ],
    "order": ["sorted", "reversed"],
    "side": ["<", "<="],
    "better": ["<", "<="],
    "leaf": ["labels[counts.argmax()]", "labels[counts == counts.max()][-1]"],
    "default_depth": [3, 4, 5, 6, 8, 10, 20, 100],
    "output": ["np.array", "list"],
}
CORRECT = {
    "bar": "np.inf",
    "thresholds": "(values[:-1] + values[1:]) / 2",
    "loss": "(left.sum() * impurity(y[left]) + (~left).sum() * impurity(y[~left])) / len(y)",
    "deeper": "depth > 0",
    "below": "features",
}
FAULTS = [
    {"loss": "(impurity(y[left]) + impurity(y[~left])) / 2"},
    {"thresholds": "values[:-1]", "side": "<="},
    {"bar": "impurity(y) - 1e-9"},
    {"deeper": "depth >= 0"},
    {"below": "[other for other in features if other != feature]"},
    {"leaf": "y[0]"},
    {"thresholds": "(values[:-2] + values[1:-1]) / 2"},
    {"loss": "left.mean() * impurity(y[left])"},
]


@dataclass(frozen=True)
class Submission:
    student: str
    code: str
    correct: bool


def make_class(size: int) -> list[Submission]:
    styles = list(itertools.product(*FREEDOMS.values()))
    random.Random(0).shuffle(styles)
    faults = itertools.cycle(FAULTS)
    submissions: dict[str, Submission] = {}
    fault: dict[str, str] = {}
    for style in styles:
        code = TEMPLATE.format(**{**CORRECT, **dict(zip(FREEDOMS, style, strict=True)), **fault})
        if code not in submissions:
            submissions[code] = Submission(f"s{len(submissions):04}", code, not fault)
            fault = next(faults) if len(submissions) % 3 == 2 else {}
        if len(submissions) == size:
            return list(submissions.values())
    raise SystemExit(f"There are only {len(submissions)} distinct submissions.")
