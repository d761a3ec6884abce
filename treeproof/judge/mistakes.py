"""The known mistakes. Each is a variation of the rules, and some are made in several ways."""

import math
import statistics
from dataclasses import replace
from functools import partial

from treeproof.judge import variations as wrong
from treeproof.judge.rules import Mistake
from treeproof.judge.steps import LECTURES, Steps, leaf_error, majorities
from treeproof.reference.losses import CRITERIA

MISTAKES: list[Mistake] = []


def _known(id: str, clause: str, needs: str, diagnosis: str, *ways: Steps) -> None:
    MISTAKES.extend(Mistake(id, clause, diagnosis, way, frozenset(needs.split())) for way in ways)


# Leaves
for _clause, _task in (("leaf.majority", "classification"), ("leaf.mean", "regression")):
    _known(
        "leaf_from_one_row",
        _clause,
        _task,
        "A leaf takes the target of its first or last row, and ignores its other rows.",
        wrong.leaf(lambda y: y[0]),
        wrong.leaf(lambda y: y[-1]),
    )
    _known(
        "leaf_extreme",
        _clause,
        _task,
        "A leaf predicts the largest or the smallest target among its rows.",
        wrong.leaf(max),
        wrong.leaf(min),
    )
_known(
    "leaf_rarest",
    "leaf.majority",
    "classification",
    "A leaf predicts its rarest label instead of its most common one.",
    Steps(leaf_values=wrong.rarest_labels),
)
_known(
    "leaf_averages_labels",
    "leaf.majority",
    "classification",
    "A leaf averages its labels as numbers instead of taking the most common one.",
    wrong.leaf(statistics.fmean),
    wrong.leaf(lambda y: round(statistics.fmean(y))),
    wrong.leaf(lambda y: int(statistics.fmean(y) + 0.5)),
    wrong.leaf(lambda y: int(statistics.fmean(y))),
    wrong.leaf(lambda y: int(statistics.median(y))),
)
_known(
    "label_index",
    "leaf.majority",
    "classification",
    "A leaf returns its label's position in the list of labels, not the label itself.",
    Steps(leaf_values=wrong.label_positions),
    Steps(leaf_values=wrong.positions_in_the_leaf),
)
_known(
    "leaf_median",
    "leaf.mean",
    "regression",
    "A leaf predicts the median of its targets instead of their mean.",
    wrong.leaf(statistics.median),
    wrong.leaf(statistics.median_high),
    wrong.leaf(statistics.median_low),
)
_known(
    "leaf_mode",
    "leaf.mean",
    "regression",
    "A regression leaf predicts its most common target, as if it were a class, not the mean.",
    Steps(leaf_values=majorities),
)
_known(
    "task_guessed_at_each_node",
    "leaf.mean",
    "regression",
    "Real targets are taken for class labels at any node where few of them are left.",
    *[wrong.classes_if_few(most, "squared_error", lambda site: site.rows) for most in wrong.FEW],
    *[
        wrong.classes_if_few(most, name, scored_by)
        for most in wrong.FEW
        for name in ("gini", "entropy")
        for scored_by in (lambda site: site.rows, lambda site: site.layout.all_rows)
    ],
)
_known(
    "leaf_rounded",
    "leaf.mean",
    "regression",
    "A leaf's mean is rounded, or stored as a whole number.",
    wrong.rounded_leaf(math.trunc),
    wrong.rounded_leaf(math.floor),
    *[wrong.rounded_leaf(partial(round, ndigits=digits)) for digits in range(6)],
)
_known(
    "leaf_mean_of_distinct",
    "leaf.mean",
    "regression",
    "A leaf averages its distinct targets, so a repeated target counts only once.",
    wrong.leaf(lambda y: statistics.fmean(set(y))),
)
_known(
    "probability_smoothed",
    "leaf.probability",
    "classification probabilities",
    "The probabilities are smoothed by adding one to each class's count.",
    wrong.shares(lambda counts: [(n + 1) / (sum(counts) + len(counts)) for n in counts]),
)
_known(
    "probability_hard",
    "leaf.probability",
    "classification probabilities",
    "The winning class gets probability 1, instead of its share of the leaf's rows.",
    wrong.shares(wrong.winner_takes_all),
)
_known(
    "probability_counts",
    "leaf.probability",
    "classification probabilities",
    "The class counts are returned without dividing by the leaf's number of rows.",
    wrong.shares(lambda counts: counts),
)
_known(
    "probability_columns",
    "leaf.probability",
    "classification probabilities",
    "The probabilities are right, but not in the columns of the sorted labels.",
    wrong.shares(wrong.present_classes_first),
    wrong.shares(lambda counts: [n / sum(counts) for n in reversed(counts)]),
)

