"""What the chapters of mistakes share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from treeproof.judge.case import Case
from treeproof.judge.layout import Mask
from treeproof.judge.rules import Mistake
from treeproof.judge.steps import (
    Steps,
)

Route = tuple[Mask, ...]


FEW = (4, 5, 9, 10, 14, 15, 19, 20)
"""The counts of distinct values up to which learners guess that something is discrete."""


def _derived(case: Case, key: str, make: Callable[[], Case]) -> Case:
    if key not in case.layout.memo:
        case.layout.memo[key] = make()
    derived: Case = case.layout.memo[key]
    return derived


def setting(**values: Any) -> Steps:
    return Steps(obey=lambda params: replace(params, **values))


class Chapter(list[Mistake]):
    def add(self, id: str, clause: str, needs: str, diagnosis: str, *ways: Steps) -> None:
        """One mistake, with each of the ways in which it is made."""
        self.extend(Mistake(id, clause, diagnosis, way, frozenset(needs.split())) for way in ways)
