"""Mistakes in which splits are tried, and in where they send a row."""

import math
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from treeproof.judge.candidates import group
from treeproof.judge.case import Case
from treeproof.judge.layout import Split, members
from treeproof.judge.mistakes.common import FEW, Chapter, Route, _derived
from treeproof.judge.steps import (
    LECTURES,
    Site,
    Steps,
)


def only(keep: Callable[[Site, Split], bool]) -> Steps:
    return Steps(tries=keep)


FEATURES_USED_ONCE = Steps(
    tries=lambda site, split: not site.used >> split.feature & 1, remembers_features=True
)


def without_end_gaps(*ends: int) -> Steps:
    def keep(site: Site, split: Split) -> bool:
        values = site.layout.present(split.feature, site.rows)
        return split.gap is None or all(split.gap[end] != values[end][0] for end in ends)

    return only(keep)


def without_single_rows(*ends: int) -> Steps:
    return only(lambda site, split: all(split.branches[end].bit_count() > 1 for end in ends))


def thresholds(choose: Callable[[list[float], list[float]], Iterable[float]]) -> Steps:
    """`choose` gets a feature's values in row order: the node's, and the whole table's."""

    def splits(site: Site) -> list[Split]:
        X, legal = site.layout.X, LECTURES.candidates(site)
        found = [split for split in legal if split.gap is None]
        for feature in {split.feature for split in legal if split.gap is not None}:
            here = [X[row][feature] for row in members(site.rows)]
            cuts = set(choose(here, [row[feature] for row in X]))
            found += [
                split._replace(threshold=cut)
                for split in legal
                if split.feature == feature and split.gap is not None
                for cut in cuts
                if split.gap[0] <= cut < split.gap[1]
            ]
        return found

    return Steps(candidates=splits)


def inner_values(distinct: bool, or_midpoint: bool) -> Steps:
    def choose(here: list[float], _: list[float]) -> list[float]:
        values = sorted(set(here) if distinct else here)
        return values[1:-1] or midpoints(values if or_midpoint else ())

    return thresholds(choose)


def midpoints(values: Iterable[float]) -> list[float]:
    return [(low + high) / 2 for low, high in pairwise(values)]


def where_labels_change(site: Site) -> list[Split]:
    """Among equal values, rows keep the table's order."""

    def differ(split: Split) -> bool:
        holders = dict(site.layout.present(split.feature, site.rows))
        below, above = (site.layout.targets(holders[value]) for value in split.gap or ())
        return bool(below[-1] != above[0])

    return [split for split in LECTURES.candidates(site) if split.gap is None or differ(split)]


def levels_if_few(most: int) -> Steps:
    def splits(site: Site) -> list[Split]:
        legal, found = LECTURES.candidates(site), []
        for feature in dict.fromkeys(split.feature for split in legal):
            present = site.layout.present(feature, site.rows)
            as_numbers = [split for split in legal if split.feature == feature]
            found += as_numbers if len(present) > most else [group(feature, [[v] for v in present])]
        return found

    return Steps(candidates=splits)


def threshold_changes_side(end: int) -> Steps:
    def route(site: Site, split: Split, route: Route) -> list[Route]:
        if split.gap is None:
            return [route]
        left = site.layout.probes_up_to(split.feature, split.gap[end], inclusive=end == 1)
        return [(left, ~left)]

    return Steps(route=route)


def between_equal_values(site: Site) -> list[Split]:
    """Scored at each position in the sorted rows, but built by comparing with the value there."""
    layout, legal = site.layout, LECTURES.candidates(site)
    found = list(legal)
    for feature in {split.feature for split in legal if split.gap is not None}:
        built = {s.gap[0]: s for s in legal if s.feature == feature and s.gap is not None}
        before = 0
        for value, holders in layout.present(feature, site.rows):
            stuck = Split(feature, (site.rows,))
            for row in members(holders)[:-1]:
                before |= 1 << row
                split = built.get(value, stuck)
                found.append(
                    split._replace(threshold=value, scored_as=(before, site.rows ^ before))
                )
            before |= holders
    return found


