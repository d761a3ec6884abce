from dataclasses import dataclass

import numpy as np


@dataclass
class Question:
    column: int
    value: float
    yes: object = None
    no: object = None


def gini(labels):
    return 1.0 - sum((labels.count(label) / len(labels)) ** 2 for label in set(labels))


def find_question(X, y):
    found, most = None, 1e-9
    for column in range(len(X[0])):
        for value in sorted(set(X[:, column]))[:-1]:
            sides = [y[X[:, column] <= value].tolist(), y[X[:, column] > value].tolist()]
            gain = gini(y.tolist()) - sum(len(side) / len(y) * gini(side) for side in sides)
            if gain > most:
                found, most = Question(column, value), gain
    return found


class CART:
    def __init__(self, max_depth=8):
        self.max_depth = max_depth

    def fit(self, X, y):
        self.top = self.make(np.array(X), np.array(y), self.max_depth)

    def make(self, X, y, depth_left):
        question = find_question(X, y) if depth_left else None
        if question is None:
            return max(y, key=y.tolist().count)
        chosen = X[:, question.column] <= question.value
        question.yes = self.make(X[chosen], y[chosen], depth_left - 1)
        question.no = self.make(X[~chosen], y[~chosen], depth_left - 1)
        return question

    def ask(self, at, row):
        if not isinstance(at, Question):
            return at
        return self.ask(at.yes if row[at.column] <= at.value else at.no, row)

    def predict(self, X):
        return [self.ask(self.top, row) for row in X]