# Scoring a split
_known(
    "unweighted",
    "split.best",
    "",
    "The sides' impurities are averaged or added without weighting by size.",
    Steps(combine=lambda sides: sum(impurity for _, impurity in sides) / len(sides)),
    Steps(combine=lambda sides: sum(impurity for _, impurity in sides)),
)
_known(
    "weighted_twice",
    "split.best",
    "",
    "Each side's impurity is weighted by its size twice.",
    Steps(combine=lambda sides: sum(share * share * impurity for share, impurity in sides)),
)
_known(
    "weights_swapped",
    "split.best",
    "",
    "Each side's impurity is weighted by the other side's size.",
    Steps(combine=wrong.weights_swapped),
)
_known(
    "one_side_scored",
    "split.best",
    "",
    "Only one side of a split counts towards its score.",
    Steps(combine=lambda sides: sides[0][1]),
    Steps(combine=lambda sides: sides[-1][1]),
    Steps(combine=lambda sides: math.prod(sides[0])),
    Steps(combine=lambda sides: math.prod(sides[-1])),
)
_known(
    "sample_variance",
    "split.best",
    "regression",
    "The variance divides by n − 1, as pandas does by default. The squared error divides by n.",
    wrong.sample_variance(of_one_row=0.0),
    wrong.sample_variance(of_one_row=math.nan),
)
_known(
    "standard_deviation",
    "split.best",
    "regression",
    "Splits are scored by standard deviation instead of variance.",
    wrong.impurity_of_targets(lambda y: math.sqrt(wrong.variance(y))),
)
_known(
    "absolute_error",
    "split.best",
    "regression",
    "Splits are scored by absolute error instead of squared error.",
    wrong.absolute_error(statistics.fmean),
    wrong.absolute_error(statistics.median),
)
_known(
    "classes_for_reals",
    "split.best",
    "regression",
    "Real targets are scored with Gini or entropy, as if each value were a class.",
    wrong.criterion("gini"),
    wrong.criterion("entropy"),
)
_known(
    "variance_of_labels",
    "split.best",
    "classification",
    "Splits are scored by the variance of the labels, as if they were numbers.",
    wrong.impurity_of_targets(wrong.variance),
)
_known(
    "error_on_x",
    "split.best",
    "numeric",
    "The error is measured on the feature's values instead of on the targets.",
    Steps(impurity=wrong.error_on_x),
)
for _name in CRITERIA["classification"]:
    _known(
        "criterion_ignored",
        "split.best",
        "classification criterion",
        f"Splits are scored by {_name}, whatever criterion is asked for.",
        wrong.criterion(_name),
    )
    _known(
        "criterion_not_passed_down",
        "split.best",
        "classification",
        f"The criterion is used at the root only. Below it, splits are scored by {_name}.",
        wrong.criterion(_name, root_is_right=True),
    )
