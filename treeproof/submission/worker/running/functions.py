"""The functions that a course asks for beside the tree: metrics and cross-validation."""

from __future__ import annotations

import ast
from typing import Any

from ..loading.program import Program
from .answers import plain
from .fitting import Scope, seed_everything
from .layout import Layout
from .recipe import mentions

# As in treeproof.contract.vocabulary, which a course's own Python cannot import.
ARGUMENTS = {
    "cv.folds": ("n", "k"),
    "cv.select": ("X", "y", "depths", "folds"),
    "cv.nested": ("X", "y", "depths", "folds"),
    "metric.entropy": ("y",),
    "metric.gini": ("y",),
    "metric.accuracy": ("y_hat", "y"),
    "metric.precision": ("y_hat", "y", "cls"),
    "metric.recall": ("y_hat", "y", "cls"),
    "metric.rmse": ("y_hat", "y"),
    "metric.mae": ("y_hat", "y"),
}
REAL_TARGETS = ("cv.select", "cv.nested", "metric.rmse", "metric.mae")
DEEPEST_VALUE = 3


def names_called(id: str, call: str) -> set[str]:
    """The student's names in `call`. One may be called like an argument, as `folds` is."""
    callees = [node.func for node in ast.walk(ast.parse(call)) if isinstance(node, ast.Call)]
    called = {node.id for node in callees if isinstance(node, ast.Name)}
    return called | (mentions(call) - set(ARGUMENTS[id]))


class Function:
    def __init__(self, id: str, call: str, program: Program, layout: Layout) -> None:
        self._id = id
        self._call = call
        self.program = program
        self._layout = layout

    def __call__(self, arguments: list[Any]) -> Any:
        self.program.forget()
        scope = Scope(self.program.namespace)
        scope.variables.update(zip(ARGUMENTS[self._id], arguments))
        for name in {"X", "y", "y_hat"} & set(ARGUMENTS[self._id]):
            scope.run(f"{name} = {self._container(name)}")
        seed_everything()
        return plain(scope.run(self._call, "eval"), DEEPEST_VALUE)

    def _container(self, name: str) -> str:
        if self._layout.data == "arrays":
            return f"np.array({name})"
        if self._layout.data != "frames":
            return name
        if name == "X":
            return "pd.DataFrame(X)"
        discrete = self._layout.levels == "category" and self._id not in REAL_TARGETS
        return (
            'pd.Series(y, dtype="category")' if discrete and name == "y" else f"pd.Series({name})"
        )
