import numpy as np


def information(y):
    _, n = np.unique(y, return_counts=True)
    return np.sum(n * np.log2(n.sum() / n))


def id3(X, y, features, depth):
    classes, n = np.unique(y, return_counts=True)
    choice, least = None, np.inf
    for f in features if depth > 0 and len(classes) > 1 else []:
        v = np.unique(X[:, f])
        for i in range(1, len(v)):
            middle = (v[i - 1] + v[i]) / 2
            bits = information(y[X[:, f] < middle]) + information(y[X[:, f] >= middle])
            if bits < least:
                choice, least = (f, middle), bits
    if choice is None:
        return lambda x: classes[np.argmax(n)]
    f, middle = choice
    remaining = [other for other in features if other != f]
    low = id3(X[X[:, f] < middle], y[X[:, f] < middle], remaining, depth - 1)
    high = id3(X[X[:, f] >= middle], y[X[:, f] >= middle], remaining, depth - 1)
    return lambda x: low(x) if x[f] < middle else high(x)


class ID3Classifier:
    def __init__(self, max_depth=5):
        self.max_depth = max_depth

    def fit(self, X, y):
        self.decide = id3(X, y, range(X.shape[1]), self.max_depth)

    def predict(self, X):
        return list(map(self.decide, X))