_known(
    "two_class_impurity",
    "split.best",
    "classification",
    "The impurity formula is the one for two classes, so it lumps further classes together.",
    wrong.two_class_impurity(0),
    wrong.two_class_impurity(1),
)
_known(
    "gain_ratio",
    "split.best",
    "classification",
    "Splits are scored by gain ratio, as in C4.5, instead of by gain.",
    Steps(candidates=wrong.gain_ratio),
)
_known(
    "worst_split",
    "split.best",
    "",
    "The split with the highest loss wins: a sign or a comparison is the wrong way round.",
    Steps(choose=wrong.highest),
)
_known(
    "nan_wins",
    "split.best",
    "classification",
    "A side that lacks a class scores NaN, as 0·log 0 does, and the first NaN wins the argmax.",
    wrong.nan_without_every_class(lambda site: site.rows),
    wrong.nan_without_every_class(lambda site: site.layout.all_rows),
)
_known(
    "nan_wins",
    "split.best",
    "regression",
    "The sample variance of a side with one row is NaN, and the first NaN wins the argmax.",
    replace(wrong.sample_variance(of_one_row=-math.inf), choose=wrong.first_of_lowest),
)
_known(
    "scores_rounded",
    "split.best",
    "",
    "Scores are rounded before they are compared, so a slightly worse split can win.",
    *[wrong.rounded_scores(digits, winner) for digits in (1, 2, 3) for winner in (0, -1)],
)
_known(
    "scores_ignored",
    "split.best",
    "",
    "The first or the last candidate always wins, whatever the targets are.",
    Steps(choose=lambda scored, _: scored[:1]),
    Steps(choose=lambda scored, _: scored[-1:]),
)

# Candidates
_known(
    "end_gap_lost",
    "split.best",
    "numeric",
    "The threshold between a feature's two lowest or two highest values is never tried.",
    *[wrong.without_end_gaps(*ends) for ends in ((0,), (-1,), (0, -1))],
    *[wrong.without_single_rows(end) for end in (0, -1)],
)
_known(
    "midpoints_aligned",
    "split.best",
    "numeric",
    "The thresholds are a feature's inner values, not its midpoints. pandas does this to "
    "`(s[:-1] + s[1:]) / 2`, since it adds Series by index.",
    *[
        wrong.inner_values(distinct, fallback)
        for distinct in (True, False)
        for fallback in (True, False)
    ],
)
_known(
    "unsorted_midpoints",
    "split.best",
    "numeric",
    "Midpoints are taken between neighbouring rows without sorting the values first.",
    wrong.thresholds(lambda here, _: wrong.midpoints(here)),
    wrong.thresholds(lambda here, _: wrong.midpoints(dict.fromkeys(here))),
)
_known(
    "one_threshold",
    "split.best",
    "numeric",
    "Only one threshold is tried for each feature, its mean or median, instead of every midpoint.",
    wrong.thresholds(lambda here, _: [statistics.fmean(here)]),
    wrong.thresholds(lambda here, _: [statistics.median(here)]),
)
_known(
    "label_changes_only",
    "split.best",
    "numeric classification",
    "Thresholds are tried only where neighbouring rows' labels differ, which loses some at ties.",
    Steps(candidates=wrong.where_labels_change),
)
_known(
    "kind_guessed_at_each_node",
    "split.best",
    "numeric",
    "A numeric feature is taken for categories at any node where it has few values left.",
    *[wrong.levels_if_few(most) for most in wrong.FEW],
)
_known(
    "feature_skipped",
    "split.best",
    "",
    "Not every feature is tried: the loop over the columns starts late or ends early.",
    wrong.only(lambda site, split: split.feature < len(site.layout.categorical) - 1),
    wrong.only(lambda site, split: split.feature < max(len(site.layout.categorical) - 1, 1)),
    wrong.only(lambda site, split: split.feature > 0),
    wrong.only(lambda site, split: split.feature == 0),
    wrong.only(lambda site, split: split.feature == len(site.layout.categorical) - 1),
)
_known(
    "feature_dropped",
    "split.best",
    "numeric",
    "A numeric feature is dropped once it is used. It must stay available for further splits.",
    wrong.FEATURES_USED_ONCE,
)
_known(
    "feature_dropped",
    "split.multiway",
    "categorical",
    "A categorical feature is split in two and then dropped, so its other levels stay together.",
    wrong.FEATURES_USED_ONCE,
)
_known(
    "between_equal_values",
    "split.best",
    "numeric",
    "Thresholds are tried between equal values, so a split is scored that cannot be built.",
    Steps(candidates=wrong.between_equal_values, abandons=lambda split: len(split.branches) == 1),
    Steps(
        candidates=lambda site: [s for s in wrong.between_equal_values(site) if len(s.branches) > 1]
    ),
)
_known(
    "features_cast_to_int",
    "split.best",
    "numeric",
    "The features are cast to whole numbers, which loses their fractions.",
    Steps(read=wrong.whole_features),
    Steps(read=wrong.whole_features_and_probes),
)
_known(
    "zero_is_false",
    "split.best",
    "numeric",
    "A threshold of 0.0 is taken for no threshold: test it with `is None`, not for truth.",
    Steps(abandons=lambda split: split.gap is not None and sum(split.gap) == 0),
    wrong.only(lambda site, split: split.gap is None or sum(split.gap) != 0),
)
_known(
    "zero_is_false",
    "split.best",
    "",
    "Feature 0 is taken for no feature: test it with `is None`, not for truth.",
    Steps(abandons=lambda split: split.feature == 0),
)
_known(
    "sides_swapped",
    "split.best",
    "",
    "Predicting sends each row down the opposite side from the one that fitting used.",
    Steps(route=lambda site, split, route: [route[::-1]]),
)
_known(
    "threshold_changes_side",
    "split.midpoint",
    "numeric",
    "The threshold is a data value, and fitting and predicting send it to different sides.",
    wrong.threshold_changes_side(0),
    wrong.threshold_changes_side(1),
)
_known(
    "midpoint_floored",
    "split.midpoint",
    "numeric",
    "The midpoint is rounded down to a whole number, as `//` does.",
    wrong.thresholds(lambda here, _: map(math.floor, wrong.midpoints(sorted(set(here))))),
)
_known(
    "root_thresholds",
    "split.midpoint",
    "numeric",
    "Thresholds come from the whole table's values, instead of from the rows at each node.",
    wrong.thresholds(lambda _, everywhere: wrong.midpoints(sorted(set(everywhere)))),
)

