"""The gain of every cut in every node of one tier, from running sums.

The tier's rows lie node after node. A scorer takes `order`, in which each line lists those rows
sorted within their nodes by one feature, and returns the gain of cutting after each position.
The gain is NaN where a cut would leave too few rows on one side.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from treeproof.backends.encoding import Coded
from treeproof.backends.impurity import Summary, entropy_table
from treeproof.reference.problem import Array

Scorer = Callable[[Array], Array]

TINY = 1e-300
"""Keeps a pure node's loss from dividing by zero."""


class Tier(NamedTuple):
    """The nodes at one depth."""

    rows: Array
    starts: Array
    sizes: Array
    summary: Summary


class Gains:
    """What the scorers of all tiers have in common."""

    def __init__(self, table: Coded, criterion: str, min_samples_leaf: int) -> None:
        self.y = table.y
        self.counting = np.arange(len(table) + 1)
        self.inverse = 1 / np.maximum(self.counting, 1)
        self.inverse[:min_samples_leaf] = np.nan
        self.by_row = np.empty(len(table))
        if criterion == "entropy":
            self.nlogn, self.unit = entropy_table(len(table))
        if criterion == "gini" and table.classes == 2:
            criterion = "two_class_gini"
        self.scorer: Callable[[Tier], Scorer] = getattr(self, criterion)

    def squared_error(self, tier: Tier) -> Scorer:
        assert tier.summary.residuals is not None
        return self._from_residuals(tier, tier.summary.residuals)

    def two_class_gini(self, tier: Tier) -> Scorer:
        """Twice the squared error of the labels 0 and 1."""
        shares = tier.summary.value[:, 1] / tier.sizes
        residuals = self.y.take(tier.rows) - shares.repeat(tier.sizes)
        return self._from_residuals(tier, residuals * 2**0.5)

    def _from_residuals(self, tier: Tier, residuals: Array) -> Scorer:
        """With S the sum of the left side's residuals, the gain is S²·(1/left + 1/right).

        A node's residuals sum to zero, so one running sum serves the whole tier. They are brought
        to one scale, lest the rounding left over from one node drown the next.
        """
        scale = (tier.summary.loss + TINY).repeat(tier.sizes)
        self.by_row[tier.rows] = residuals / np.sqrt(scale)
        left, right = self._sides(tier)
        scale *= self.inverse.take(left) + self.inverse.take(right)

        def score(order: Array) -> Array:
            sums = self.by_row.take(order)
            np.add.accumulate(sums, axis=1, out=sums)
            sums *= sums
            sums *= scale
            return sums

        return score

    def gini(self, tier: Tier) -> Scorer:
        """A side's loss is n − Σc²/n, and its (k+1)th row of a class adds 2k + 1 to Σc²."""
        counts = tier.summary.value
        before, after = self._class_mates(counts)
        joining, leaving = 2 * before + 1, -2 * after - 1
        squares = np.add.reduce(counts * counts, axis=1)
        left, right = map(self.inverse.take, self._sides(tier))
        unsplit = (squares / tier.sizes).repeat(tier.sizes)

        def score(order: Array) -> Array:
            on_left, on_right = self._deal(order, joining, leaving)
            on_left[:, tier.starts[1:]] -= squares[:-1]
            on_right[:, tier.starts] += squares
            gains: Array = on_left.cumsum(axis=1, out=on_left) * left
            gains += on_right.cumsum(axis=1, out=on_right) * right
            gains -= unsplit
            return gains

        return score

    def entropy(self, tier: Tier) -> Scorer:
        """A side's loss is n·log n − Σ c·log c, and each row changes one c on each side."""
        nlogn = self.nlogn.take
        before, after = self._class_mates(tier.summary.value)
        change = nlogn(before + 1) - nlogn(before) + nlogn(after) - nlogn(after + 1)
        left, right = self._sides(tier)
        from_sizes = (nlogn(left + right) - nlogn(left) - nlogn(right)) * self.unit
        from_sizes += self._barred(left, right)

        def score(order: Array) -> Array:
            (changes,) = self._deal(order, change)
            gains: Array = changes.cumsum(axis=1, out=changes) * self.unit
            gains += from_sizes
            return gains

        return score

    def accuracy(self, tier: Tier) -> Scorer:
        """A side gets its largest class right. Offsets keep the nodes' running maxima apart."""
        before, after = self._class_mates(tier.summary.value)
        left, right = self._sides(tier)
        rising = tier.starts.repeat(tier.sizes)
        falling = len(left) - rising - left - right
        unsplit = (tier.sizes - tier.summary.loss).repeat(tier.sizes)
        offset = self._barred(left, right) + 2 - rising - falling - unsplit

        def score(order: Array) -> Array:
            on_left, on_right = self._deal(order, before, after)
            on_left = np.maximum.accumulate(on_left + rising, axis=1)
            on_right = np.maximum.accumulate((on_right + falling)[:, ::-1], axis=1)
            on_left[:, :-1] += on_right[:, -2::-1]
            gains: Array = on_left + offset
            return gains

        return score

    def _sides(self, tier: Tier) -> tuple[Array, Array]:
        """The rows to the left and to the right of each cut."""
        left = self.counting[1 : len(tier.rows) + 1] - tier.starts.repeat(tier.sizes)
        return left, tier.sizes.repeat(tier.sizes) - left

    def _barred(self, left: Array, right: Array) -> Array:
        """NaN where a side is too small, and 0 elsewhere."""
        barred: Array = self.inverse.take(np.minimum(left, right)) * 0
        return barred

    def _class_mates(self, counts: Array) -> tuple[Array, Array]:
        """For rows listed by class, then by node: how many of both come before, and after."""
        cells = counts.T.ravel()
        ends = cells.cumsum()
        places = self.counting[: ends[-1]]
        return places - (ends - cells).repeat(cells), (ends - 1).repeat(cells) - places

    def _deal(self, order: Array, *listed_by_class: Array) -> list[Array]:
        """Move values from that listing to their rows' places in each line of `order`."""
        places = self.y.take(order).argsort(axis=1, kind="stable")
        places += np.arange(0, order.size, order.shape[1])[:, None]
        dealt = [np.empty(order.shape, dtype=np.int64) for _ in listed_by_class]
        for target, values in zip(dealt, listed_by_class, strict=True):
            target.ravel()[places] = values
        return dealt
