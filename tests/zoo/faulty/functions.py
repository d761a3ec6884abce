"""Faults in cross-validation and in the metrics."""

import math

from tests.zoo.coursework import Coursework, others
from tests.zoo.learner import mean, shares
from tests.zoo.specimen import NUMERIC_MEANS, faulty

SELECT = f"{NUMERIC_MEANS} cv.select"
NESTED = f"{NUMERIC_MEANS} cv.nested"


@faulty("cv.folds", "cv.folds", "folds_leave_rows_out")
class FoldsDropTheRemainder(Coursework):
    def folds(self, n, k):
        return super().folds(n - n % k, k)


@faulty("cv.folds", "cv.folds", "folds_overlap")
class FoldsOverlap(Coursework):
    def folds(self, n, k):
        return [[*fold, (fold[-1] + 1) % n] for fold in super().folds(n, k)]


@faulty(SELECT, "cv.select", "selects_deepest")
class SelectsByTrainingError(Coursework):
    def fold_errors(self, X, y, depth, folds):
        return [self.error(X, y, depth, others(folds, f), others(folds, f)) for f in folds]


@faulty(SELECT, "cv.select", "selects_by_one_fold")
class SelectsByBestSingleFold(Coursework):
    def summary(self, errors):
        return min(errors)


@faulty(SELECT, "cv.select", "selects_by_one_fold")
class SelectsByLastFold(Coursework):
    def summary(self, errors):
        return errors[-1]


@faulty(SELECT, "cv.select", "selects_highest")
class SelectsHighestError(Coursework):
    def summary(self, errors):
        return -mean(errors)


@faulty(NESTED, "cv.nested", "chooses_on_test_fold")
class NestedChoosesOnTheTestFold(Coursework):
    def inner_choice(self, X, y, depths, folds, fold):
        return min(depths, key=lambda depth: self.outer_error(X, y, depth, folds, fold))


@faulty(NESTED, "cv.nested", "chooses_on_test_fold")
class NestedChoosesOnAllFolds(Coursework):
    def inner_choice(self, X, y, depths, folds, fold):
        return self.select(X, y, depths, folds)


@faulty(NESTED, "cv.nested", "trains_on_test_fold")
class NestedTrainsOnTheTestFold(Coursework):
    def outer_error(self, X, y, depth, folds, fold):
        return self.error(X, y, depth, folds, [fold])


@faulty("metric.entropy", "metric.entropy", "entropy_negative")
class EntropyWithoutMinusSign(Coursework):
    def entropy(self, y):
        return -super().entropy(y)


@faulty("metric.entropy", "metric.entropy", "two_class_impurity")
class EntropyOfTwoClassesOnly(Coursework):
    def entropy(self, y):
        return super().entropy([label == min(y) for label in y])


@faulty("metric.gini", "metric.gini", "gini_is_purity")
class GiniNotSubtractedFromOne(Coursework):
    def gini(self, y):
        return sum(p * p for p in shares(y))


@faulty("metric.accuracy", "metric.accuracy", "accuracy_as_count")
class AccuracyAsCount(Coursework):
    def accuracy(self, y_hat, y):
        return super().accuracy(y_hat, y) * len(y)


@faulty("metric.precision", "metric.precision", "precision_recall_swapped")
class PrecisionIsRecall(Coursework):
    def precision(self, y_hat, y, cls):
        return self.recall(y_hat, y, cls)


@faulty("metric.recall", "metric.recall", "precision_recall_swapped")
class RecallIsPrecision(Coursework):
    def recall(self, y_hat, y, cls):
        return self.precision(y_hat, y, cls)


@faulty("metric.recall", "metric.recall", "hits_over_all_rows")
class RecallOverAllRows(Coursework):
    def recall(self, y_hat, y, cls):
        return self.hits(y_hat, y, cls) / len(y)


@faulty("metric.rmse", "metric.rmse", "rmse_without_root")
class RmseWithoutRoot(Coursework):
    def rmse(self, y_hat, y):
        return super().rmse(y_hat, y) ** 2


@faulty("metric.rmse", "metric.rmse", "rmse_divided_late")
class RmseDividedAfterRoot(Coursework):
    def rmse(self, y_hat, y):
        return super().rmse(y_hat, y) / math.sqrt(len(y))


@faulty("metric.mae", "metric.mae", "mae_signed")
class MaeWithoutAbsoluteValue(Coursework):
    def mae(self, y_hat, y):
        return mean(self.residuals(y_hat, y))
