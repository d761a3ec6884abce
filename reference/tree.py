"""A tree, and how it predicts."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from treeproof.reference.problem import Array


@dataclass(frozen=True)
class Threshold:
    """A numeric split: values up to the threshold take branch 0, and the others branch 1."""

    feature: int
    threshold: float

    def branch(self, value: float) -> int:
        return 0 if value <= self.threshold else 1

    def partition(self, column: Array) -> list[Array]:
        return [column <= self.threshold, column > self.threshold]

    def conditions(self) -> list[str]:
        return [f"x{self.feature} {sign} {self.threshold:g}" for sign in ("<=", ">")]


@dataclass(frozen=True)
class Multiway:
    """A categorical split: one branch for each level among the node's rows."""

    feature: int
    levels: tuple[Any, ...]

    def branch(self, value: Any) -> int | None:
        return self.levels.index(value) if value in self.levels else None

    def partition(self, column: Array) -> list[Array]:
        return [column == level for level in self.levels]

    def conditions(self) -> list[str]:
        return [f"x{self.feature} = {level}" for level in self.levels]


Split = Threshold | Multiway


@dataclass(eq=False)
class Node:
    """Every node knows what it would predict as a leaf. Pruning then only has to drop its split."""

    rows: int
    prediction: Any
    probabilities: Array | None
    error: float
    """The mistakes, or the squared error, of that prediction on the node's training rows."""
    split: Split | None = None
    children: list["Node"] = field(default_factory=list, repr=False)


def walk(root: Node) -> list[tuple[Node, int, str]]:
    """Each node with its depth and the condition that leads to it, parents before children.

    A list of waiting nodes stands in for recursion here and elsewhere, because a tree can be as
    deep as its table is long.
    """
    visited, waiting = [], [(root, 0, "all rows")]
    while waiting:
        node, depth, condition = waiting.pop()
        visited.append((node, depth, condition))
        if node.split is not None:
            branches = list(zip(node.children, node.split.conditions(), strict=True))
            waiting += [(child, depth + 1, condition) for child, condition in reversed(branches)]
    return visited


def leaves(root: Node) -> list[Node]:
    return [node for node, _, _ in walk(root) if node.split is None]


def depth(root: Node) -> int:
    return max(level for _, level, _ in walk(root))


def descend(node: Node, row: Array) -> Node:
    """Follow a row down to its leaf. An unseen level stops early (`robust.unseen_category`)."""
    while node.split is not None:
        branch = node.split.branch(row[node.split.feature])
        if branch is None:
            break
        node = node.children[branch]
    return node


def predict(root: Node, X: Array) -> Array:
    return np.array([descend(root, row).prediction for row in X])


def predict_proba(root: Node, X: Array) -> Array:
    """One column for each training label, in sorted order."""
    return np.array([descend(root, row).probabilities for row in X])


def describe(root: Node) -> str:
    return "\n".join(
        "  " * level + condition + (f" -> {node.prediction}" if node.split is None else "")
        for node, level, condition in walk(root)
    )