# Categories
_known(
    "scored_multiway_split_in_two",
    "split.best",
    "categorical",
    "A categorical feature is scored with a branch for each level, but then split in two.",
    Steps(candidates=wrong.scored_multiway_split_in_two),
)
_known(
    "equal_in_fit_ordered_in_predict",
    "split.best",
    "categorical",
    "Fitting tests a category with `==`, but predicting tests it with `<` or `<=`.",
    wrong.ordered_in_predict(inclusive=True),
    wrong.ordered_in_predict(inclusive=False),
)
_known(
    "encoded_in_fit_only",
    "split.best",
    "categorical",
    "Categories are renumbered when fitting, but not when predicting.",
    Steps(read=wrong.encoded_in_fit_only),
)

# Stopping
_known(
    "purity_of_a_feature",
    "stop.exhausted",
    "",
    "A node stops as soon as one feature is constant. Only its targets decide whether it is pure.",
    Steps(gives_up=wrong.has_a_constant_column),
    Steps(gives_up=lambda site: len(site.layout.present(0, site.rows)) == 1),
)
_known(
    "nearly_pure",
    "stop.exhausted",
    "classification",
    "A node stops when most of its rows share a label. Only one where all of them do is pure.",
    *[wrong.pure_from(share) for share in (0.8, 0.9, 0.95)],
)
_known(
    "last_feature_unused",
    "stop.exhausted",
    "categorical",
    "A node stops while one unused feature is still left.",
    Steps(gives_up=lambda site: site.used.bit_count() >= len(site.layout.categorical) - 1),
)
_known(
    "no_answer_when_exhausted",
    "stop.exhausted",
    "",
    "A node whose rows cannot be told apart gives no prediction. It must be an ordinary leaf.",
    wrong.no_answer_where(lambda site: not LECTURES.candidates(site)),
    wrong.no_answer_where(lambda site: site.used.bit_count() == len(site.layout.categorical)),
)
_known(
    "harsh_min_gain",
    "stop.exhausted",
    "",
    "A built-in minimum gain above 0.01 stops splits that are worth making.",
    *[
        wrong.gain_below(least, by_share)
        for least in (0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0)
        for by_share in (False, True)
    ],
)
_known(
    "depth_ignored",
    "stop.depth",
    "max_depth",
    "The maximum depth is ignored.",
    wrong.setting(max_depth=None),
)
_known(
    "depth_zero_unlimited",
    "stop.depth",
    "max_depth",
    "A maximum depth of 0 is taken for no limit. It means a single leaf.",
    Steps(obey=lambda params: replace(params, max_depth=params.max_depth or None)),
)
_known(
    "root_always_splits",
    "stop.depth",
    "max_depth",
    "The root splits even at a maximum depth of 0, which means a single leaf.",
    Steps(obey=lambda p: replace(p, max_depth=1) if p.max_depth == 0 else p),
)
_known(
    "shared_depth_counter",
    "stop.depth",
    "max_depth",
    "One depth counter serves all branches, so the first branch uses up the others' depth.",
    wrong.shared_depth_counter(1),
    wrong.shared_depth_counter(-1),
)
_known(
    "depth_counted_on_one_side",
    "stop.depth",
    "max_depth",
    "The depth goes up in only one of a split's branches.",
    wrong.depth_not_counted(0),
    wrong.depth_not_counted(-1),
)
_known(
    "min_gain_ignored",
    "stop.min_gain",
    "min_gain",
    "The minimum gain is ignored.",
    wrong.setting(min_gain=0.0),
)
for _name, _least in (("min_samples_split", 2), ("min_samples_leaf", 1)):
    _known(
        "min_samples_ignored",
        "stop.min_samples",
        _name,
        f"{_name} is ignored.",
        wrong.setting(**{_name: _least}),
    )
