"""Mistakes in scoring and comparing splits."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from treeproof.judge.layout import Mask, Split, members
from treeproof.judge.mistakes.common import Chapter
from treeproof.judge.steps import (
    LECTURES,
    Scored,
    Sides,
    Site,
    Steps,
    lowest,
)
from treeproof.reference.losses import CRITERIA


def impurity_of_targets(measure: Callable[[list[Any]], float]) -> Steps:
    return Steps(impurity=lambda site, rows, _: measure(site.layout.targets(rows)))


def sample_variance(of_one_row: float) -> Steps:
    def impurity(site: Site, rows: Mask, _: int | None) -> float:
        size = rows.bit_count()
        variance = site.layout.impurity("squared_error", rows)
        return variance * size / (size - 1) if size > 1 else of_one_row

    return Steps(impurity=impurity)


def variance(values: Sequence[float]) -> float:
    mean = statistics.fmean(values)
    return sum((value - mean) ** 2 for value in values) / len(values)


def absolute_error(centre: Callable[[list[Any]], float]) -> Steps:
    def measure(y: list[Any]) -> float:
        middle = centre(y)
        return statistics.fmean(abs(value - middle) for value in y)

    return impurity_of_targets(measure)


def criterion(name: str, root_is_right: bool = False) -> Steps:
    def impurity(site: Site, rows: Mask, _: int | None) -> float:
        right = root_is_right and site.rows == site.layout.all_rows
        return site.layout.impurity(site.criterion if right else name, rows)

    return Steps(impurity=impurity)


def two_class_impurity(positive: int) -> Steps:
    def impurity(site: Site, rows: Mask, _: int | None) -> float:
        p = site.layout.targets(rows).count(positive) / rows.bit_count()
        if site.criterion == "gini":
            return 2 * p * (1 - p)
        return -sum(share * math.log2(share) for share in (p, 1 - p) if share > 0)

    return Steps(impurity=impurity)


def error_on_x(site: Site, rows: Mask, feature: int | None) -> float:
    if feature is None:
        return math.inf
    return variance([site.layout.X[row][feature] for row in members(rows)])


def nan_without_every_class(counted_in: Callable[[Site], Mask]) -> Steps:
    """0·log 0 is NaN, and `argmax` takes the first NaN. Minus infinity stands in for it."""

    def impurity(site: Site, rows: Mask, _: int | None) -> float:
        absent, counts = site.layout.counts(counted_in(site)).count(0), site.layout.counts(rows)
        if rows != site.rows and counts.count(0) > absent:
            return -math.inf
        return site.layout.impurity(site.criterion, rows)

    return Steps(impurity=impurity, choose=first_of_lowest)


def rounded_scores(digits: int, winner: int) -> Steps:
    """The first or the last of the tied wins. A score on a half may round either way."""

    def choose(scored: Scored, _: float) -> Scored:
        ways = [
            [(round(s + nudge, digits), split) for s, split in scored] for nudge in (-1e-9, 1e-9)
        ]
        winners = [lowest(rounded, 0)[winner][1] for rounded in ways]
        return [pair for pair in scored if pair[1] in winners]

    return Steps(choose=choose)


def first_of_lowest(scored: Scored, tolerance: float) -> Scored:
    best = lowest(scored, tolerance)
    return best[:1] if best[0][0] == -math.inf else best


def highest(scored: Scored, tolerance: float) -> Scored:
    most = max(score for score, _ in scored)
    return [pair for pair in scored if pair[0] >= most - tolerance]


def weights_swapped(sides: Sides) -> float:
    return sum(share * side[1] for (share, _), side in zip(sides, sides[::-1], strict=True))


def gain_ratio(site: Site) -> list[Split]:
    def ratio(split: Split) -> float:
        impurity, size = site.layout.impurity, site.rows.bit_count()
        sides = [
            (rows.bit_count() / size, impurity(site.criterion, rows)) for rows in split.branches
        ]
        gain = impurity(site.criterion, site.rows) - LECTURES.combine(sides)
        return gain / -sum(share * math.log2(share) for share, _ in sides)

    scored = [(-ratio(split), split) for split in LECTURES.candidates(site)]
    return [split for _, split in lowest(scored, 1e-6)] if scored else []


known = Chapter()
known.add(
    "unweighted",
    "split.best",
    "",
    "The sides' impurities are averaged or added without weighting by size.",
    Steps(combine=lambda sides: sum(impurity for _, impurity in sides) / len(sides)),
    Steps(combine=lambda sides: sum(impurity for _, impurity in sides)),
)
known.add(
    "weighted_twice",
    "split.best",
    "",
    "Each side's impurity is weighted by its size twice.",
    Steps(combine=lambda sides: sum(share * share * impurity for share, impurity in sides)),
)
known.add(
    "weights_swapped",
    "split.best",
    "",
    "Each side's impurity is weighted by the other side's size.",
    Steps(combine=weights_swapped),
)
known.add(
    "one_side_scored",
    "split.best",
    "",
    "Only one side of a split counts towards its score.",
    Steps(combine=lambda sides: sides[0][1]),
    Steps(combine=lambda sides: sides[-1][1]),
    Steps(combine=lambda sides: math.prod(sides[0])),
    Steps(combine=lambda sides: math.prod(sides[-1])),
)
known.add(
    "sample_variance",
    "split.best",
    "regression",
    "The variance divides by n − 1, as pandas does by default. The squared error divides by n.",
    sample_variance(of_one_row=0.0),
    sample_variance(of_one_row=math.nan),
)
known.add(
    "standard_deviation",
    "split.best",
    "regression",
    "Splits are scored by standard deviation instead of variance.",
    impurity_of_targets(lambda y: math.sqrt(variance(y))),
)
known.add(
    "absolute_error",
    "split.best",
    "regression",
    "Splits are scored by absolute error instead of squared error.",
    absolute_error(statistics.fmean),
    absolute_error(statistics.median),
)
known.add(
    "classes_for_reals",
    "split.best",
    "regression",
    "Real targets are scored with Gini or entropy, as if each value were a class.",
    criterion("gini"),
    criterion("entropy"),
)
known.add(
    "variance_of_labels",
    "split.best",
    "classification",
    "Splits are scored by the variance of the labels, as if they were numbers.",
    impurity_of_targets(variance),
)
known.add(
    "error_on_x",
    "split.best",
    "numeric",
    "The error is measured on the feature's values instead of on the targets.",
    Steps(impurity=error_on_x),
)
for _name in CRITERIA["classification"]:
    known.add(
        "criterion_ignored",
        "split.best",
        "classification criterion",
        f"Splits are scored by {_name}, whatever criterion is asked for.",
        criterion(_name),
    )
    known.add(
        "criterion_not_passed_down",
        "split.best",
        "classification",
        f"The criterion is used at the root only. Below it, splits are scored by {_name}.",
        criterion(_name, root_is_right=True),
    )
known.add(
    "two_class_impurity",
    "split.best",
    "classification",
    "The impurity formula is the one for two classes, so it lumps further classes together.",
    two_class_impurity(0),
    two_class_impurity(1),
)
known.add(
    "gain_ratio",
    "split.best",
    "classification",
    "Splits are scored by gain ratio, as in C4.5, instead of by gain.",
    Steps(candidates=gain_ratio),
)
known.add(
    "worst_split",
    "split.best",
    "",
    "The split with the highest loss wins: a sign or a comparison is the wrong way round.",
    Steps(choose=highest),
)
known.add(
    "nan_wins",
    "split.best",
    "classification",
    "A side that lacks a class scores NaN, as 0·log 0 does, and the first NaN wins the argmax.",
    nan_without_every_class(lambda site: site.rows),
    nan_without_every_class(lambda site: site.layout.all_rows),
)
known.add(
    "nan_wins",
    "split.best",
    "regression",
    "The sample variance of a side with one row is NaN, and the first NaN wins the argmax.",
    replace(sample_variance(of_one_row=-math.inf), choose=first_of_lowest),
)
known.add(
    "scores_rounded",
    "split.best",
    "",
    "Scores are rounded before they are compared, so a slightly worse split can win.",
    *[rounded_scores(digits, winner) for digits in (1, 2, 3) for winner in (0, -1)],
)
known.add(
    "scores_ignored",
    "split.best",
    "",
    "The first or the last candidate always wins, whatever the targets are.",
    Steps(choose=lambda scored, _: scored[:1]),
    Steps(choose=lambda scored, _: scored[-1:]),
)
