"""Mistakes in what a leaf predicts."""

import math
import statistics
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from treeproof.judge.layout import Mask
from treeproof.judge.mistakes.common import FEW, Chapter
from treeproof.judge.steps import (
    Site,
    Steps,
    leaf_values,
    majorities,
)


def classes_if_few(most: int, name: str, scored_by: Callable[[Site], Mask]) -> Steps:
    """A leaf goes by its own rows, and the criterion by the rows that `scored_by` gives."""

    def are_few(site: Site, rows: Mask) -> bool:
        return sum(bool(rows & holders) for _, holders in site.layout.classes) <= most

    return Steps(
        impurity=lambda site, rows, _: site.layout.impurity(
            name if are_few(site, scored_by(site)) else site.criterion, rows
        ),
        leaf_values=lambda site: (majorities if are_few(site, site.rows) else leaf_values)(site),
    )


def leaf(value: Callable[[list[Any]], Any]) -> Steps:
    return Steps(leaf_values=lambda site: [value(site.targets)])


def rounded_leaf(rounding: Callable[[float], float]) -> Steps:
    def values(site: Site) -> list[Any]:
        mean = leaf_values(site)[0]
        return [rounding(mean + nudge) for nudge in (-1e-9, 0, 1e-9)]

    return Steps(leaf_values=values)


def rarest_labels(site: Site) -> list[Any]:
    y = site.targets
    return [label for label in set(y) if y.count(label) == min(map(y.count, y))]


def label_positions(site: Site) -> list[int]:
    labels = [label for label, _ in site.layout.classes]
    return [labels.index(label) for label in leaf_values(site)]


def positions_in_the_leaf(site: Site) -> list[int]:
    return [sorted(set(site.targets)).index(label) for label in leaf_values(site)]


def shares(of_counts: Callable[[tuple[int, ...]], Iterable[float]]) -> Steps:
    return Steps(shares=lambda site: list(of_counts(site.layout.counts(site.rows))))


def present_classes_first(counts: tuple[int, ...]) -> list[float]:
    return [count / sum(counts) for count in sorted(counts, key=lambda count: count == 0)]


def winner_takes_all(counts: tuple[int, ...]) -> list[float]:
    return [float(place == counts.index(max(counts))) for place in range(len(counts))]


known = Chapter()
for _clause, _task in (("leaf.majority", "classification"), ("leaf.mean", "regression")):
    known.add(
        "leaf_from_one_row",
        _clause,
        _task,
        "A leaf takes the target of its first or last row, and ignores its other rows.",
        leaf(lambda y: y[0]),
        leaf(lambda y: y[-1]),
    )
    known.add(
        "leaf_extreme",
        _clause,
        _task,
        "A leaf predicts the largest or the smallest target among its rows.",
        leaf(max),
        leaf(min),
    )
known.add(
    "leaf_rarest",
    "leaf.majority",
    "classification",
    "A leaf predicts its rarest label instead of its most common one.",
    Steps(leaf_values=rarest_labels),
)
known.add(
    "leaf_averages_labels",
    "leaf.majority",
    "classification",
    "A leaf averages its labels as numbers instead of taking the most common one.",
    leaf(statistics.fmean),
    leaf(lambda y: round(statistics.fmean(y))),
    leaf(lambda y: int(statistics.fmean(y) + 0.5)),
    leaf(lambda y: int(statistics.fmean(y))),
    leaf(lambda y: int(statistics.median(y))),
)
known.add(
    "label_index",
    "leaf.majority",
    "classification",
    "A leaf returns its label's position in the list of labels, not the label itself.",
    Steps(leaf_values=label_positions),
    Steps(leaf_values=positions_in_the_leaf),
)
known.add(
    "leaf_count",
    "leaf.majority",
    "classification",
    "A leaf returns how often its most common label occurs, not the label itself.",
    Steps(leaf_values=lambda site: [max(site.layout.counts(site.rows))]),
)
known.add(
    "leaf_indexes_rows",
    "leaf.majority",
    "classification",
    "The winner's position among the distinct labels is used to index the leaf's rows.",
    Steps(leaf_values=lambda site: [site.targets[at] for at in positions_in_the_leaf(site)]),
)
known.add(
    "leaf_median",
    "leaf.mean",
    "regression",
    "A leaf predicts the median of its targets instead of their mean.",
    leaf(statistics.median),
    leaf(statistics.median_high),
    leaf(statistics.median_low),
)
known.add(
    "leaf_mode",
    "leaf.mean",
    "regression",
    "A regression leaf predicts its most common target, as if it were a class, not the mean.",
    Steps(leaf_values=majorities),
)
known.add(
    "task_guessed_at_each_node",
    "leaf.mean",
    "regression",
    "Real targets are taken for class labels at any node where few of them are left.",
    *[classes_if_few(most, "squared_error", lambda site: site.rows) for most in FEW],
    *[
        classes_if_few(most, name, scored_by)
        for most in FEW
        for name in ("gini", "entropy")
        for scored_by in (lambda site: site.rows, lambda site: site.layout.all_rows)
    ],
)
known.add(
    "leaf_rounded",
    "leaf.mean",
    "regression",
    "A leaf's mean is rounded, or stored as a whole number.",
    rounded_leaf(math.trunc),
    rounded_leaf(math.floor),
    *[rounded_leaf(partial(round, ndigits=digits)) for digits in range(6)],
)
known.add(
    "leaf_mean_of_distinct",
    "leaf.mean",
    "regression",
    "A leaf averages its distinct targets, so a repeated target counts only once.",
    leaf(lambda y: statistics.fmean(set(y))),
)
known.add(
    "probability_smoothed",
    "leaf.probability",
    "classification probabilities",
    "The probabilities are smoothed by adding one to each class's count.",
    shares(lambda counts: [(n + 1) / (sum(counts) + len(counts)) for n in counts]),
)
known.add(
    "probability_hard",
    "leaf.probability",
    "classification probabilities",
    "The winning class gets probability 1, instead of its share of the leaf's rows.",
    shares(winner_takes_all),
)
known.add(
    "probability_counts",
    "leaf.probability",
    "classification probabilities",
    "The class counts are returned without dividing by the leaf's number of rows.",
    shares(lambda counts: counts),
)
known.add(
    "probability_columns",
    "leaf.probability",
    "classification probabilities",
    "The probabilities are right, but not in the columns of the sorted labels.",
    shares(present_classes_first),
    shares(lambda counts: [n / sum(counts) for n in reversed(counts)]),
)
