from collections import Counter

import numpy as np


class DecisionTree:
    def __init__(self, max_depth=100, min_samples_split=2):
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split

    def fit(self, X, y):
        self.tree = self._grow(X, y, depth=0)

    def _entropy(self, y):
        p = np.array(list(Counter(y).values())) / len(y)
        return -(p * np.log(p)).sum()

    def _gain(self, y, mask):
        after = mask.sum() * self._entropy(y[mask]) + (~mask).sum() * self._entropy(y[~mask])
        return self._entropy(y) - after / len(y)

    def _grow(self, X, y, depth):
        questions = [(i, value) for i in range(X.shape[1]) for value in np.unique(X[:, i])[:-1]]
        small = len(y) < self.min_samples_split
        if depth >= self.max_depth or small or len(set(y)) == 1 or not questions:
            return Counter(y).most_common(1)[0][0]
        i, value = max(questions, key=lambda q: self._gain(y, X[:, q[0]] <= q[1]))
        mask = X[:, i] <= value
        yes, no = (self._grow(X[side], y[side], depth + 1) for side in (mask, ~mask))
        return i, value, yes, no

    def _walk(self, x, tree):
        while isinstance(tree, tuple):
            i, value, yes, no = tree
            tree = yes if x[i] <= value else no
        return tree

    def predict(self, X):
        return [self._walk(x, self.tree) for x in X]


if __name__ == "__main__":
    model = DecisionTree()
    model.fit(np.array([[1.0], [2.0], [3.0]]), np.array([0, 0, 1]))
    print(model.predict(np.array([[0.0], [4.0]])))
