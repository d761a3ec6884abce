"""The steps of learning a tree that a mistake can vary. The defaults are the lectures'."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from treeproof.judge.candidates import candidates
from treeproof.judge.case import Case
from treeproof.judge.layout import Layout, Mask, Split
from treeproof.reference import pruning
from treeproof.reference.problem import Params


class Site(NamedTuple):
    """A node, as a step sees it."""

    layout: Layout
    rows: Mask
    criterion: str
    categories: str
    used: int
    """A mask of the features that were split on above."""

    @property
    def targets(self) -> list[Any]:
        return self.layout.targets(self.rows)


Sides = Sequence[tuple[float, float]]
"""Each branch's share of the node's rows, and its impurity."""
Scored = Sequence[tuple[float, Split]]


def lowest(scored: Scored, tolerance: float) -> Scored:
    least = min(score for score, _ in scored)
    return [pair for pair in scored if pair[0] <= least + tolerance]


def weighted(sides: Sides) -> float:
    return sum([share * impurity for share, impurity in sides])


def majorities(site: Site) -> list[Any]:
    counts = site.layout.counts(site.rows)
    labels = zip(site.layout.classes, counts, strict=True)
    return [label for (label, _), count in labels if count == max(counts)]


def leaf_values(site: Site) -> list[Any]:
    if site.layout.task == "classification":
        return majorities(site)
    return [sum(site.targets) / site.rows.bit_count()]


def shares(site: Site) -> list[float]:
    return [count / site.rows.bit_count() for count in site.layout.counts(site.rows)]


def leaf_error(site: Site) -> float:
    """This leaf's part of the whole tree's training error."""
    measure = "accuracy" if site.layout.task == "classification" else "squared_error"
    return site.layout.impurity(measure, site.rows) * site.rows.bit_count() / len(site.layout.y)


def leaf_total(site: Site, penalty: float) -> float:
    return pruning.total(leaf_error(site), 1, penalty)


def _unchanged(value: Any) -> Any:
    return value


@dataclass(frozen=True, eq=False)
class Steps:
    read: Callable[[Case], Case] = _unchanged
    obey: Callable[[Params], Params] = _unchanged
    gives_up: Callable[[Site], bool] = lambda site: False
    candidates: Callable[[Site], list[Split]] = lambda site: candidates(
        site.layout, site.rows, site.categories
    )
    tries: Callable[[Site, Split], bool] = lambda site, split: True
    impurity: Callable[[Site, Mask, int | None], float] = lambda site, rows, feature: (
        site.layout.impurity(site.criterion, rows)
    )
    """Of some of the node's rows, while a feature is being scored. NaN rules a split out."""
    combine: Callable[[Sides], float] = weighted
    choose: Callable[[Scored, float], Scored] = lowest
    abandons: Callable[[Split], bool] = lambda split: False
    route: Callable[[Site, Split, tuple[Mask, ...]], list[tuple[Mask, ...]]] = (
        lambda site, split, route: [route]
    )
    """Given the probes that belong in each branch, the ways in which they are sent."""
    depths: Callable[[Site, Split, int], list[tuple[int, ...]]] = lambda site, split, depth: [
        (depth - 1,) * len(split.branches)
    ]
    leaf_values: Callable[[Site], list[Any]] = leaf_values
    shares: Callable[[Site], list[float]] = shares
    leaf_total: Callable[[Site, float], float] = leaf_total
    prunes_twigs_only: bool = False
    remembers_features: bool = False
    """Whether `Site.used` holds every feature used above, not only the spent categorical ones."""


LECTURES = Steps()
