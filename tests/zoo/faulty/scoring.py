"""Faults in how candidate splits are scored and compared."""

import math

from tests.zoo.learner import Learner, column, mean, shares
from tests.zoo.specimen import (
    LEVEL_CLASSES,
    LEVEL_MEANS,
    MIXED_CLASSES,
    NUMERIC_CLASSES,
    NUMERIC_ENTROPY,
    NUMERIC_MEANS,
    faulty,
)

TWO_CRITERIA = f"{NUMERIC_CLASSES} entropy"


@faulty(NUMERIC_CLASSES, "split.best", "unweighted")
class ChildrenUnweighted(Learner):
    def loss(self, parts):
        return mean([self.impurity(y) for y in parts])


@faulty(NUMERIC_MEANS, "split.best", "unweighted")
class VariancesAddedUnweighted(Learner):
    def loss(self, parts):
        return sum(self.impurity(y) for y in parts)


@faulty(LEVEL_CLASSES, "split.best", "unweighted")
class LevelsUnweighted(ChildrenUnweighted):
    pass


@faulty(NUMERIC_MEANS, "split.best", "weighted_twice")
class ChildrenWeightedTwice(Learner):
    def variance(self, y):
        return len(y) * super().variance(y)


@faulty(NUMERIC_ENTROPY, "split.best", "weights_swapped")
class WeightsSwapped(Learner):
    def loss(self, parts):
        left, right = parts
        swapped = len(right) * self.impurity(left) + len(left) * self.impurity(right)
        return swapped / len(left + right)


@faulty(NUMERIC_CLASSES, "split.best", "one_side_scored")
class OnlyLeftChildScored(Learner):
    def loss(self, parts):
        return self.impurity(parts[0])


@faulty(NUMERIC_MEANS, "split.best", "sample_variance")
class SampleVariance(Learner):
    def variance(self, y):
        return super().variance(y) * len(y) / max(len(y) - 1, 1)


@faulty(LEVEL_MEANS, "split.best", "sample_variance")
class SampleVarianceOverLevels(SampleVariance):
    pass


@faulty(NUMERIC_MEANS, "split.best", "standard_deviation")
class StandardDeviation(Learner):
    def variance(self, y):
        return math.sqrt(super().variance(y))


@faulty(NUMERIC_MEANS, "split.best", "absolute_error")
class AbsoluteError(Learner):
    def variance(self, y):
        centre = mean(y)
        return mean([abs(value - centre) for value in y])


@faulty(NUMERIC_MEANS, "split.best", "classes_for_reals")
class GiniOnRealTargets(Learner):
    def variance(self, y):
        return self.gini(y)


@faulty(LEVEL_MEANS, "split.best", "classes_for_reals")
class EntropyOnRealTargets(Learner):
    def variance(self, y):
        return self.entropy(y)


@faulty(NUMERIC_CLASSES, "split.best", "variance_of_labels")
class VarianceOfClassLabels(Learner):
    def gini(self, y):
        return self.variance(y)


@faulty(NUMERIC_MEANS, "split.best", "scores_ignored")
class ErrorAboutParentsMean(Learner):
    def loss(self, parts):
        return self.variance([value for y in parts for value in y])


@faulty(NUMERIC_MEANS, "split.best", "error_on_x")
class ErrorMeasuredOnFeature(Learner):
    def score_all(self, rows, features):
        def spread(split):
            parts = self.partition(split, rows).values()
            return self.loss([column(part, split.feature) for part in parts])

        return [(spread(split), split) for split in self.candidates(rows, features)]


@faulty(TWO_CRITERIA, "split.best", "criterion_ignored")
class CriterionIgnored(Learner):
    def impurity(self, y):
        return self.entropy(y)


@faulty("categorical classification gini entropy max_depth", "split.best", "criterion_ignored")
class GiniWhateverTheCriterion(Learner):
    def impurity(self, y):
        return self.gini(y)


@faulty("numeric classification accuracy max_depth", "split.best", "criterion_ignored")
class GiniInPlaceOfAccuracy(GiniWhateverTheCriterion):
    pass


@faulty(TWO_CRITERIA, "split.best", "criterion_not_passed_down")
class CriterionNotPassedDown(Learner):
    def grow(self, rows, depth, features):
        if depth == 1:
            self.criterion = "gini"
        return super().grow(rows, depth, features)


@faulty(NUMERIC_CLASSES, "split.best", "two_class_impurity")
class GiniForTwoClassesOnly(Learner):
    def gini(self, y):
        p = y.count(self.labels[0]) / len(y)
        return 2 * p * (1 - p)


@faulty(LEVEL_CLASSES, "split.best", "gain_ratio")
class GainRatio(Learner):
    def loss(self, parts):
        before = self.impurity([label for y in parts for label in y])
        sides = [side for side, y in enumerate(parts) for _ in y]
        return before - (before - super().loss(parts)) / self.entropy(sides)


@faulty(NUMERIC_CLASSES, "split.best", "worst_split")
class WorstSplitWins(Learner):
    def choose(self, scored):
        return max(scored, key=lambda pair: pair[0])


@faulty(NUMERIC_ENTROPY, "split.best", "nan_wins")
class NanWinsTheArgmax(Learner):
    """0·log 0 is NaN for a branch that lacks a class, and NumPy's argmax takes the first NaN."""

    def entropy(self, y):
        return super().entropy(y) if len(shares(y)) == len(self.labels) else math.nan

    def choose(self, scored):
        return next((pair for pair in scored if math.isnan(pair[0])), super().choose(scored))


@faulty(NUMERIC_CLASSES, "split.best", "scores_rounded")
class LossesRoundedToTwoDecimals(Learner):
    def loss(self, parts):
        return round(super().loss(parts), 2)


@faulty(MIXED_CLASSES, "split.best")
class LevelsPreferredToNumbers(Learner):
    def choose(self, scored):
        return super().choose([pair for pair in scored if pair[1].threshold is None] or scored)


@faulty(NUMERIC_MEANS, "split.best")
class FirstCandidateFromDepth4(Learner):
    def grow(self, rows, depth, features):
        self.depth = depth
        return super().grow(rows, depth, features)

    def choose(self, scored):
        return scored[0] if self.depth >= 4 else super().choose(scored)
