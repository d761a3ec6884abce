from collections import Counter
from itertools import pairwise


def weighted_gini(groups):
    return sum(len(g) - sum(n * n for n in Counter(g).values()) / len(g) for g in groups)


class SimpleTree:
    def __init__(self, max_depth=5):
        self.max_depth = max_depth

    def fit(self, X, y):
        self.paths = []
        self.extend([], X, y)

    def extend(self, path, X, y):
        if len(path) == self.max_depth or len(set(y)) == 1:
            self.paths.append((path, Counter(y).most_common(1)[0][0]))
            return
        cuts = [(c, (a + b) / 2) for c, xs in enumerate(X.T) for a, b in pairwise(sorted(set(xs)))]
        losses = [weighted_gini([y[X[:, c] < t], y[X[:, c] >= t]]) for c, t in cuts]
        c, t = cuts[losses.index(min(losses))]
        for below in (True, False):
            keep = (X[:, c] < t) == below
            self.extend([*path, (c, t, below)], X[keep], y[keep])

    def predict(self, X):
        return [
            label
            for x in X
            for path, label in self.paths
            if all((x[c] < t) == below for c, t, below in path)
        ]
