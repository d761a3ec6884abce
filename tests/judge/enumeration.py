"""Every legal tree of a tiny table, built whole, straight from the clauses and their freedoms.

The arithmetic is the plain learner's, so nothing here is shared with the judge.
"""

from itertools import product

from tests.zoo.learner import Learner, Node, Split, column, mean, targets

TIED = 5e-4
EQUAL_TOTALS = 1e-9
FREE = None
"""The prediction for a level that its node has no row of."""


class Enumerator(Learner):
    def legal_predictions(self, X, y, regression, categorical, probes):
        self.learn(X, y, regression, categorical)
        trees = self.grown(self.rows, 0, list(range(len(categorical))))
        if self.leaf_penalty > 0:
            trees = [pruned for tree in trees for pruned in self.prunings(tree)]
        return {
            tuple(said.get(probe, FREE) for probe in probes)
            for tree in trees
            for said in self.readings(tree, probes)
        }

    def grown(self, rows, depth, features):
        leaf = self.leaf(rows)
        if self.is_pure(rows) or self.too_deep(depth) or self.too_small(rows):
            return [leaf]
        may_stop, splits = self.choices(rows, features)
        trees = [leaf] if may_stop else []
        for split in splits:
            below = self.features_below(features, split)
            parts = self.partition(split, rows)
            subtrees = [self.grown(part, depth + 1, below) for part in parts.values()]
            trees += _joined(leaf, split, parts, subtrees)
        return trees

    def choices(self, rows, features):
        """Whether this impure node may be a leaf, and the splits that it may take."""
        idle = [
            Split(feature)
            for feature in features
            if self.categorical[feature] and len(set(column(rows, feature))) == 1
        ]
        permitted = self.score_all(rows, features)
        if not permitted:
            return True, idle
        best = _tied_for_best(permitted)
        unrestricted = Learner(**{**vars(self), "min_samples_leaf": 1}).score_all(rows, features)
        best_is_too_small = any(split not in best for split in _tied_for_best(unrestricted))
        if self.impurity(targets(rows)) - min(loss for loss, _ in permitted) > TIED:
            return best_is_too_small, best
        return best_is_too_small or not self.only_halves(rows, best), best + idle

    def only_halves(self, rows, splits):
        """As on XOR: every share is a half, so rounding cannot turn the zero gain negative."""
        y = targets(rows)
        return (
            len(y) in (2, 4, 8)
            and all(2 * y.count(value) == len(y) for value in y)
            and any(
                all(2 * len(part) == len(y) for part in self.partition(split, rows).values())
                for split in splits
            )
        )

    def prunings(self, tree):
        if tree.split is None:
            return [tree]
        leaf, trees = self.leaf(tree.rows), []
        subtrees = map(self.prunings, tree.children.values())
        for kept in _joined(leaf, tree.split, tree.children, subtrees):
            saving = self.leaf_total(leaf) - self.subtree_total(kept)
            if saving >= -EQUAL_TOTALS:
                trees.append(kept)
            if saving <= EQUAL_TOTALS:
                trees.append(leaf)
        return trees

    def readings(self, tree, probes):
        """What one tree may say: a leaf picks one tied label, and a threshold one side."""
        if tree.split is None:
            return [dict.fromkeys(probes, value) for value in self.leaf_values(tree.rows)]
        found = []
        for shares in self.sharings(tree, probes):
            below = [self.readings(child, shares[name]) for name, child in tree.children.items()]
            found += [
                dict(item for said in one for item in said.items()) for one in product(*below)
            ]
        return found

    def sharings(self, tree, probes):
        feature, threshold = tree.split.feature, tree.split.threshold
        if threshold is None:
            return [{level: [x for x in probes if x[feature] == level] for level in tree.children}]
        below = [x for x in probes if x[feature] < threshold]
        on = [x for x in probes if x[feature] == threshold]
        above = [x for x in probes if x[feature] > threshold]
        ways = [{"left": below + on, "right": above}, {"left": below, "right": on + above}]
        return ways if on else ways[:1]

    def leaf(self, rows):
        return Node(rows, self.leaf_value(targets(rows)))

    def leaf_values(self, rows):
        y = targets(rows)
        if self.regression:
            return [mean(y)]
        return [label for label in set(y) if y.count(label) == max(map(y.count, y))]


def _tied_for_best(scored):
    least = min(loss for loss, _ in scored)
    return [split for loss, split in scored if loss <= least + TIED]


def _joined(node, split, branches, subtrees):
    return [
        Node(node.rows, node.value, split, dict(zip(branches, children, strict=True)))
        for children in product(*subtrees)
    ]
