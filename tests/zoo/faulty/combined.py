"""A fault beside a convention, a hidden limit or a guess, which must neither hide nor excuse it."""

from tests.zoo import departures, legal
from tests.zoo.faulty import candidates, leaves, scoring
from tests.zoo.specimen import LEVEL_CLASSES, NUMERIC_CLASSES, NUMERIC_MEANS, faulty


@faulty(NUMERIC_CLASSES, "split.best split.midpoint", "unweighted", threshold="lower")
class UnweightedWithLowerThreshold(scoring.ChildrenUnweighted, departures.LowerThreshold):
    pass


@faulty(NUMERIC_MEANS, "leaf.mean stop.depth", "leaf_median", depth="one_fewer")
class MedianWithDepthCountingLevels(leaves.LeafTakesMedian, departures.DepthCountsLevels):
    pass


@faulty(NUMERIC_CLASSES, "split.best stop.zero_gain", "feature_dropped", zero_gain="stop")
class FeatureDroppedWithZeroGainStop(
    candidates.RealFeatureDroppedAfterUse, departures.StopsAtZeroGain
):
    pass


@faulty(LEVEL_CLASSES, "split.best split.multiway", "unweighted", categories="one_vs_rest")
class UnweightedWithOneAgainstTheRest(
    scoring.ChildrenUnweighted, departures.OneLevelAgainstTheRest
):
    pass


@faulty(NUMERIC_MEANS, "split.best", "sample_variance")
class SampleVarianceWithHidden20Rows(scoring.SampleVariance, legal.Hidden20Rows):
    pass


@faulty(NUMERIC_MEANS, "split.best", "end_gap_lost")
class LastGapLostWithHidden5Rows(candidates.LastGapLost, legal.Hidden5Rows):
    pass


@faulty("numeric classification", "split.best", "unweighted")
class UnweightedWithNoSettings(scoring.ChildrenUnweighted):
    pass


@faulty("numeric regression", "leaf.mean", "leaf_median")
class MedianWithHiddenDepth5(leaves.LeafTakesMedian, legal.HiddenDepth5):
    pass


@faulty(NUMERIC_MEANS, "split.best", "weighted_twice")
class WeightedTwiceWithGuessedTask(scoring.ChildrenWeightedTwice, legal.TaskGuessedFromFewValues):
    pass
