from statistics import mode

import numpy as np
from impurity import gini, split_cost


class Tree:
    """Kept in a dict: the children of node k are 2k and 2k + 1."""

    def __init__(self, max_depth=6):
        self.max_depth = max_depth

    def fit(self, X, y):
        self.rules, self.leaves = {}, {}
        todo = [(1, X, y)]
        while todo:
            k, X, y = todo.pop()
            rule = self.best_rule(X, y) if k.bit_length() <= self.max_depth and gini(y) else None
            if rule is None:
                self.leaves[k] = mode(y)
                continue
            self.rules[k] = rule
            high = X[:, rule[0]] >= rule[1]
            todo += [(2 * k, X[~high], y[~high]), (2 * k + 1, X[high], y[high])]

    def best_rule(self, X, y):
        rules = []
        for f in range(X.shape[1]):
            order = np.argsort(X[:, f])
            xs, ys = X[order, f], y[order]
            for n in np.flatnonzero(np.diff(xs)) + 1:
                rules.append((split_cost(ys[:n], ys[n:]), f, (xs[n - 1] + xs[n]) / 2))
        return min(rules)[1:] if rules else None

    def predict(self, X):
        out = []
        for x in X:
            k = 1
            while k in self.rules:
                k = 2 * k + int(x[self.rules[k][0]] >= self.rules[k][1])
            out.append(self.leaves[k])
        return out
