"""Mistakes in pruning."""

from treeproof.judge.mistakes.common import Chapter, setting
from treeproof.judge.steps import (
    Site,
    Steps,
    leaf_error,
)


def total_by_impurity(site: Site, penalty: float) -> float:
    share = site.rows.bit_count() / len(site.layout.y)
    return site.layout.impurity(site.criterion, site.rows) * share + penalty


known = Chapter()
known.add(
    "never_prunes",
    "prune.optimal",
    "leaf_penalty",
    "The leaf penalty is ignored: nothing is pruned.",
    setting(leaf_penalty=0.0),
)
known.add(
    "prunes_twigs_only",
    "prune.optimal",
    "leaf_penalty",
    "Only splits directly above leaves are removed. A whole subtree must be compared with a leaf.",
    Steps(prunes_twigs_only=True),
)
known.add(
    "prunes_by_impurity",
    "prune.optimal",
    "classification leaf_penalty",
    "Pruning prices impurity, as scikit-learn's ccp_alpha does, instead of the error rate.",
    Steps(leaf_total=total_by_impurity),
)
known.add(
    "prunes_by_summed_error",
    "prune.optimal",
    "leaf_penalty",
    "Pruning adds up the errors without dividing by the number of training rows.",
    Steps(leaf_total=lambda site, penalty: leaf_error(site) * len(site.layout.y) + penalty),
)
