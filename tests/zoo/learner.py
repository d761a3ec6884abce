"""A plain decision tree in small steps, so that a subclass can change exactly one.

It shares no code with the reference or the judge: that they agree is evidence only while each does
its own arithmetic. A row is a pair of features and a target.
"""

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise


@dataclass
class Split:
    feature: int
    threshold: float | None = None
    group: frozenset | None = None
    """The levels that go left, if a categorical feature is split in two."""


@dataclass
class Node:
    rows: list
    value: object
    split: Split | None = None
    children: dict = field(default_factory=dict)


def targets(rows):
    return [y for _, y in rows]


def column(rows, feature):
    return [x[feature] for x, _ in rows]


def mean(values):
    return sum(values) / len(values)


def shares(y):
    return [y.count(label) / len(y) for label in set(y)]


def midpoints(values):
    return [(low + high) / 2 for low, high in pairwise(values)]


def count_leaves(node):
    return sum(map(count_leaves, node.children.values())) or 1


class Learner:
    # A setting that a backend does not declare keeps its class's value, as a hidden default.
    criterion = "gini"
    max_depth = None
    min_samples_split = 2
    min_samples_leaf = 1
    min_gain = 0.0
    leaf_penalty = 0.0

    def __init__(self, **settings):
        vars(self).update(settings)

    def learn(self, X, y, regression, categorical):
        self.regression, self.categorical = regression, categorical
        self.labels = sorted(set(y))
        self.rows = list(zip(X, y, strict=True))
        self.root = self.grow(self.rows, 0, list(range(len(categorical))))
        if self.leaf_penalty > 0:
            self.prune(self.root)

    # Growing

    def grow(self, rows, depth, features):
        node = Node(rows, self.leaf_value(targets(rows)))
        if self.is_pure(rows) or self.too_deep(depth) or self.too_small(rows):
            return node
        scored = self.score_all(rows, features)
        if not scored:
            return node
        loss, split = self.choose(scored)
        if self.gains_too_little(self.impurity(targets(rows)) - loss, rows):
            return node
        node.split = split
        for branch, part in self.partition(split, rows).items():
            below = self.depth_below(depth, branch)
            node.children[branch] = self.grow(part, below, self.features_below(features, split))
        return node

    def is_pure(self, rows):
        return len(set(targets(rows))) == 1

    def too_deep(self, depth):
        return self.max_depth is not None and depth >= self.max_depth

    def too_small(self, rows):
        return len(rows) < self.min_samples_split

    def gains_too_little(self, gain, rows):
        return self.min_gain > 0 and gain * len(rows) / len(self.rows) < self.min_gain

    def depth_below(self, depth, branch):
        return depth + 1

    def features_below(self, features, split):
        multiway = split.threshold is None and split.group is None
        return [feature for feature in features if not (multiway and feature == split.feature)]

    # Candidates

    def candidates(self, rows, features):
        splits = []
        for feature in features:
            values = column(rows, feature)
            if self.categorical[feature]:
                splits += self.level_splits(feature, sorted(set(values)))
            else:
                splits += [Split(feature, threshold) for threshold in self.thresholds(values)]
        return splits

    def thresholds(self, values):
        return midpoints(sorted(set(values)))

    def level_splits(self, feature, levels):
        return [Split(feature)]

    def goes_left(self, value, threshold):
        return value <= threshold

    def branch(self, split, x):
        value = x[split.feature]
        if split.threshold is not None:
            return "left" if self.goes_left(value, split.threshold) else "right"
        if split.group is not None:
            return "left" if value in split.group else "right"
        return value

    def partition(self, split, rows):
        parts = {}
        for row in rows:
            parts.setdefault(self.branch(split, row[0]), []).append(row)
        return dict(sorted(parts.items()))

    # Scoring

    def score_all(self, rows, features):
        scored = []
        for split in self.candidates(rows, features):
            parts = [targets(part) for part in self.partition(split, rows).values()]
            if self.permits(parts):
                scored.append((self.loss(parts), split))
        return scored

    def permits(self, parts):
        return len(parts) > 1 and min(map(len, parts)) >= self.min_samples_leaf

    def loss(self, parts):
        return sum(len(y) * self.impurity(y) for y in parts) / sum(map(len, parts))

    def choose(self, scored):
        return min(scored, key=lambda pair: pair[0])

    def impurity(self, y):
        if self.regression:
            return self.variance(y)
        if self.criterion == "accuracy":
            return 1 - max(shares(y))
        return self.entropy(y) if self.criterion == "entropy" else self.gini(y)

    def gini(self, y):
        return 1 - sum(p * p for p in shares(y))

    def entropy(self, y):
        return -sum(p * math.log2(p) for p in shares(y))

    def variance(self, y):
        centre = mean(y)
        return mean([(value - centre) ** 2 for value in y])

    # Leaves

    def leaf_value(self, y):
        return self.average(y) if self.regression else self.vote(y)

    def average(self, y):
        return mean(y)

    def vote(self, y):
        return Counter(y).most_common(1)[0][0]

    def class_shares(self, y):
        return [y.count(label) / len(y) for label in self.labels]

    # Pruning

    def prune(self, node):
        for child in node.children.values():
            self.prune(child)
        self.cut_if_cheaper(node)

    def cut_if_cheaper(self, node):
        if node.children and self.prefers_leaf(self.leaf_total(node), self.subtree_total(node)):
            node.split, node.children = None, {}

    def prefers_leaf(self, as_leaf, as_subtree):
        return as_leaf < as_subtree

    def leaf_total(self, node):
        return self.errors(node) / len(self.rows) + self.leaf_penalty

    def subtree_total(self, node):
        if not node.children:
            return self.leaf_total(node)
        return sum(map(self.subtree_total, node.children.values()))

    def errors(self, node):
        if self.regression:
            return sum((y - node.value) ** 2 for y in targets(node.rows))
        return sum(y != node.value for y in targets(node.rows))

    def leaf_count(self):
        return count_leaves(self.root)

    # Predicting

    def answer(self, x):
        return self.descend(self.root, x).value

    def answer_shares(self, x):
        return self.class_shares(targets(self.descend(self.root, x).rows))

    def descend(self, node, x):
        if node.split is None:
            return node
        child = node.children.get(self.route(node.split, x))
        return self.unseen(node, x) if child is None else self.descend(child, x)

    def route(self, split, x):
        return self.branch(split, x)

    def unseen(self, node, x):
        return node
