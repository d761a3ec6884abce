"""Pruning: grow a tall tree, then give up the splits that do not pay for their leaves."""

from treeproof.reference.growing import grow
from treeproof.reference.losses import TIE
from treeproof.reference.problem import Params, Table
from treeproof.reference.tree import Node, walk


def fit(table: Table, params: Params) -> Node:
    """The whole learner."""
    root = grow(table, params)
    if params.leaf_penalty > 0:
        prune(root, params.leaf_penalty)
    return root


def total(error: float, leaves: int, leaf_penalty: float) -> float:
    """Training error (a rate, or a mean squared error) plus λ for each leaf (`prune.total`)."""
    return error + leaf_penalty * leaves


def prune(root: Node, leaf_penalty: float) -> None:
    """Cut the tree down to its subtree with the lowest total (`prune.optimal`).

    Children come before their parent, so each node is compared with the best that can be made of
    everything below it. At equal totals either choice is legal, and we take the leaf.
    """
    lowest: dict[Node, float] = {}
    for node, _, _ in reversed(walk(root)):
        as_leaf = total(node.error / root.rows, 1, leaf_penalty)
        as_split = sum(lowest[child] for child in node.children)
        if node.split is not None and as_split < as_leaf * (1 - TIE):
            lowest[node] = as_split
        else:
            lowest[node] = as_leaf
            node.split, node.children = None, []
