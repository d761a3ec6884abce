"""Correct learners. Between them they use every freedom of the specification."""

import math
import random
from collections import Counter

import numpy as np

from tests.zoo.coursework import Coursework
from tests.zoo.learner import Learner, Node, mean, shares, targets
from tests.zoo.specimen import (
    LEVEL_CLASSES,
    LEVELS,
    MIXED_CLASSES,
    NUMERIC,
    NUMERIC_CLASSES,
    NUMERIC_ENTROPY,
    NUMERIC_MEANS,
    legal,
)
from treeproof.contract import EVERYTHING


@legal(" ".join(EVERYTHING - {"depth", "text"}), threshold="midpoint", depth="edges")
class Plain(Coursework):
    pass


# Arithmetic


@legal(f"{NUMERIC} entropy probabilities")
class Float32(Learner):
    def learn(self, X, y, regression, categorical):
        super().learn(np.float32(X).tolist(), y, regression, categorical)

    def impurity(self, y):
        return np.float32(super().impurity(y))

    def variance(self, y):
        return np.float32(y).var()

    def average(self, y):
        return np.float32(y).mean()

    def class_shares(self, y):
        return np.float32(super().class_shares(y)).tolist()

    def route(self, split, x):
        return super().route(split, np.float32(x).tolist())


@legal(f"{NUMERIC_ENTROPY} categorical metric.entropy")
class EpsilonInLogarithm(Learner):
    def entropy(self, y):
        return -sum(p * math.log2(p + 1e-6) for p in shares(y))


@legal(f"{NUMERIC_ENTROPY} categorical")
class LargeEpsilonInLogarithm(Learner):
    def entropy(self, y):
        return -sum(p * math.log2(p + 1e-4) for p in shares(y))


@legal(f"{NUMERIC_ENTROPY} min_gain metric.entropy")
class NaturalLogarithm(Learner):
    def entropy(self, y):
        return -sum(p * math.log(p) for p in shares(y))


@legal(f"{LEVEL_CLASSES} min_gain metric.entropy")
class Base10Logarithm(Learner):
    def entropy(self, y):
        return -sum(p * math.log10(p) for p in shares(y))


@legal(NUMERIC_MEANS)
class VarianceFromSumOfSquares(Learner):
    def variance(self, y):
        return mean([value * value for value in y]) - mean(y) ** 2


@legal(f"{NUMERIC} min_gain")
class GainComparedWithZero(Learner):
    """Right on paper, though rounding may leave a zero gain just below zero."""

    def gains_too_little(self, gain, rows):
        return not gain >= self.min_gain


# Ties


@legal(f"{MIXED_CLASSES} {NUMERIC_MEANS} accuracy probabilities")
class RandomTies(Learner):
    def choose(self, scored):
        lowest, _ = super().choose(scored)
        return random.choice([pair for pair in scored if pair[0] <= lowest * (1 + 1e-12)])

    def vote(self, y):
        most = max(map(y.count, y))
        return random.choice(sorted({label for label in y if y.count(label) == most}))


@legal(f"{NUMERIC} categorical accuracy probabilities leaf_penalty leaves")
class TiesDifferFromFitToFit(RandomTies):
    """As if unseeded: a second fit of one table may give another tree."""

    def learn(self, X, y, regression, categorical):
        random.seed(self.fit_number)
        super().learn(X, y, regression, categorical)


@legal(f"{MIXED_CLASSES} accuracy")
class LastFeatureWinsTies(Learner):
    def choose(self, scored):
        return super().choose(scored[::-1])


@legal(f"{NUMERIC_CLASSES} probabilities")
class LargestLabelWinsTies(Learner):
    def vote(self, y):
        return max(Counter(y).items(), key=lambda item: item[::-1])[0]


@legal(NUMERIC)
class MidpointGoesRight(Learner):
    def goes_left(self, value, threshold):
        return value < threshold


@legal(f"{LEVELS} accuracy")
class IdleSplits(Learner):
    """Textbook ID3: at zero gain, a feature with one level left may use up a level of depth."""

    def permits(self, parts):
        return True