_known(
    "min_samples_off_by_one",
    "stop.min_samples",
    "min_samples_split",
    "A node with exactly min_samples_split rows is not split. Only one with fewer must stop.",
    Steps(obey=lambda p: replace(p, min_samples_split=p.min_samples_split + 1)),
)
_known(
    "min_samples_off_by_one",
    "stop.min_samples",
    "min_samples_leaf",
    "A leaf with exactly min_samples_leaf rows is refused. Only one with fewer must be.",
    Steps(obey=lambda p: replace(p, min_samples_leaf=p.min_samples_leaf + 1)),
)

# Pruning
_known(
    "never_prunes",
    "prune.optimal",
    "leaf_penalty",
    "The leaf penalty is ignored: nothing is pruned.",
    wrong.setting(leaf_penalty=0.0),
)
_known(
    "prunes_twigs_only",
    "prune.optimal",
    "leaf_penalty",
    "Only splits directly above leaves are removed. A whole subtree must be compared with a leaf.",
    Steps(prunes_twigs_only=True),
)
_known(
    "prunes_by_impurity",
    "prune.optimal",
    "classification leaf_penalty",
    "Pruning prices impurity, as scikit-learn's ccp_alpha does, instead of the error rate.",
    Steps(leaf_total=wrong.total_by_impurity),
)
_known(
    "prunes_by_summed_error",
    "prune.optimal",
    "leaf_penalty",
    "Pruning adds up the errors without dividing by the number of training rows.",
    Steps(leaf_total=lambda site, penalty: leaf_error(site) * len(site.layout.y) + penalty),
)
