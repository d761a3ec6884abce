import numpy as np


class DecisionTreeClassifier:
    def __init__(self, max_depth=3):
        self.max_depth = max_depth

    def fit(self, X, y):
        self.classes, codes = np.unique(y, return_inverse=True)
        self.X, self.onehot = X, np.eye(len(self.classes))[codes]
        self.root = self.split(np.arange(len(y)), 0)

    def entropy(self, rows):
        p = self.onehot[rows].mean(axis=0)
        return -np.dot(p, np.log2(p + 1e-12))

    def split(self, rows, depth):
        votes = self.onehot[rows].sum(axis=0)
        if depth >= self.max_depth or votes.max() == len(rows):
            return [votes.argmax()]
        tried = []
        for k in range(self.X.shape[1]):
            x = self.X[rows, k]
            for cut in np.convolve(np.unique(x), [0.5, 0.5])[1:-1]:
                halves = rows[x < cut], rows[x >= cut]
                tried.append((np.mean([self.entropy(half) for half in halves]), k, cut, halves))
        if not tried:
            return [votes.argmax()]
        _, k, cut, halves = min(tried, key=lambda one: one[0])
        return [k, cut, *(self.split(half, depth + 1) for half in halves)]

    def predict(self, X):
        codes = []
        for x in X:
            at = self.root
            while len(at) > 1:
                at = at[2] if x[at[0]] < at[1] else at[3]
            codes.append(at[0])
        return self.classes[codes]