@legal(f"{LEVEL_CLASSES} accuracy")
class IdleSplitsAtRandom(IdleSplits, RandomTies):
    pass


# Stopping


@legal(f"{NUMERIC} min_gain")
class UnweightedMinimumGain(Learner):
    def gains_too_little(self, gain, rows):
        return self.min_gain > 0 and gain < self.min_gain


@legal(f"{NUMERIC_CLASSES} categorical min_samples_leaf")
class StopsIfBestSplitLeavesTooFew(Learner):
    def permits(self, parts):
        return len(parts) > 1

    def grow(self, rows, depth, features):
        node = super().grow(rows, depth, features)
        if any(len(child.rows) < self.min_samples_leaf for child in node.children.values()):
            return Node(rows, node.value)
        return node


@legal(NUMERIC)
class RefusesDepthZero(Learner):
    def learn(self, X, y, regression, categorical):
        if self.max_depth == 0:
            raise ValueError("max_depth must be at least 1")
        super().learn(X, y, regression, categorical)


@legal(f"{NUMERIC_CLASSES} min_samples_split")
class ExposedDefaults(Learner):
    max_depth = 5
    min_samples_split = 5


@legal("numeric categorical classification regression gini squared_error")
class NoDepthParameter(Learner):
    pass


@legal("numeric classification regression gini squared_error")
class HiddenDepth3(Learner):
    max_depth = 3


@legal("numeric categorical classification entropy")
class HiddenDepth5(Learner):
    max_depth = 5


@legal(f"{NUMERIC} categorical")
class Hidden5Rows(Learner):
    min_samples_split = 5


@legal(f"{NUMERIC} categorical")
class Hidden20Rows(Learner):
    min_samples_split = 20


@legal(f"{NUMERIC} categorical")
class Hidden5RowsPerLeaf(Learner):
    min_samples_leaf = 5


@legal(f"{NUMERIC} categorical")
class Hidden10RowsAnd3PerLeaf(Learner):
    min_samples_split = 10
    min_samples_leaf = 3


@legal("numeric classification regression")
class EverythingHidden(Learner):
    criterion = "entropy"
    max_depth = 5
    min_samples_split = 5


# Pruning


@legal(f"{NUMERIC} leaf_penalty leaves")
class PrunesAtEqualTotals(Learner):
    def prefers_leaf(self, as_leaf, as_subtree):
        return as_leaf <= as_subtree + 1e-12


@legal(f"{NUMERIC_CLASSES} categorical leaf_penalty leaves")
class KeepsAtEqualTotals(Learner):
    def prefers_leaf(self, as_leaf, as_subtree):
        return as_leaf < as_subtree - 1e-12


@legal("numeric categorical classification accuracy max_depth leaf_penalty leaves")
class PrunesAfterRandomTies(RandomTies):
    pass


# Criteria that must be inferred


@legal("numeric classification regression max_depth", criterion="gini")
class UndeclaredGini(Learner):
    pass


@legal("numeric categorical classification max_depth", criterion="entropy")
class UndeclaredEntropy(Learner):
    criterion = "entropy"


@legal("numeric categorical classification max_depth", criterion="accuracy")
class UndeclaredAccuracy(Learner):
    criterion = "accuracy"


# Guessing


@legal(f"{NUMERIC} categorical", "robust.few_values")
class TaskGuessedFromFewValues(Learner):
    few_values = 10

    def learn(self, X, y, regression, categorical):
        super().learn(X, y, len(set(y)) > self.few_values, categorical)


@legal(f"{NUMERIC} categorical", "robust.few_values")
class TaskGuessedFromShareOfValues(Learner):
    def learn(self, X, y, regression, categorical):
        is_real = isinstance(y[0], float) and len(set(y)) / len(y) > 0.2
        super().learn(X, y, is_real, categorical)


@legal(NUMERIC, "robust.few_values")
class TaskGuessedFromWholeNumbers(Learner):
    def learn(self, X, y, regression, categorical):
        super().learn(X, y, any(isinstance(v, float) and v % 1 for v in y), categorical)


