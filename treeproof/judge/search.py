"""The search for a legal tree that explains an observation. Whole trees are never enumerated."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import Any

from treeproof.judge.case import Observation
from treeproof.judge.grower import Grower, Node
from treeproof.judge.layout import Mask
from treeproof.judge.leaves import leaf_conflict
from treeproof.judge.rules import Rules
from treeproof.judge.steps import leaf_error
from treeproof.reference import pruning

NODE_BUDGET = 20_000
EQUAL_TOTALS = 1e-6

Branches = list[tuple[Node, Mask]]


class OutOfBudget(Exception):
    pass


def accepts(seen: Observation, rules: Rules) -> bool | None:
    """None if the search ran out of budget, which is never a failure."""
    grower = Grower(seen.case, rules)
    search = (PrunedSearch if grower.params.leaf_penalty > 0 else Search)(grower, seen)
    try:
        return search.explains_all()
    except (OutOfBudget, RecursionError):
        return None


def rejects(seen: Observation, rules: Rules) -> bool:
    return accepts(seen, rules) is False


class Search:
    def __init__(self, grower: Grower, seen: Observation) -> None:
        self.grower, self.seen = grower, seen
        self._explained: set[tuple[Node, Mask]] = set()
        self._conflicts: defaultdict[Node, list[Mask]] = defaultdict(list)
        self._visits = 0

    def explains_all(self) -> bool:
        return not self.conflict(self.grower.root, self.grower.layout.all_probes)

    def conflict(self, node: Node, probes: Mask) -> Mask:
        """Some of the probes that no legal subtree here explains together, or 0 if one does.

        Tied splits reach a node with many different sets of probes. A small conflict refutes all
        the sets that contain it.
        """
        if not probes or (node, probes) in self._explained:
            return 0
        for known in self._conflicts[node]:
            if known & probes == known:
                return known
        self.spend()
        if found := self._find_conflict(node, probes):
            self._conflicts[node].append(found)
        else:
            self._explained.add((node, probes))
        return found

    def _find_conflict(self, node: Node, probes: Mask) -> Mask:
        found = 0
        if self.grower.moves(node).may_stop:
            found = leaf_conflict(self.grower, self.seen, node, probes)
            if not found:
                return 0
        for branches in self.ways_down(node, probes):
            below = next(filter(None, starmap(self.conflict, branches)), 0)
            if not below:
                return 0
            found |= below
        return found or probes

    def ways_down(self, node: Node, probes: Mask) -> Iterator[Branches]:
        """Small branches come first, since they refute a wrong guess soonest."""
        for split in self.grower.moves(node).splits:
            for children in self.grower.children(node, split):
                for route in self.grower.routes(node, split, probes):
                    branches = zip(children, route, strict=True)
                    yield sorted(branches, key=lambda branch: branch[0].rows.bit_count())

    def spend(self) -> None:
        self._visits += 1
        if self._visits > NODE_BUDGET:
            raise OutOfBudget


class PrunedSearch(Search):
    """Tied trees prune to different totals, so each node has a range of them.

    A leaf is legal if it costs no more than the dearest split that could have grown there. A split
    is legal if the cheapest way in which it explains the probes costs no more than the leaf.
    Pruning top-down makes the same comparison with the totals of subtrees as they grew.
    """

    def __init__(self, grower: Grower, seen: Observation) -> None:
        super().__init__(grower, seen)
        self._top_down = grower.rules.pruning == "top_down"
        self._dearest_splits: dict[Node, float] = {}
        self._cheapest: dict[tuple[Node, Mask], float] = {}
        self._slack = EQUAL_TOTALS * self._as_leaf(grower.root)

    def explains_all(self) -> bool:
        least = self.cheapest(self.grower.root, self.grower.layout.all_probes)
        return least < math.inf and self._leaf_count_fits()

    def cheapest(self, node: Node, probes: Mask) -> float:
        """The least total of a legal subtree that explains the probes, or infinity."""
        if (node, probes) not in self._cheapest:
            self.spend()
            as_leaf = self._as_leaf(node)
            stops = self._may_end(node) and not leaf_conflict(self.grower, self.seen, node, probes)
            totals = [as_leaf] if stops else []
            for branches in self.ways_down(node, probes):
                total = sum(self.cheapest(*branch) for branch in branches)
                if total <= as_leaf + self._slack or self._is_out_of_reach(branches, total):
                    totals.append(total)
            self._cheapest[node, probes] = min(totals, default=math.inf)
        return self._cheapest[node, probes]

    def dearest(self, node: Node) -> float:
        moves, as_leaf = self.grower.moves(node), self._as_leaf(node)
        if not moves.splits:
            return as_leaf
        as_split = self._dearest_split(node)
        if self._top_down:
            return max(as_split, as_leaf) if moves.may_stop else as_split
        return as_leaf if moves.may_stop else min(as_leaf, as_split)

    def _dearest_split(self, node: Node) -> float:
        if node not in self._dearest_splits:
            self.spend()
            self._dearest_splits[node] = max(
                sum(map(self.dearest, children))
                for split in self.grower.moves(node).splits
                for children in self.grower.children(node, split)
            )
        return self._dearest_splits[node]

    def _may_end(self, node: Node) -> bool:
        if self.grower.moves(node).may_stop:
            return True
        return self._as_leaf(node) <= self._dearest_split(node) + self._slack

    def _is_out_of_reach(self, branches: Branches, total: float) -> bool:
        """A learner that prunes only twigs keeps any split above one that it kept."""
        return self.grower.steps.prunes_twigs_only and (
            abs(total - sum(self._as_leaf(child) for child, _ in branches)) > self._slack
        )

    def _as_leaf(self, node: Node) -> float:
        grower, site = self.grower, self.grower.site(node)
        value = grower.steps.leaf_values(site)[0] if grower.rules.prices_own_leaves else None
        if value is None:
            return grower.steps.leaf_total(site, grower.params.leaf_penalty)
        error = self._errors([value] * len(site.targets), site.targets)
        return pruning.total(error, 1, grower.params.leaf_penalty)

    def _errors(self, said: Sequence[Any], y: Sequence[Any]) -> float:
        """These rows' part of the training error."""
        case, pairs = self.seen.case, zip(said, y, strict=True)
        errors = (a != b if case.task == "classification" else (a - b) ** 2 for a, b in pairs)
        return float(sum(errors) / len(case.y))

    def _leaf_count_fits(self) -> bool:
        """`prune.total`: the leaves that the backend counts must give a legal tree's total."""
        seen, grower = self.seen, self.grower
        if seen.case.clause != "prune.total" or seen.leaves is None:
            return True
        if grower.rules.mistakes or seen.case.probes != seen.case.X:
            return True
        error = self._errors(seen.predictions, seen.case.y)
        total = pruning.total(error, seen.leaves, grower.params.leaf_penalty)
        slack = grower.params.leaf_penalty / 4 + EQUAL_TOTALS * leaf_error(grower.site(grower.root))
        least = self.cheapest(grower.root, grower.layout.all_probes)
        return least - slack <= total <= self.dearest(grower.root) + slack
