"""A full solution for the `lectures` rubric: growing, pruning and cross-validation."""

from collections import Counter

import numpy as np


def shares(y):
    return np.unique(y, return_counts=True)[1] / len(y)


LOSSES = {
    "accuracy": lambda y: 1 - shares(y).max(),
    "gini": lambda y: 1 - np.sum(shares(y) ** 2),
    "entropy": lambda y: -np.sum(shares(y) * np.log2(shares(y))),
    "squared_error": np.var,
}


class Node:
    def __init__(self, y, regression):
        self.counts = Counter(y)
        self.value = y.mean() if regression else self.counts.most_common(1)[0][0]
        self.error = np.sum((y - self.value) ** 2 if regression else y != self.value)
        self.feature = self.threshold = None
        self.children = {}

    def find(self, row):
        if not self.children:
            return self
        value = row[self.feature]
        child = self.children.get(value if self.threshold is None else value <= self.threshold)
        return child.find(row) if child else self

    def n_leaves(self):
        return sum(child.n_leaves() for child in self.children.values()) or 1

    def prune(self, penalty):
        """Return the lowest total that this subtree can be cut down to."""
        as_leaf = self.error + penalty
        as_split = sum(child.prune(penalty) for child in self.children.values())
        if self.children and as_split < as_leaf:
            return as_split
        self.children = {}
        return as_leaf


class DecisionTree:
    def __init__(
        self,
        criterion="gini",
        max_depth=5,
        min_samples_split=2,
        min_samples_leaf=1,
        min_gain=0.0,
        leaf_penalty=0.0,
    ):
        self.regression = criterion == "squared_error"
        self.loss = LOSSES[criterion]
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_gain = min_gain
        self.leaf_penalty = leaf_penalty

    def fit(self, X, y, categorical):
        self.categorical, self.classes_, self.n_rows = categorical, np.unique(y), len(y)
        self.root = self.grow(X, y, 0)
        if self.leaf_penalty > 0:
            self.root.prune(self.leaf_penalty * len(y))
        return self

    def candidates(self, X):
        for feature, column in enumerate(X.T):
            values = np.unique(column)
            if self.categorical[feature]:
                if len(values) > 1:
                    yield feature, None, {value: column == value for value in values}
            else:
                for threshold in (values[:-1] + values[1:]) / 2:
                    yield feature, threshold, {True: column <= threshold, False: column > threshold}

    def grow(self, X, y, depth):
        node = Node(y, self.regression)
        if depth == self.max_depth or len(y) < self.min_samples_split or len(set(y)) == 1:
            return node
        scored = [
            (sum(rows.sum() * self.loss(y[rows]) for rows in parts.values()), feature, cut, parts)
            for feature, cut, parts in self.candidates(X)
            if min(rows.sum() for rows in parts.values()) >= self.min_samples_leaf
        ]
        if not scored:
            return node
        loss, feature, threshold, parts = min(scored, key=lambda one: one[0])
        if max(len(y) * self.loss(y) - loss, 0) / self.n_rows < self.min_gain:
            return node
        node.feature, node.threshold = feature, threshold
        node.children = {key: self.grow(X[rows], y[rows], depth + 1) for key, rows in parts.items()}
        return node

    def predict(self, X):
        return [self.root.find(row).value for row in X]

    def predict_proba(self, X):
        counts = np.array([[self.root.find(row).counts[c] for c in self.classes_] for row in X])
        return counts / counts.sum(axis=1, keepdims=True)

    def n_leaves(self):
        return self.root.n_leaves()


def folds(n, k):
    return [list(range(start, n, k)) for start in range(k)]


def error(X, y, depth, folds, held_out):
    train = sorted(row for fold in folds if fold != held_out for row in fold)
    tree = DecisionTree("squared_error", depth).fit(X[train], y[train], [False] * X.shape[1])
    return np.mean((tree.predict(X[held_out]) - y[held_out]) ** 2)


def select(X, y, depths, folds):
    return min(depths, key=lambda depth: sum(error(X, y, depth, folds, fold) for fold in folds))


def nested(X, y, depths, folds):
    outcomes = []
    for held_out in folds:
        depth = select(X, y, depths, [fold for fold in folds if fold != held_out])
        outcomes.append((depth, error(X, y, depth, folds, held_out)))
    return outcomes
