"""A correct tree, as a student might write it. The benchmark mutates this file."""

import math
from collections import Counter


def gini(y):
    return 1 - sum((count / len(y)) ** 2 for count in Counter(y).values())


def entropy(y):
    shares = [count / len(y) for count in Counter(y).values()]
    return -sum(p * math.log2(p) for p in shares)


def mean(y):
    return sum(y) / len(y)


def variance(y):
    centre = mean(y)
    return mean([(value - centre) ** 2 for value in y])


def majority(y):
    return Counter(y).most_common(1)[0][0]


def branch_of(row, feature, threshold):
    if threshold is None:
        return row[feature]
    return row[feature] <= threshold


class Node:
    def __init__(self, value):
        self.value = value
        self.split = None
        self.children = {}


class DecisionTree:
    def __init__(self, task, criterion, max_depth, min_samples_split):
        self.impurity = {"gini": gini, "entropy": entropy, "squared_error": variance}[criterion]
        self.leaf_value = mean if task == "regression" else majority
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split

    def fit(self, X, y, categorical):
        self.X, self.y, self.categorical = X, y, categorical
        self.root = self.grow(range(len(y)), 0)
        return self

    def grow(self, rows, depth):
        y = [self.y[i] for i in rows]
        node = Node(self.leaf_value(y))
        if depth >= self.max_depth or len(rows) < self.min_samples_split or len(set(y)) == 1:
            return node
        node.split = self.best_split(rows)
        if node.split is not None:
            for branch, part in self.partition(rows, node.split).items():
                node.children[branch] = self.grow(part, depth + 1)
        return node

    def best_split(self, rows):
        parent = self.impurity([self.y[i] for i in rows])
        best, best_gain = None, -math.inf
        for split in self.candidates(rows):
            loss = 0
            for part in self.partition(rows, split).values():
                weight = len(part) / len(rows)
                loss += weight * self.impurity([self.y[i] for i in part])
            gain = parent - loss
            if gain > best_gain:
                best, best_gain = split, gain
        return best

    def candidates(self, rows):
        splits = []
        for feature in range(len(self.X[0])):
            values = sorted({self.X[i][feature] for i in rows})
            if len(values) < 2:
                continue
            if self.categorical[feature]:
                splits.append((feature, None))
            else:
                for i in range(1, len(values)):
                    splits.append((feature, (values[i - 1] + values[i]) / 2))
        return splits

    def partition(self, rows, split):
        parts = {}
        for i in rows:
            parts.setdefault(branch_of(self.X[i], *split), []).append(i)
        return parts

    def predict(self, X):
        return [self.predict_row(row) for row in X]

    def predict_row(self, row):
        node = self.root
        while node.split is not None:
            branch = branch_of(row, *node.split)
            if branch not in node.children:
                break
            node = node.children[branch]
        return node.value
