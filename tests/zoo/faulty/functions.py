"""Faults in cross-validation and in the metrics."""

import math

from tests.zoo.coursework import Coursework, others
from tests.zoo.learner import mean, shares
from tests.zoo.specimen import NUMERIC_MEANS, faulty

SELECT = f"{NUMERIC_MEANS} cv.select"
NESTED = f"{NUMERIC_MEANS} cv.nested"


@faulty("cv.folds", "cv.folds")
class FoldsDropTheRemainder(Coursework):
    def folds(self, n, k):
        return super().folds(n - n % k, k)


@faulty("cv.folds", "cv.folds")
class FoldsOverlap(Coursework):
    def folds(self, n, k):
        return [[*fold, (fold[-1] + 1) % n] for fold in super().folds(n, k)]


@faulty(SELECT, "cv.select")
class SelectsByTrainingError(Coursework):
    def fold_errors(self, X, y, depth, folds):
        return [self.error(X, y, depth, others(folds, f), others(folds, f)) for f in folds]


@faulty(SELECT, "cv.select")
class SelectsByBestSingleFold(Coursework):
    def summary(self, errors):
        return min(errors)


@faulty(SELECT, "cv.select")
class SelectsByLastFold(Coursework):
    def summary(self, errors):
        return errors[-1]


@faulty(SELECT, "cv.select")
class SelectsHighestError(Coursework):
    def summary(self, errors):
        return -mean(errors)


@faulty(NESTED, "cv.nested")
class NestedChoosesOnTheTestFold(Coursework):
    def inner_choice(self, X, y, depths, folds, fold):
        return min(depths, key=lambda depth: self.outer_error(X, y, depth, folds, fold))


@faulty(NESTED, "cv.nested")
class NestedChoosesOnAllFolds(Coursework):
    def inner_choice(self, X, y, depths, folds, fold):
        return self.select(X, y, depths, folds)


@faulty(NESTED, "cv.nested")
class NestedTrainsOnTheTestFold(Coursework):
    def outer_error(self, X, y, depth, folds, fold):
        return self.error(X, y, depth, folds, [fold])


@faulty("metric.entropy", "metric.entropy")
class EntropyWithoutMinusSign(Coursework):
    def entropy(self, y):
        return -super().entropy(y)


@faulty("metric.entropy", "metric.entropy")
class EntropyOfTwoClassesOnly(Coursework):
    def entropy(self, y):
        return super().entropy([label == min(y) for label in y])


@faulty("metric.gini", "metric.gini")
class GiniNotSubtractedFromOne(Coursework):
    def gini(self, y):
        return sum(p * p for p in shares(y))


@faulty("metric.accuracy", "metric.accuracy")
class AccuracyAsCount(Coursework):
    def accuracy(self, y_hat, y):
        return super().accuracy(y_hat, y) * len(y)


@faulty("metric.precision", "metric.precision")
class PrecisionIsRecall(Coursework):
    def precision(self, y_hat, y, cls):
        return self.recall(y_hat, y, cls)


@faulty("metric.recall", "metric.recall")
class RecallIsPrecision(Coursework):
    def recall(self, y_hat, y, cls):
        return self.precision(y_hat, y, cls)


@faulty("metric.recall", "metric.recall")
class RecallOverAllRows(Coursework):
    def recall(self, y_hat, y, cls):
        return self.hits(y_hat, y, cls) / len(y)


@faulty("metric.rmse", "metric.rmse")
class RmseWithoutRoot(Coursework):
    def rmse(self, y_hat, y):
        return super().rmse(y_hat, y) ** 2


@faulty("metric.rmse", "metric.rmse")
class RmseDividedAfterRoot(Coursework):
    def rmse(self, y_hat, y):
        return super().rmse(y_hat, y) / math.sqrt(len(y))


@faulty("metric.mae", "metric.mae")
class MaeWithoutAbsoluteValue(Coursework):
    def mae(self, y_hat, y):
        return mean(self.residuals(y_hat, y))
