"""A regression tree, registered with treeproof as the backend `example`."""

from itertools import pairwise

import numpy as np

from treeproof.contract import Array, Backend, Model, Params, Table, hookimpl


class Tree(Model):
    def __init__(self, X: Array, y: Array, max_depth: int) -> None:
        self.mean = y.mean()
        self.split = best_split(X, y) if max_depth > 0 and len(set(y)) > 1 else None
        if self.split:
            feature, threshold = self.split
            left = X[:, feature] < threshold
            self.children = [Tree(X[rows], y[rows], max_depth - 1) for rows in (left, ~left)]

    def predict(self, X: Array) -> list[float]:
        return [self.predict_one(row) for row in X]

    def predict_one(self, row: Array) -> float:
        if not self.split:
            return float(self.mean)
        feature, threshold = self.split
        return self.children[int(row[feature] >= threshold)].predict_one(row)


def best_split(X: Array, y: Array) -> tuple[int, float] | None:
    losses = {}
    for feature, column in enumerate(X.T):
        for low, high in pairwise(np.unique(column)):
            threshold = (low + high) / 2
            sides = y[column <= low], y[column >= high]
            losses[feature, threshold] = sum(len(side) * side.var() for side in sides)
    return min(losses, key=losses.__getitem__, default=None)


class ExampleBackend(Backend):
    name = "example"
    supports = ("regression", "numeric", "squared_error", "max_depth")

    def fit(self, table: Table, params: Params) -> Model:
        return Tree(table.X, table.y, len(table) if params.max_depth is None else params.max_depth)


@hookimpl
def treeproof_backends() -> list[Backend]:
    return [ExampleBackend()]
