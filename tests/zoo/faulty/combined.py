"""A fault beside a convention, a hidden limit or a guess, which must neither hide nor excuse it."""

from tests.zoo import departures, legal
from tests.zoo.faulty import candidates, leaves, scoring
from tests.zoo.specimen import LEVEL_CLASSES, NUMERIC_CLASSES, NUMERIC_MEANS, faulty


@faulty(NUMERIC_CLASSES, "split.best split.midpoint", threshold="lower")
class UnweightedWithLowerThreshold(scoring.ChildrenUnweighted, departures.LowerThreshold):
    pass


@faulty(NUMERIC_MEANS, "leaf.mean stop.depth", depth="one_fewer")
class MedianWithDepthCountingLevels(leaves.LeafTakesMedian, departures.DepthCountsLevels):
    pass


@faulty(NUMERIC_CLASSES, "split.best stop.zero_gain", zero_gain="stop")
class FeatureDroppedWithZeroGainStop(
    candidates.RealFeatureDroppedAfterUse, departures.StopsAtZeroGain
):
    pass


@faulty(LEVEL_CLASSES, "split.best split.multiway", categories="one_vs_rest")
class UnweightedWithOneAgainstTheRest(
    scoring.ChildrenUnweighted, departures.OneLevelAgainstTheRest
):
    pass


@faulty(NUMERIC_MEANS, "split.best")
class SampleVarianceWithHidden20Rows(scoring.SampleVariance, legal.Hidden20Rows):
    pass


@faulty(NUMERIC_MEANS, "split.best")
class LastGapLostWithHidden5Rows(candidates.LastGapLost, legal.Hidden5Rows):
    pass


@faulty("numeric classification", "split.best")
class UnweightedWithNoSettings(scoring.ChildrenUnweighted):
    pass


@faulty("numeric regression", "leaf.mean")
class MedianWithHiddenDepth5(leaves.LeafTakesMedian, legal.HiddenDepth5):
    pass


@faulty(NUMERIC_MEANS, "split.best")
class WeightedTwiceWithGuessedTask(scoring.ChildrenWeightedTwice, legal.TaskGuessedFromFewValues):
    pass
