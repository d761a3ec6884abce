"""A flat tree in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from treeproof.backends.encoding import Encoding
from treeproof.backends.tree import LEAF, Tree


@dataclass(frozen=True)
class Wording:
    tree: Tree
    encoding: Encoding
    names: Sequence[str] | None = None

    @cached_property
    def feature_names(self) -> list[str]:
        return list(self.names or (f"x{feature}" for feature in range(len(self.encoding.levels))))

    def feature(self, node: int) -> str:
        return visible(self.feature_names[self.tree.feature[node]])

    def branch(self, node: int) -> str:
        """What leads to this node from its parent, without the feature's name: `<= 2.5`."""
        parent = self.tree.parent[node]
        levels = self.encoding.levels[self.tree.feature[parent]]
        if levels is not None:
            return f"= {visible(levels[self.tree.level[node]])}"
        sign = "<=" if node == self.tree.first_child[parent] else ">"
        # Fifteen digits hide a midpoint's rounding noise, and keep all that a person typed.
        return f"{sign} {self.tree.threshold[parent]:.15g}"

    def condition(self, node: int) -> str:
        return f"{self.feature(self.tree.parent[node])} {self.branch(node)}" if node else "all rows"

    def prediction(self, node: int) -> str:
        predicted = self.tree.prediction[node]
        if self.encoding.labels is not None:
            return visible(self.encoding.labels[predicted])
        return f"{predicted:.0f}" if 1e5 <= abs(predicted) < 1e15 else f"{predicted:.6g}"

    def support(self, node: int) -> str:
        """The training rows behind the prediction: `9 of 13 rows`."""
        rows = self.tree.rows[node]
        right = "" if self.encoding.labels is None else f"{rows - self.tree.error[node]} of "
        return f"{right}{rows} {'row' if rows == 1 else 'rows'}"

    def outline(self, max_depth: int | None = None) -> str:
        """One line for each node, indented by its depth."""
        return "\n".join(
            "  " * depth + self._line(node, depth == max_depth)
            for node, depth in self.tree.walk(max_depth)
        )

    def _line(self, node: int, is_last: bool) -> str:
        is_leaf = self.tree.feature[node] == LEAF
        if not (is_leaf or is_last):
            return self.condition(node)
        more = "" if is_leaf else ", splits further"
        return f"{self.condition(node)} -> {self.prediction(node)} ({self.support(node)}{more})"


def visible(value: object) -> str:
    """Line breaks and terminal codes in a user's text are spelt out."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(value))
