"""The gain of every cut in every node of one tier, from running sums.

A scorer takes `order`, in which each line lists the tier's rows, sorted within their nodes by one
feature. It returns the gain of cutting after each position, as a share of the node's loss.

The running sums are of whole numbers, which are exact, and which NumPy adds up several times as
fast as floats.
"""

from collections.abc import Callable

import numpy as np

from treeproof.backends.encoding import Coded
from treeproof.backends.impurity import entropy_table
from treeproof.backends.sweep.lines import sorting_places
from treeproof.backends.sweep.tier import Tier
from treeproof.reference.problem import Array

Scorer = Callable[[Array], Array]

BARRED = -np.inf
"""The gain of a cut that would leave too few rows on one side."""

TINY = 1e-308
"""Keeps a loss that has underflowed from dividing by zero."""


class Gains:
    """What the scorers of all tiers have in common."""

    def __init__(self, table: Coded, criterion: str, min_samples_leaf: int) -> None:
        self.y = table.y
        self.counting = np.arange(len(table) + 1)
        if criterion == "entropy":
            self.nlogn, self.unit = entropy_table(len(table))
            self.steps = self.nlogn[1:] - self.nlogn[:-1]
            self.side = self.nlogn.copy()
            self.side[:min_samples_leaf] = 2**61  # Twice any loss, so that the gain is below -1.
        else:
            self.inverse = 1 / np.maximum(self.counting, 1)
            self.bar = np.zeros(len(table) + 1)
            self.bar[:min_samples_leaf] = BARRED
            # If the squares of n numbers add up to 1, no sum of them exceeds √n.
            self.unit = 2.0 ** (len(table).bit_length() // 2 - 62)
            self.weight = self.inverse * self.unit**2 + self.bar
            self.odd = np.arange(1, 2 * len(table), 2)
            self.by_row = np.empty(len(table), dtype=np.int64)
        if criterion == "gini" and table.classes == 2:
            criterion = "two_class_gini"
        self.scorer: Callable[[Tier], Scorer] = getattr(self, criterion)

    def squared_error(self, tier: Tier) -> Scorer:
        return self._from_residuals(tier, tier.targets, tier.loss + TINY)

    def two_class_gini(self, tier: Tier) -> Scorer:
        """Twice the squared error of the labels 0 and 1."""
        shares = tier.targets[:, 1] / tier.sizes
        residuals = self.y[tier.rows] - shares.repeat(tier.sizes)
        return self._from_residuals(tier, residuals, tier.loss / 2)

    def _from_residuals(self, tier: Tier, residuals: Array, squares: Array) -> Scorer:
        """With S the sum of the left side's residuals, the loss falls by S²·(1/left + 1/right).

        A node's residuals sum to zero, so one running sum serves the whole tier.
        """
        scaled = residuals / (np.sqrt(squares) * self.unit).repeat(tier.sizes)
        self.by_row[tier.rows] = scaled.astype(np.int64)
        left, right = self._sides(tier)
        weights = self.weight[left] + self.weight[right]

        def score(order: Array) -> Array:
            sums = self.by_row.take(order)
            gains = _running(sums).astype(float)
            gains += 0.5  # Lost in rounding anyway, it keeps 0 from meeting a barred weight.
            gains *= gains
            gains *= weights
            return gains

        return score

    def gini(self, tier: Tier) -> Scorer:
        """A side's loss is n − Σc²/n, and its (k+1)th row of a class adds 2k + 1 to Σc²."""
        before, after = self._class_mates(tier.targets)
        joining, leaving = self.odd[before], self.odd[after]
        squares = np.add.reduce(tier.targets * tier.targets, 1)
        so_far = np.add.accumulate(squares)
        earlier, until_end = (so_far - squares).repeat(tier.sizes), so_far.repeat(tier.sizes)
        left, right = self._sides(tier)
        loss = tier.loss.repeat(tier.sizes)
        per_left, per_right = self.inverse[left] / loss, self.inverse[right] / loss
        offset = self._barred(left, right) - (tier.sizes / tier.loss - 1).repeat(tier.sizes)

        def score(order: Array) -> Array:
            on_left, on_right = self._deal(order, joining, leaving)
            gains: Array = (_running(on_left) - earlier) * per_left
            gains += (until_end - _running(on_right)) * per_right
            gains += offset
            return gains

        return score

    def entropy(self, tier: Tier) -> Scorer:
        """A side's loss is n·log n − Σ c·log c, and each row changes one c on each side."""
        before, after = self._class_mates(tier.targets)
        change = self.steps[before] - self.steps[after]
        left, right = self._sides(tier)
        from_sizes = self.nlogn[tier.sizes].repeat(tier.sizes) - self.side[left] - self.side[right]
        scale = (self.unit / tier.loss).repeat(tier.sizes)

        def score(order: Array) -> Array:
            (changes,) = self._deal(order, change)
            gains: Array = (_running(changes) + from_sizes).astype(float)
            gains *= scale
            return gains

        return score

    def accuracy(self, tier: Tier) -> Scorer:
        """A side gets its largest class right. Offsets keep the nodes' running maxima apart."""
        before, after = self._class_mates(tier.targets)
        left, right = self._sides(tier)
        rising = tier.starts.repeat(tier.sizes)
        falling = len(left) - rising - left - right
        loss = tier.loss.repeat(tier.sizes)
        offset = self._barred(left, right) + 2 - rising - falling - (left + right - loss)

        def score(order: Array) -> Array:
            on_left, on_right = self._deal(order, before, after)
            on_left = np.maximum.accumulate(on_left + rising, axis=1)
            on_right = np.maximum.accumulate((on_right + falling)[:, ::-1], axis=1)
            on_left[:, :-1] += on_right[:, -2::-1]
            gains: Array = (on_left + offset) / loss
            return gains

        return score

    def _sides(self, tier: Tier) -> tuple[Array, Array]:
        """The rows to the left and to the right of each cut."""
        left = self.counting[1 : len(tier.rows) + 1] - tier.starts.repeat(tier.sizes)
        return left, tier.sizes.repeat(tier.sizes) - left

    def _barred(self, left: Array, right: Array) -> Array:
        """`BARRED` where a side is too small, and 0 elsewhere."""
        return self.bar[np.minimum(left, right)]

    def _class_mates(self, counts: Array) -> tuple[Array, Array]:
        """For rows listed by class, then by node: how many of both come before, and after."""
        cells = counts.T.ravel()
        ends = np.add.accumulate(cells).repeat(cells)
        after = ends - self.counting[1 : len(ends) + 1]
        return (cells - 1).repeat(cells) - after, after

    def _deal(self, order: Array, *listed_by_class: Array) -> list[Array]:
        """Move values from that listing to their rows' places in each line of `order`."""
        places = sorting_places(self.y.take(order))
        dealt = [np.empty(order.shape, dtype=np.int64) for _ in listed_by_class]
        for target, values in zip(dealt, listed_by_class, strict=True):
            target.ravel()[places] = values[None].repeat(len(order), 0).ravel()
        return dealt


def _running(lines: Array) -> Array:
    """Each line's running sums, in place."""
    return np.add.accumulate(lines, 1, out=lines)
