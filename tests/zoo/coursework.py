"""The plain learner with the functions that courses ask for beside it."""

import math

from tests.zoo.learner import Learner, mean


def others(folds, held_out):
    return [fold for fold in folds if fold != held_out]


class Coursework(Learner):
    def folds(self, n, k):
        return [list(range(fold * n // k, (fold + 1) * n // k)) for fold in range(k)]

    def select(self, X, y, depths, folds):
        return min(depths, key=lambda depth: self.summary(self.fold_errors(X, y, depth, folds)))

    def nested(self, X, y, depths, folds):
        outcomes = []
        for fold in folds:
            depth = self.inner_choice(X, y, depths, folds, fold)
            outcomes.append((depth, self.outer_error(X, y, depth, folds, fold)))
        return outcomes

    def inner_choice(self, X, y, depths, folds, fold):
        return self.select(X, y, depths, others(folds, fold))

    def outer_error(self, X, y, depth, folds, fold):
        return self.error(X, y, depth, others(folds, fold), [fold])

    def summary(self, errors):
        return mean(errors)

    def fold_errors(self, X, y, depth, folds):
        return [self.error(X, y, depth, others(folds, fold), [fold]) for fold in folds]

    def error(self, X, y, depth, training_folds, test_folds):
        train = sorted(row for fold in training_folds for row in fold)
        tree = type(self)(max_depth=depth)
        tree.learn([X[row] for row in train], [y[row] for row in train], True, [False] * len(X[0]))
        return mean([(tree.answer(X[row]) - y[row]) ** 2 for fold in test_folds for row in fold])

    def accuracy(self, y_hat, y):
        return mean([guess == truth for guess, truth in zip(y_hat, y, strict=True)])

    def precision(self, y_hat, y, cls):
        return self.hits(y_hat, y, cls) / y_hat.count(cls)

    def recall(self, y_hat, y, cls):
        return self.hits(y_hat, y, cls) / y.count(cls)

    def hits(self, y_hat, y, cls):
        return list(zip(y_hat, y, strict=True)).count((cls, cls))

    def rmse(self, y_hat, y):
        return math.sqrt(mean([residual**2 for residual in self.residuals(y_hat, y)]))

    def mae(self, y_hat, y):
        return mean([abs(residual) for residual in self.residuals(y_hat, y)])

    def residuals(self, y_hat, y):
        return [guess - truth for guess, truth in zip(y_hat, y, strict=True)]
