"""A question for a backend, and its answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from treeproof.contract import Fault
from treeproof.judge.layout import Layout
from treeproof.reference.problem import Array, Params, Table, Task

Rows = Sequence[Sequence[Any]]


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    clause: str
    """The clause that fails if nothing else explains a wrong answer."""
    task: Task
    categorical: tuple[bool, ...]
    X: Rows
    y: Sequence[Any]
    probes: Rows
    params: Params
    probabilities: bool = False
    """Whether to ask for the probes' probabilities too."""
    reveals: str | None = None
    """The convention that this case shows, on a table too plain for most mistakes to matter."""
    filler: int = 0
    """How many of the last rows are there only for a learner that guesses from few values."""
    replay: str = ""
    """How to draw this case again, if the run's own seed does not."""

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.X, self.y, self.probes, self.categorical, self.task)

    @property
    def asked(self) -> Rows:
        """The probes, then any filler: some learners guess again when they predict."""
        return [*self.probes, *self.X[len(self.X) - self.filler :]]

    def table(self) -> Table:
        """A fresh copy each time, since a learner may alter what it is given."""
        return Table(matrix(self.X), np.array(self.y), self.task, self.categorical)


@dataclass(frozen=True, eq=False)
class Observation:
    case: Case
    predictions: Sequence[Any] = ()
    """One for each probe. None where the learner had no answer, or crashed on that probe alone."""
    probabilities: Sequence[Sequence[float]] | None = None
    leaves: int | None = None
    changed_inputs: bool = False
    fault: Fault | None = None

    @property
    def shows_a_split(self) -> bool:
        return len({repr(value) for value in self.predictions if value is not None}) > 1


def matrix(rows: Rows) -> Array:
    has_text = any(isinstance(value, str) for row in rows for value in row)
    return np.array(rows, dtype=object if has_text else float)
