"""Growing all the nodes of one depth together."""

import numpy as np

from treeproof.backends.assembly import assemble
from treeproof.backends.encoding import Coded
from treeproof.backends.impurity import criterion_of, summarise
from treeproof.backends.sweep.gains import Gains, Scorer, Tier
from treeproof.backends.sweep.lines import Lines
from treeproof.backends.tree import LEAF, Tree
from treeproof.reference.losses import TIE
from treeproof.reference.problem import Array, Params


def grow(table: Coded, params: Params) -> Tree:
    search = _Search(table, params)
    tier = search.tier(np.arange(len(table)), np.array([0]))
    nodes, edges = [], []
    features: list[tuple[Array, Array, Array]] = []
    while True:
        nodes.append((tier.sizes, tier.summary.loss, tier.summary.value))
        if len(features) == params.max_depth or not np.count_nonzero(tier.summary.impure):
            break
        if features:
            search.regroup(tier)
        splitting, feature, rows, opens = search.split(tier)
        if len(rows) == 0:
            break
        features.append((splitting, feature, np.add.reduceat(opens, tier.starts, dtype=np.intp)))
        starts = opens[splitting.repeat(tier.sizes)].nonzero()[0]
        edges.append((rows.take(starts - 1), rows.take(starts)))
        tier = search.tier(rows, starts)
    none = np.zeros(len(tier.sizes), dtype=np.intp)
    features.append((none > 0, none, none))
    edges.append((none[:0], none[:0]))
    columns = (column for part in (nodes, features, edges) for column in zip(*part, strict=True))
    sizes, loss, value, splitting, feature, branches, *cuts = map(np.concatenate, columns)
    feature = np.where(splitting, feature, LEAF)
    return assemble(table, sizes, loss, value, feature, branches * splitting, *cuts)


class _Search:
    def __init__(self, table: Coded, params: Params) -> None:
        self.table, self.params = table, params
        self.criterion = criterion_of(table, params)
        self.gains = Gains(table, self.criterion, params.min_samples_leaf)
        self.is_categorical = np.array(table.categorical)
        self.numeric = Lines(table.X, (~self.is_categorical).nonzero()[0])
        self.categorical = Lines(table.X, self.is_categorical.nonzero()[0], tied=True)
        self.line_of = np.empty(len(table.categorical), dtype=np.intp)
        self.in_use = [lines for lines in (self.numeric, self.categorical) if len(lines.features)]
        for lines in self.in_use:
            self.line_of[lines.features] = np.arange(len(lines.features))

    def tier(self, rows: Array, starts: Array) -> Tier:
        sizes = np.concatenate((starts[1:], (len(rows),))) - starts
        y = self.table.y.take(rows)
        summary = summarise(y, starts, sizes, self.criterion, self.table.classes)
        return Tier(rows, starts, sizes, summary)

    def regroup(self, tier: Tier) -> None:
        # The narrower the type, the fewer passes NumPy's radix sort makes.
        narrow = np.min_scalar_type(len(tier.sizes))
        child_of_row = np.zeros(len(self.table), dtype=narrow)
        children = np.arange(1, len(tier.sizes) + 1, dtype=narrow)
        child_of_row[tier.rows] = children.repeat(tier.sizes)
        for lines in self.in_use:
            lines.regroup(child_of_row, len(tier.rows))

    def split(self, tier: Tier) -> tuple[Array, Array, Array, Array]:
        """Which nodes split, on what, their rows in that feature's order, and where children begin.

        Of tied candidates, the first feature wins, and then the lowest threshold.
        """
        score = self.gains.scorer(tier)
        best, cuts = self._best_by_feature(tier, score)
        top, tie = np.fmax.reduce(best), TIE * tier.summary.loss
        splitting = tier.summary.impure & (top + tie >= self.params.min_gain * len(self.table))
        if self.params.min_samples_split > 2:
            splitting &= tier.sizes >= self.params.min_samples_split
        enough = top - tie
        feature = (best >= enough).argmax(axis=0)

        rows, opens = tier.rows, np.zeros(len(tier.rows), dtype=bool)
        by_threshold = splitting
        if len(self.categorical.features):
            by_level = splitting & self.is_categorical.take(feature)
            by_threshold = splitting & ~by_level
            line = np.where(by_level, self.line_of.take(feature), 0).repeat(tier.sizes)
            rows = self.categorical.order[line, self.gains.counting[: len(line)]]
            same = self.categorical.repeats(rows[None], line * len(self.table))[0]
            opens[1:] = by_level.repeat(tier.sizes)[1:] & ~same
            feature_line = np.where(by_threshold, self.line_of.take(feature), 0)
        else:
            feature_line = feature
        if len(self.numeric.features):
            line = feature_line.repeat(tier.sizes)
            places = line * len(line) + self.gains.counting[: len(line)]
            sorted_rows = self.numeric.order.take(places)
            if cuts is None:
                chosen = self._cuts(score, sorted_rows[None], line * len(self.table))[0]
            else:
                chosen = cuts.take(places)
            good = (chosen >= enough.repeat(tier.sizes)).nonzero()[0]
            opens[1:][good.take(good.searchsorted(tier.starts[by_threshold]))] = True
            if len(self.categorical.features):
                sorted_rows = np.where(by_threshold.repeat(tier.sizes), sorted_rows, rows)
            rows = sorted_rows
        opens[tier.starts] = True
        return splitting, feature, rows[splitting.repeat(tier.sizes)], opens

    def _best_by_feature(self, tier: Tier, score: Scorer) -> tuple[Array, Array | None]:
        """Each feature's best gain in each node; and all the cuts' gains, if they were few."""
        best = np.empty((len(self.line_of), len(tier.sizes)))
        cuts, blocks = None, self.numeric.blocks()
        for block in blocks:
            cuts = self._cuts(score, self.numeric.order[block], self.numeric.offsets[block])
            best[self.numeric.features[block]] = np.fmax.reduceat(cuts, tier.starts, axis=1)
        for block in self.categorical.blocks():
            best[self.categorical.features[block]] = self._multiway(tier, block)
        return best, cuts if len(blocks) == 1 else None

    def _cuts(self, score: Scorer, order: Array, offsets: Array) -> Array:
        gains = score(order)
        if self.numeric.tied:
            np.putmask(gains[:, :-1], self.numeric.repeats(order, offsets), np.nan)
        return gains

    def _multiway(self, tier: Tier, block: slice) -> Array:
        """The gain of one branch per level, for these features (rows) in each node (column)."""
        order = self.categorical.order[block]
        opens = np.empty(order.shape, dtype=bool)
        opens[:, 1:] = ~self.categorical.repeats(order, self.categorical.offsets[block])
        opens[:, tier.starts] = True
        starts = opens.ravel().nonzero()[0]
        sizes = np.concatenate((starts[1:], (order.size,))) - starts
        y = self.table.y.take(order.ravel())
        losses = summarise(y, starts, sizes, self.criterion, self.table.classes).loss
        nodes = tier.starts + np.arange(0, order.size, order.shape[1])[:, None]
        firsts = starts.searchsorted(nodes)
        total = np.add.reduceat(losses, firsts.ravel()).reshape(firsts.shape)
        smallest = np.minimum.reduceat(sizes, firsts.ravel()).reshape(firsts.shape)
        legal = (smallest >= self.params.min_samples_leaf) & (smallest < tier.sizes)
        return np.where(legal, tier.summary.loss - total, np.nan)
