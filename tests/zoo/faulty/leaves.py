"""Faults in what a leaf predicts."""

import statistics
from collections import Counter

from tests.zoo.learner import Learner, mean
from tests.zoo.specimen import LEVEL_CLASSES, LEVEL_MEANS, NUMERIC_CLASSES, NUMERIC_MEANS, faulty

PROBABILITIES = f"{NUMERIC_CLASSES} probabilities"


@faulty(NUMERIC_CLASSES, "leaf.majority")
class LeafTakesFirstLabel(Learner):
    def vote(self, y):
        return y[0]


@faulty(LEVEL_CLASSES, "leaf.majority")
class LeafTakesRarestLabel(Learner):
    def vote(self, y):
        return Counter(y).most_common()[-1][0]


@faulty(NUMERIC_CLASSES, "leaf.majority")
class LeafTakesLargestLabel(Learner):
    def vote(self, y):
        return max(Counter(y))


@faulty(NUMERIC_CLASSES, "leaf.majority")
class LeafRoundsMeanLabel(Learner):
    def vote(self, y):
        return round(mean(y))


@faulty(NUMERIC_CLASSES, "leaf.majority")
class LabelsAssumedToCountFromZero(Learner):
    def vote(self, y):
        return self.labels.index(super().vote(y))


@faulty(NUMERIC_MEANS, "leaf.mean")
class LeafTakesMedian(Learner):
    def average(self, y):
        return statistics.median(y)


@faulty(LEVEL_MEANS, "leaf.mean")
class RegressionLeafTakesMode(Learner):
    def average(self, y):
        return self.vote(sorted(y))


@faulty(NUMERIC_MEANS, "leaf.mean")
class LeafTakesFirstTarget(Learner):
    def average(self, y):
        return y[0]


@faulty(NUMERIC_MEANS, "leaf.mean")
class MeanCastToInteger(Learner):
    def average(self, y):
        return int(mean(y))


@faulty(NUMERIC_MEANS, "leaf.mean")
class MeanRoundedToTwoDecimals(Learner):
    def average(self, y):
        return round(mean(y), 2)


@faulty(NUMERIC_MEANS, "leaf.mean")
class MeanOfDistinctTargets(Learner):
    def average(self, y):
        return mean(set(y))


@faulty(PROBABILITIES, "leaf.probability")
class ProbabilitiesSmoothed(Learner):
    def class_shares(self, y):
        return [(y.count(label) + 1) / (len(y) + len(self.labels)) for label in self.labels]


@faulty(f"{LEVEL_CLASSES} probabilities", "leaf.probability")
class ProbabilitiesAllOrNothing(Learner):
    def class_shares(self, y):
        return [float(label == self.vote(y)) for label in self.labels]


@faulty(PROBABILITIES, "leaf.probability")
class ProbabilitiesAreCounts(Learner):
    def class_shares(self, y):
        return [y.count(label) for label in self.labels]


@faulty(PROBABILITIES, "leaf.probability")
class ProbabilitiesShiftPastAbsentClass(Learner):
    def class_shares(self, y):
        return sorted(super().class_shares(y), key=lambda share: share == 0)
