import numpy as np


def gini(y):
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return 1 - np.sum(shares**2)


class Node:
    def __init__(self, label):
        self.label = label
        self.feature = self.threshold = self.left = self.right = None


class DecisionTree:
    def __init__(self, max_depth=5):
        self.max_depth = max_depth

    def fit(self, X, y):
        self.root = self.grow(np.asarray(X), np.asarray(y), 0)
        return self

    def grow(self, X, y, depth):
        labels, counts = np.unique(y, return_counts=True)
        node = Node(labels[counts.argmax()])
        if depth == self.max_depth or len(labels) == 1:
            return node
        best = np.inf
        for feature in range(X.shape[1]):
            values = np.unique(X[:, feature])
            for threshold in (values[:-1] + values[1:]) / 2:
                left = X[:, feature] < threshold
                loss = left.mean() * gini(y[left]) + (~left).mean() * gini(y[~left])
                if loss < best:
                    best, node.feature, node.threshold = loss, feature, threshold
        if node.feature is not None:
            left = X[:, node.feature] < node.threshold
            node.left = self.grow(X[left], y[left], depth + 1)
            node.right = self.grow(X[~left], y[~left], depth + 1)
        return node

    def predict(self, X):
        predictions = []
        for row in np.asarray(X):
            node = self.root
            while node.feature is not None:
                node = node.left if row[node.feature] < node.threshold else node.right
            predictions.append(node.label)
        return np.array(predictions)
