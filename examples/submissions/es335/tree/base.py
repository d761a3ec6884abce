"""A solution for the `es335` rubric."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from .utils import candidates, entropy, gini_index, is_discrete


@dataclass
class Node:
    value: object
    column: object = None
    threshold: object = None
    children: dict = field(default_factory=dict)

    def answer(self, row):
        if not self.children:
            return self.value
        cell = row[self.column]
        child = self.children.get(cell if self.threshold is None else cell <= self.threshold)
        return child.answer(row) if child else self.value


class DecisionTree:
    def __init__(self, criterion, max_depth=5):
        self.impurity = {"information_gain": entropy, "gini_index": gini_index}[criterion]
        self.max_depth = max_depth

    def fit(self, X: pd.DataFrame, y: pd.Series) -> None:
        self.root = self.grow(X, y, 0)

    def grow(self, X, y, depth):
        node = Node(y.mode()[0] if is_discrete(y) else y.mean())
        if depth == self.max_depth or y.nunique() == 1:
            return node
        impurity, targets = self.impurity if is_discrete(y) else np.var, np.asarray(y)

        def loss(split):
            parts = [targets[split[2] == branch] for branch in np.unique(split[2])]
            return sum(len(part) * impurity(part) for part in parts)

        if best := min(candidates(X), key=loss, default=None):
            node.column, node.threshold, branches = best
            for branch in np.unique(branches):
                rows = branches == branch
                node.children[branch] = self.grow(X[rows], y[rows], depth + 1)
        return node

    def predict(self, X: pd.DataFrame) -> pd.Series:
        return pd.Series([self.root.answer(row) for row in X.to_dict("records")], index=X.index)
