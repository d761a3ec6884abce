"""Faults in when a node becomes a leaf."""

from tests.zoo.learner import Learner, Node, column, shares, targets
from tests.zoo.specimen import LEVEL_CLASSES, NUMERIC_CLASSES, NUMERIC_MEANS, faulty


@faulty(NUMERIC_CLASSES, "stop.exhausted")
class NeverSplits(Learner):
    def is_pure(self, rows):
        return True


@faulty(NUMERIC_CLASSES, "stop.exhausted")
class EmptySideCrashesOnIdenticalRows(Learner):
    def score_all(self, rows, features):
        return super().score_all(rows, features) or self.grow([], 0, features)


@faulty(LEVEL_CLASSES, "stop.exhausted")
class NoAnswerWhenFeaturesRunOut(Learner):
    def grow(self, rows, depth, features):
        if not features and not self.is_pure(rows):
            return Node(rows, None)
        return super().grow(rows, depth, features)


@faulty(NUMERIC_CLASSES, "stop.exhausted")
class PurityTestedOnFirstFeature(Learner):
    def is_pure(self, rows):
        return len(set(column(rows, 0))) == 1


@faulty(NUMERIC_CLASSES, "stop.exhausted")
class AnyConstantColumnStops(Learner):
    def score_all(self, rows, features):
        constant = any(len(set(column(rows, feature))) == 1 for feature in features)
        return [] if constant else super().score_all(rows, features)


@faulty(NUMERIC_CLASSES, "stop.exhausted")
class NearlyPureCountsAsPure(Learner):
    def is_pure(self, rows):
        return max(shares(targets(rows))) >= 0.9


@faulty(LEVEL_CLASSES, "stop.exhausted")
class StopsWithOneFeatureLeft(Learner):
    def score_all(self, rows, features):
        return super().score_all(rows, features) if len(features) > 1 else []


@faulty("numeric classification gini", "stop.exhausted")
class HiddenDepth2(Learner):
    max_depth = 2


@faulty(NUMERIC_MEANS, "stop.exhausted")
class Hidden30Rows(Learner):
    min_samples_split = 30


@faulty(NUMERIC_CLASSES, "stop.exhausted")
class HiddenGainOfOneTwentieth(Learner):
    def gains_too_little(self, gain, rows):
        return gain < 0.05


@faulty(NUMERIC_MEANS, "leaf.mean")
class TaskGuessedAtEveryNode(Learner):
    def grow(self, rows, depth, features):
        self.regression = len(set(targets(rows))) > 10
        return super().grow(rows, depth, features)


@faulty(NUMERIC_CLASSES, "stop.zero_gain")
class CrashesAtZeroGain(Learner):
    def gains_too_little(self, gain, rows):
        if gain < 1e-12:
            raise TypeError("the best feature is still None")
        return False


@faulty(NUMERIC_CLASSES, "stop.depth")
class DepthIgnored(Learner):
    def too_deep(self, depth):
        return False


@faulty(f"{NUMERIC_CLASSES} categorical", "stop.depth")
class DepthIgnoredForCategories(Learner):
    def too_deep(self, depth):
        return not all(self.categorical) and super().too_deep(depth)


@faulty(NUMERIC_MEANS, "stop.depth")
class OneDepthCounterForAllBranches(Learner):
    splits_made = 0

    def too_deep(self, depth):
        return super().too_deep(self.splits_made)

    def choose(self, scored):
        self.splits_made += 1
        return super().choose(scored)


@faulty(NUMERIC_CLASSES, "stop.depth")
class DepthZeroReadAsUnlimited(Learner):
    def too_deep(self, depth):
        return bool(self.max_depth) and super().too_deep(depth)


@faulty(NUMERIC_MEANS, "stop.depth")
class DepthNotCountedOnTheRight(Learner):
    def depth_below(self, depth, branch):
        return depth + (branch == "left")


@faulty(f"{NUMERIC_CLASSES} min_gain", "stop.min_gain")
class MinimumGainIgnored(Learner):
    def gains_too_little(self, gain, rows):
        return False


@faulty(f"{NUMERIC_MEANS} min_gain", "stop.min_gain")
class MinimumGainAtTheRootOnly(Learner):
    def gains_too_little(self, gain, rows):
        return rows is self.rows and super().gains_too_little(gain, rows)


@faulty(f"{LEVEL_CLASSES} min_gain", "stop.min_gain")
class MinimumGainComparedWithTotal(Learner):
    def gains_too_little(self, gain, rows):
        return super().gains_too_little(gain * len(self.rows), rows)


@faulty(f"{NUMERIC_CLASSES} min_samples_split", "stop.min_samples")
class RowsToSplitIgnored(Learner):
    def too_small(self, rows):
        return False


@faulty(f"{NUMERIC_MEANS} min_samples_split", "stop.min_samples")
class RowsToSplitOffByOne(Learner):
    def too_small(self, rows):
        return len(rows) <= self.min_samples_split


@faulty(f"{NUMERIC_CLASSES} min_samples_leaf", "stop.min_samples")
class RowsPerLeafOffByOne(Learner):
    def permits(self, parts):
        return min(map(len, parts)) > self.min_samples_leaf


@faulty(f"{LEVEL_CLASSES} min_samples_leaf", "stop.min_samples")
class RowsPerLeafIgnored(Learner):
    def permits(self, parts):
        return len(parts) > 1


@faulty(f"{NUMERIC_MEANS} min_samples_leaf", "stop.min_samples")
class RowsPerLeafCheckedOnTheLeftOnly(Learner):
    def permits(self, parts):
        return len(parts[0]) >= self.min_samples_leaf