@legal(f"{NUMERIC} categorical mixed", "robust.few_values")
class ColumnKindGuessedFromFewValues(Learner):
    def learn(self, X, y, regression, categorical):
        guessed = [len(set(values)) <= 10 for values in zip(*X, strict=True)]
        super().learn(X, y, regression, guessed)


@legal(f"{NUMERIC} categorical", "robust.few_values")
class ColumnKindGuessedFromShareOfValues(Learner):
    def learn(self, X, y, regression, categorical):
        rare = [len(set(values)) / len(X) < 0.2 for values in zip(*X, strict=True)]
        super().learn(X, y, regression, [any(pair) for pair in zip(rare, categorical, strict=True)])


@legal(f"{NUMERIC} categorical", "robust.few_values")
class BothGuessedFrom20Values(Learner):
    few_values = 20

    def learn(self, X, y, regression, categorical):
        guessed = [len(set(values)) <= self.few_values for values in zip(*X, strict=True)]
        super().learn(X, y, len(set(y)) > self.few_values, guessed)


@legal(f"{NUMERIC} categorical", "robust.few_values")
class BothGuessedWithHidden5Rows(BothGuessedFrom20Values, Hidden5Rows):
    pass


@legal("numeric categorical classification regression", "robust.few_values")
class BothGuessedWithHiddenDepth4(BothGuessedFrom20Values):
    max_depth = 4


@legal(f"{NUMERIC} categorical", "robust.few_values")
class TaskGuessedFromOneValueIn20(Learner):
    def learn(self, X, y, regression, categorical):
        super().learn(X, y, len(set(y)) / len(y) > 0.05, categorical)


@legal(f"{NUMERIC} categorical", "robust.few_values")
class BothGuessedFromOneValueIn10(Learner):
    def learn(self, X, y, regression, categorical):
        guessed = [len(set(values)) / len(y) <= 0.1 for values in zip(*X, strict=True)]
        super().learn(X, y, len(set(y)) / len(y) > 0.1, guessed)


# Beyond the lectures


@legal(f"{LEVELS} numeric mixed", "robust.unseen_category")
class CrashesOnUnseenLevel(Learner):
    def unseen(self, node, x):
        raise KeyError(x[node.split.feature])


@legal(LEVELS, "robust.unseen_category")
class MarkerOnUnseenLevel(Learner):
    def unseen(self, node, x):
        return Node(node.rows, "unknown")


@legal(LEVEL_CLASSES, "robust.unseen_category")
class UnseenLevelTakesLastBranch(Learner):
    def unseen(self, node, x):
        return self.descend(list(node.children.values())[-1], x)


@legal(NUMERIC_CLASSES, "robust.string_labels")
class NumericLabelsOnly(Learner):
    def learn(self, X, y, regression, categorical):
        super().learn(X, [int(label) for label in y], regression, categorical)


@legal(NUMERIC_CLASSES, "robust.inputs_unchanged")
class AppendsLabelsToItsInput(Learner):
    def learn(self, X, y, regression, categorical):
        for x, label in zip(X, y, strict=True):
            x.append(label)
        super().learn(X, y, regression, categorical)


@legal(NUMERIC_CLASSES, "robust.refit")
class SecondFitIgnored(Learner):
    def learn(self, X, y, regression, categorical):
        if not hasattr(self, "root"):
            super().learn(X, y, regression, categorical)


@legal(NUMERIC_MEANS, "robust.extremes")
class TinyVarianceCountsAsPure(Learner):
    def is_pure(self, rows):
        return self.variance(targets(rows)) <= 1e-7


# Cross-validation


@legal("numeric regression squared_error max_depth cv.folds")
class ShuffledFolds(Coursework):
    def folds(self, n, k):
        order = random.Random(n).sample(range(n), n)
        return [order[fold::k] for fold in range(k)]


@legal(f"{NUMERIC_MEANS} cv.select cv.nested")
class DeepestTiedDepthWins(Coursework, LastFeatureWinsTies):
    def select(self, X, y, depths, folds):
        return super().select(X, y, depths[::-1], folds)