def whole_features(case: Case) -> Case:
    def truncated(rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
        return [[math.trunc(value) for value in row] for row in rows]

    return _derived(case, "whole", lambda: replace(case, X=truncated(case.X)))


def whole_features_and_probes(case: Case) -> Case:
    probes = whole_features(replace(case, X=case.probes)).X
    return _derived(case, "all whole", lambda: replace(whole_features(case), probes=probes))


known = Chapter()
known.add(
    "end_gap_lost",
    "split.best",
    "numeric",
    "The threshold between a feature's two lowest or two highest values is never tried.",
    *[without_end_gaps(*ends) for ends in ((0,), (-1,), (0, -1))],
    *[without_single_rows(end) for end in (0, -1)],
)
known.add(
    "midpoints_aligned",
    "split.best",
    "numeric",
    "The thresholds are a feature's inner values, not its midpoints. One cause is "
    "`(s[:-1] + s[1:]) / 2` on a pandas Series, which adds by index.",
    *[inner_values(distinct, fallback) for distinct in (True, False) for fallback in (True, False)],
)
known.add(
    "unsorted_midpoints",
    "split.best",
    "numeric",
    "Midpoints are taken between neighbouring rows without sorting the values first.",
    thresholds(lambda here, _: midpoints(here)),
    thresholds(lambda here, _: midpoints(dict.fromkeys(here))),
)
known.add(
    "one_threshold",
    "split.best",
    "numeric",
    "Only one threshold is tried for each feature, its mean or median, instead of every midpoint.",
    thresholds(lambda here, _: [statistics.fmean(here)]),
    thresholds(lambda here, _: [statistics.median(here)]),
)
known.add(
    "label_changes_only",
    "split.best",
    "numeric classification",
    "Thresholds are tried only where neighbouring rows' labels differ, which loses some at ties.",
    Steps(candidates=where_labels_change),
)
known.add(
    "kind_guessed_at_each_node",
    "split.best",
    "numeric",
    "A numeric feature is taken for categories at any node where it has few values left.",
    *[levels_if_few(most) for most in FEW],
)
known.add(
    "feature_skipped",
    "split.best",
    "",
    "Not every feature is tried: the loop over the columns starts late or ends early.",
    only(lambda site, split: split.feature < len(site.layout.categorical) - 1),
    only(lambda site, split: split.feature < max(len(site.layout.categorical) - 1, 1)),
    only(lambda site, split: split.feature > 0),
    only(lambda site, split: split.feature == 0),
    only(lambda site, split: split.feature == len(site.layout.categorical) - 1),
)
known.add(
    "feature_dropped",
    "split.best",
    "numeric",
    "A numeric feature is dropped once it is used. It must stay available for further splits.",
    FEATURES_USED_ONCE,
)
known.add(
    "feature_dropped",
    "split.multiway",
    "categorical",
    "A categorical feature is split in two and then dropped, so its other levels stay together.",
    FEATURES_USED_ONCE,
)
known.add(
    "between_equal_values",
    "split.best",
    "numeric",
    "Thresholds are tried between equal values, so a split is scored that cannot be built.",
    Steps(candidates=between_equal_values, abandons=lambda split: len(split.branches) == 1),
    Steps(candidates=lambda site: [s for s in between_equal_values(site) if len(s.branches) > 1]),
)
known.add(
    "features_cast_to_int",
    "split.best",
    "numeric",
    "The features are cast to whole numbers, which loses their fractions.",
    Steps(read=whole_features),
    Steps(read=whole_features_and_probes),
)
known.add(
    "zero_is_false",
    "split.best",
    "numeric",
    "A threshold of 0.0 is taken for no threshold: test it with `is None`, not for truth.",
    Steps(abandons=lambda split: split.gap is not None and sum(split.gap) == 0),
    only(lambda site, split: split.gap is None or sum(split.gap) != 0),
)
known.add(
    "zero_is_false",
    "split.best",
    "",
    "Feature 0 is taken for no feature: test it with `is None`, not for truth.",
    Steps(abandons=lambda split: split.feature == 0),
)
known.add(
    "sides_swapped",
    "split.best",
    "",
    "Predicting sends each row down the opposite side from the one that fitting used.",
    Steps(route=lambda site, split, route: [route[::-1]]),
)
known.add(
    "threshold_changes_side",
    "split.midpoint",
    "numeric",
    "The threshold is a data value, and fitting and predicting send it to different sides.",
    threshold_changes_side(0),
    threshold_changes_side(1),
)
known.add(
    "midpoint_floored",
    "split.midpoint",
    "numeric",
    "The midpoint is rounded down to a whole number, as `//` does.",
    thresholds(lambda here, _: map(math.floor, midpoints(sorted(set(here))))),
)
known.add(
    "root_thresholds",
    "split.midpoint",
    "numeric",
    "Thresholds come from the whole table's values, instead of from the rows at each node.",
    thresholds(lambda _, everywhere: midpoints(sorted(set(everywhere)))),
)
