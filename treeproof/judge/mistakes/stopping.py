"""Mistakes in when a node becomes a leaf."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from treeproof.judge.layout import Mask, Split
from treeproof.judge.mistakes.common import Chapter, setting
from treeproof.judge.steps import (
    LECTURES,
    Site,
    Steps,
    leaf_values,
)


def best_gain(site: Site, feature: int | None = None) -> float:
    """In the loss summed over the node's rows, by any feature or by one."""

    def loss(branches: Sequence[Mask]) -> float:
        return sum(
            rows.bit_count() * site.layout.impurity(site.criterion, rows) for rows in branches
        )

    splits = [split for split in LECTURES.candidates(site) if feature in (None, split.feature)]
    return max((loss([site.rows]) - loss(split.branches) for split in splits), default=0.0)


def gain_below(least: float, by_share: bool) -> Steps:
    def gives_up(site: Site) -> bool:
        return (
            best_gain(site) < least * (site.layout.all_rows if by_share else site.rows).bit_count()
        )

    return Steps(gives_up=gives_up)


def has_a_useless_feature(site: Site) -> bool:
    unused = [f for f in range(len(site.layout.categorical)) if not site.used >> f & 1]
    return any(best_gain(site, feature) < 1e-9 for feature in unused)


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


def has_a_constant_column(site: Site) -> bool:
    features = range(len(site.layout.categorical))
    return any(len(site.layout.present(feature, site.rows)) == 1 for feature in features)


known = Chapter()
known.add(
    "purity_of_a_feature",
    "stop.exhausted",
    "",
    "A node stops as soon as one feature is constant. Only its targets decide whether it is pure.",
    Steps(gives_up=has_a_constant_column),
    Steps(gives_up=lambda site: len(site.layout.present(0, site.rows)) == 1),
)
known.add(
    "any_useless_feature_stops",
    "stop.exhausted",
    "",
    "A node stops as soon as any one feature gains nothing, although another would.",
    Steps(gives_up=has_a_useless_feature),
)
known.add(
    "nearly_pure",
    "stop.exhausted",
    "classification",
    "A node stops when most of its rows share a label. Only one where all of them do is pure.",
    *[pure_from(share) for share in (0.8, 0.9, 0.95)],
)
known.add(
    "last_feature_unused",
    "stop.exhausted",
    "categorical",
    "A node stops while one unused feature is still left.",
    Steps(gives_up=lambda site: site.used.bit_count() >= len(site.layout.categorical) - 1),
)
known.add(
    "no_answer_when_exhausted",
    "stop.exhausted",
    "",
    "A node whose rows cannot be told apart gives no prediction. It must be an ordinary leaf.",
    no_answer_where(lambda site: not LECTURES.candidates(site)),
    no_answer_where(lambda site: site.used.bit_count() == len(site.layout.categorical)),
)
known.add(
    "no_answer_from_a_single_leaf",
    "stop.exhausted",
    "",
    "A tree that is a single leaf gives no prediction.",
    Steps(leaf_values=lambda s: [None] if s.rows == s.layout.all_rows else leaf_values(s)),
    no_answer_where(lambda site: site.rows == site.layout.all_rows),
)
known.add(
    "harsh_min_gain",
    "stop.exhausted",
    "",
    "A built-in minimum gain above 0.01 stops splits that are worth making.",
    *[
        gain_below(least, by_share)
        for least in (0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0)
        for by_share in (False, True)
    ],
)
known.add(
    "depth_ignored",
    "stop.depth",
    "max_depth",
    "The maximum depth is ignored.",
    setting(max_depth=None),
)
known.add(
    "depth_zero_unlimited",
    "stop.depth",
    "max_depth",
    "A maximum depth of 0 is taken for no limit. It means a single leaf.",
    Steps(obey=lambda params: replace(params, max_depth=params.max_depth or None)),
)
known.add(
    "root_always_splits",
    "stop.depth",
    "max_depth",
    "The root splits even at a maximum depth of 0, which means a single leaf.",
    Steps(obey=lambda p: replace(p, max_depth=1) if p.max_depth == 0 else p),
)
known.add(
    "shared_depth_counter",
    "stop.depth",
    "max_depth",
    "One depth counter serves all branches, so the first branch uses up the others' depth.",
    shared_depth_counter(1),
    shared_depth_counter(-1),
)
known.add(
    "depth_counted_on_one_side",
    "stop.depth",
    "max_depth",
    "The depth goes up in only one of a split's branches.",
    depth_not_counted(0),
    depth_not_counted(-1),
)
known.add(
    "min_gain_ignored",
    "stop.min_gain",
    "min_gain",
    "The minimum gain is ignored.",
    setting(min_gain=0.0),
)
for _name, _least in (("min_samples_split", 2), ("min_samples_leaf", 1)):
    known.add(
        "min_samples_ignored",
        "stop.min_samples",
        _name,
        f"{_name} is ignored.",
        setting(**{_name: _least}),
    )
known.add(
    "min_samples_off_by_one",
    "stop.min_samples",
    "min_samples_split",
    "A node with exactly min_samples_split rows is not split. Only one with fewer must stop.",
    Steps(obey=lambda p: replace(p, min_samples_split=p.min_samples_split + 1)),
)
known.add(
    "min_samples_off_by_one",
    "stop.min_samples",
    "min_samples_leaf",
    "A leaf with exactly min_samples_leaf rows is refused. Only one with fewer must be.",
    Steps(obey=lambda p: replace(p, min_samples_leaf=p.min_samples_leaf + 1)),
)
