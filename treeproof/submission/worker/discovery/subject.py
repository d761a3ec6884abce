"""A loaded tree, and the ways in which it might be called."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from ..loading.program import Program
from ..running.layout import Layout
from ..running.recipe import CRITERIA, mentions
from .evidence import Evidence


class Subject:
    """Its calls are the instructor's own code, from the `[interface]` table or an adapter."""

    def __init__(self, name: str, program: Program, interface: Mapping[str, Any]) -> None:
        self.name = name
        self.program = program
        self.interface = interface
        self.tasks: list[str] = []
        """What its name says that it does."""
        self.is_certain = True
        """Whether a crash is the student's, and no sign of a wrong guess of ours."""

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.program.reach.nodes, self.program.reach.nodes, {})

    @property
    def is_told_the_task(self) -> bool:
        return "task" in mentions(self.interface["fit"])

    def trainings(self, layout: Layout, task: str) -> list[tuple[str, str]]:
        """Pairs of code for a recipe's `build` and `fit`."""
        code = self.interface["fit"]
        last = ast.parse(code).body[-1]
        if isinstance(last, ast.Expr) and "tree" not in mentions(code):
            lines = code.split("\n")
            lines[last.lineno - 1] = f"tree = {lines[last.lineno - 1]}"
            code = "\n".join(lines)
        return [("", code)]

    def predictions(self, layout: Layout, training: str) -> list[str]:
        return [str(self.interface["predict"])]

    def probabilities(self, predict: str) -> str:
        return str(self.interface.get("probabilities", ""))

    def leaves(self) -> str:
        return str(self.interface.get("leaves", ""))

    def criteria(self, task: str) -> dict[str, Any]:
        """The value of `criterion` for each one that is known, and under "" for any other."""
        given = {name: self.interface[name] for name in CRITERIA[task] if name in self.interface}
        listed = [name for name in CRITERIA[task] if name in self.interface.get("criteria", ())]
        return {**{name: name for name in listed}, **given} or {"": CRITERIA[task][0]}
