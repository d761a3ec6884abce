"""A flat tree in words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeproof.backends.encoding import Encoding
from treeproof.backends.tree import LEAF, Tree


@dataclass(frozen=True)
class Wording:
    tree: Tree
    encoding: Encoding
    names: Sequence[str]

    def branch(self, node: int) -> str:
        """What leads to this node from its parent, without the feature's name: `<= 2.5`."""
        parent = self.tree.parent[node]
        levels = self.encoding.levels[self.tree.feature[parent]]
        if levels is not None:
            return f"= {levels[self.tree.level[node]]}"
        sign = "<=" if node == self.tree.first_child[parent] else ">"
        # Fifteen digits hide a midpoint's rounding noise, and keep all that a person typed.
        return f"{sign} {self.tree.threshold[parent]:.15g}"

    def condition(self, node: int) -> str:
        if node == 0:
            return "all rows"
        return f"{self.names[self.tree.feature[self.tree.parent[node]]]} {self.branch(node)}"

    def prediction(self, node: int) -> str:
        predicted = self.tree.prediction[node]
        if self.encoding.labels is not None:
            return str(self.encoding.labels[predicted])
        return f"{predicted:.0f}" if 1e5 <= np.abs(predicted) < 1e15 else f"{predicted:.6g}"

    def support(self, node: int) -> str:
        """The training rows behind the prediction: `9 of 13 rows`."""
        rows = self.tree.rows[node]
        right = "" if self.encoding.labels is None else f"{rows - self.tree.error[node]} of "
        return f"{right}{rows} {'row' if rows == 1 else 'rows'}"

    def outline(self) -> str:
        """One line for each node, indented by its depth."""
        return "\n".join("  " * depth + self._line(node) for node, depth in self.tree.walk())

    def _line(self, node: int) -> str:
        if self.tree.feature[node] != LEAF:
            return self.condition(node)
        return f"{self.condition(node)} -> {self.prediction(node)} ({self.support(node)})"
