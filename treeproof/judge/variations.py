"""The steps as learners get them wrong. `mistakes.py` gives each its name and its clause."""

import math
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from treeproof.judge.candidates import candidates, group
from treeproof.judge.case import Case
from treeproof.judge.layout import Mask, Split, members
from treeproof.judge.steps import (
    LECTURES,
    Scored,
    Sides,
    Site,
    Steps,
    leaf_values,
    lowest,
    majorities,
)

Route = tuple[Mask, ...]
FEW = (4, 5, 9, 10, 14, 15, 19, 20)
"""The counts of distinct values up to which learners guess that something is discrete."""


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


def classes_if_few(most: int, name: str, scored_by: Callable[[Site], Mask]) -> Steps:
    """A leaf goes by its own rows, and the choice of criterion by the rows that `scored_by` gives."""

    def are_few(site: Site, rows: Mask) -> bool:
        return sum(bool(rows & holders) for _, holders in site.layout.classes) <= most

    return Steps(
        impurity=lambda site, rows, _: site.layout.impurity(
            name if are_few(site, scored_by(site)) else site.criterion, rows
        ),
        leaf_values=lambda site: (majorities if are_few(site, site.rows) else leaf_values)(site),
    )


def gain_below(least: float, by_share: bool) -> Steps:
    def gives_up(site: Site) -> bool:
        def loss(branches: Sequence[Mask]) -> float:
            return sum(
                rows.bit_count() * site.layout.impurity(site.criterion, rows) for rows in branches
            )

        after = min((loss(split.branches) for split in LECTURES.candidates(site)), default=0.0)
        rows = site.layout.all_rows if by_share else site.rows
        return loss([site.rows]) - after < least * rows.bit_count()

    return Steps(gives_up=gives_up)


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


def encoded_in_fit_only(case: Case) -> Case:
    def encode() -> Case:
        levels = [[level for level, _ in column] for column in case.layout.columns]
        X = [[known.index(v) for known, v in zip(levels, row, strict=True)] for row in case.X]
        return replace(case, X=X)

    return _derived(case, "encoded", encode)


def _derived(case: Case, key: str, make: Callable[[], Case]) -> Case:
    if key not in case.layout.memo:
        case.layout.memo[key] = make()
    derived: Case = case.layout.memo[key]
    return derived


def scored_multiway_split_in_two(site: Site) -> list[Split]:
    multiway = {s.feature: s for s in candidates(site.layout, site.rows, "multiway") if not s.gap}
    return [
        split if split.gap else split._replace(scored_as=multiway[split.feature].branches)
        for split in one_against_the_rest(site)
    ]


def one_against_the_rest(site: Site) -> list[Split]:
    """Two levels make two splits here, since it matters which of them is the one."""
    found = [split for split in LECTURES.candidates(site) if split.gap]
    for feature, is_categorical in enumerate(site.layout.categorical):
        present = site.layout.present(feature, site.rows)
        for level in present if is_categorical and len(present) > 1 else ():
            found.append(group(feature, [[level], [other for other in present if other != level]]))
    return found


def ordered_in_predict(inclusive: bool) -> Steps:
    def route(site: Site, split: Split, route: Route) -> list[Route]:
        if split.gap:
            return [route]
        left = site.layout.probes_up_to(split.feature, split.levels[0][0], inclusive)
        return [(left, ~left) if len(split.branches) == 2 else (-1,)]

    return Steps(candidates=one_against_the_rest, route=route)


def shared_depth_counter(order: int) -> Steps:
    """The branch grown first gets its due. The others get whatever it left."""

    def depths(site: Site, split: Split, depth: int) -> list[tuple[int, ...]]:
        spent = not site.layout.is_pure(split.branches[::order][0]) and depth > 1
        others = len(split.branches) - 1
        return [(depth - 1, *[left] * others)[::order] for left in range(depth - spent)]

    return Steps(depths=depths)


def depth_not_counted(branch: int) -> Steps:
    def depths(site: Site, split: Split, depth: int) -> list[tuple[int, ...]]:
        left = [depth - 1] * len(split.branches)
        left[branch] += len(left) > 1
        return [tuple(left)]

    return Steps(depths=depths)


def pure_from(share: float) -> Steps:
    return Steps(gives_up=lambda site: max(LECTURES.shares(site)) >= share)


def no_answer_where(is_stuck: Callable[[Site], bool]) -> Steps:
    def values(site: Site) -> list[Any]:
        return (
            [None] if not site.layout.is_pure(site.rows) and is_stuck(site) else leaf_values(site)
        )

    return Steps(leaf_values=values)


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


def total_by_impurity(site: Site, penalty: float) -> float:
    share = site.rows.bit_count() / len(site.layout.y)
    return site.layout.impurity(site.criterion, site.rows) * share + penalty


def setting(**values: Any) -> Steps:
    return Steps(obey=lambda params: replace(params, **values))


def has_a_constant_column(site: Site) -> bool:
    features = range(len(site.layout.categorical))
    return any(len(site.layout.present(feature, site.rows)) == 1 for feature in features)
