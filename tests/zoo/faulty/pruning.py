"""Faults in pruning."""

from tests.zoo.learner import Learner, count_leaves, targets
from tests.zoo.specimen import LEVEL_CLASSES, NUMERIC_CLASSES, NUMERIC_MEANS, faulty

PRUNED_CLASSES = f"{NUMERIC_CLASSES} leaf_penalty"
PRUNED_MEANS = f"{NUMERIC_MEANS} leaf_penalty"


@faulty(f"{PRUNED_CLASSES} leaves", "prune.total")
class EveryNodeCountedAsLeaf(Learner):
    def leaf_count(self):
        return 2 * super().leaf_count() - 1


@faulty(f"{PRUNED_MEANS} leaves", "prune.total")
class LeavesCountedBeforePruning(Learner):
    grown = 0

    def prune(self, node):
        self.grown = self.grown or count_leaves(node)
        super().prune(node)

    def leaf_count(self):
        return self.grown or super().leaf_count()


@faulty(f"{LEVEL_CLASSES} leaf_penalty", "prune.optimal", "never_prunes")
class NeverPrunes(Learner):
    def prefers_leaf(self, as_leaf, as_subtree):
        return False


@faulty(PRUNED_CLASSES, "prune.optimal", "prunes_by_impurity")
class PrunesByImpurity(Learner):
    def errors(self, node):
        return len(node.rows) * self.impurity(targets(node.rows))


@faulty(PRUNED_MEANS, "prune.optimal", "prunes_by_summed_error")
class PrunesBySummedError(Learner):
    def leaf_total(self, node):
        return self.errors(node) + self.leaf_penalty


@faulty(PRUNED_CLASSES, "prune.optimal")
class PrunesByEachNodesOwnErrorRate(Learner):
    def cut_if_cheaper(self, node):
        everything, self.rows = self.rows, node.rows
        super().cut_if_cheaper(node)
        self.rows = everything


@faulty(PRUNED_CLASSES, "prune.optimal", "prunes_twigs_only")
class PrunesOnlyParentsOfLeaves(Learner):
    def cut_if_cheaper(self, node):
        if not any(child.children for child in node.children.values()):
            super().cut_if_cheaper(node)


@faulty(f"{LEVEL_CLASSES} leaf_penalty", "prune.optimal")
class PenaltyPerSplitNotPerLeaf(Learner):
    def subtree_total(self, node):
        return super().subtree_total(node) - self.leaf_penalty * max(len(node.children) - 2, 0)
