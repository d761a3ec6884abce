"""A way to call a student's tree, as code. The same code is run here and printed in snippets."""

from __future__ import annotations

import ast
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from .layout import Layout, Lines

UNLIMITED = {"min_samples_split": 2, "min_samples_leaf": 1, "min_gain": 0.0, "leaf_penalty": 0.0}
PARAMS = ("max_depth", *UNLIMITED)
TABLES = ("X", "y", "data")
VARIABLES = (*TABLES, "features", "target", "categorical", "task", "criterion", *PARAMS)
PACKAGES = {"np": "numpy", "pd": "pandas", "types": "types"}
CRITERIA = {"classification": ("gini", "entropy", "accuracy"), "regression": ("squared_error",)}


class Turns(NamedTuple):
    """Values that must all work. A table's length picks one, so that a case repeats."""

    values: tuple[Any, ...]


class Recipe(NamedTuple):
    layout: Layout
    build: str
    """Makes the object that `fit` trains, if there is one. A refit leaves it out."""
    fit: str
    """Leaves the result in `tree`."""
    predict: str
    """An expression in `tree`, and either the table `X` or one `row` of it."""
    criteria: dict[str, Any]
    """The value of `criterion` for each one that can be asked for. The first is the default."""
    probabilities: str = ""
    leaves: str = ""

    @property
    def training(self) -> str:
        return "\n".join(filter(None, (self.build, self.fit)))

    @property
    def params(self) -> set[str]:
        return set(PARAMS) & mentions(self.training)

    def settings(self, fit: dict[str, Any]) -> dict[str, Any]:
        """The variables that are not tables. Every limit is set, whether asked for or not."""
        columns, asked = len(fit["categorical"]), fit["params"]
        default = next(iter(self.criteria.values()), None)
        criterion = self.criteria.get(asked.get("criterion"), default)
        if isinstance(criterion, Turns):
            criterion = criterion.values[len(fit["y"]) % len(criterion.values)]
        return {
            "features": self.layout.features(columns),
            "target": self.layout.target_of(columns),
            "categorical": list(fit["categorical"]),
            "task": fit["task"],
            "max_depth": len(fit["y"]) + columns,
            **UNLIMITED,
            **asked,
            "criterion": criterion,
        }

    def for_each_row(self, expression: str) -> str:
        if "row" not in mentions(expression):
            return expression
        if self.layout.data == "frames":
            return f"[{expression} for _, row in X.iterrows()]"
        return f"[{expression} for row in X]"


def table_code(lines: Lines, user: str, literal: bool = False) -> str:
    """The lines that build the tables that the code `user` needs."""
    wanted = TABLES if "data" in mentions(user) else mentions(user)
    fillers = {name: repr(value) if literal else f"_{name}" for name, value in lines.values.items()}
    return "\n".join(
        f"{name} = {template.format_map(fillers)}"
        for name, template in lines.templates.items()
        if name in wanted
    )


@lru_cache(maxsize=None)
def mentions(code: str) -> frozenset[str]:
    """The names that `code` reads, apart from the variables of its own comprehensions."""
    nodes = list(ast.walk(ast.parse(code)))
    loops = [node.target for node in nodes if isinstance(node, ast.comprehension)]
    own = {node.id for loop in loops for node in ast.walk(loop) if isinstance(node, ast.Name)}
    read = (n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))
    return frozenset(read) - own


@lru_cache(maxsize=None)
def compiled(code: str, mode: str) -> CodeType:
    return compile(code, "<interface>", mode, dont_inherit=True)
