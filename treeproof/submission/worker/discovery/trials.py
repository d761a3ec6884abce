"""Easy tables, to see whether a recipe calls the code as its author meant. They earn no marks."""

from __future__ import annotations

from enum import IntEnum
from typing import Any, NamedTuple

from ..loading.patience import TooSlow, patience
from ..loading.program import Program
from ..running.fitting import Fitted
from ..running.recipe import Recipe

SECONDS = 2
ROWS = 24
"""Over 20, since many take a column with fewer values for categories."""
SIDES = [0, 1, 1, 0, 0, 1, 0, 1, 1, 0, 1, 0] * 2
KINDS = {
    "numeric": (False, False),
    "categorical": (True, True),
    # Amid noise, so that code which takes the first or last feature for the label is wrong.
    "binary": (True, True, True),
    "mixed": (True, False),
}


class Outcome(IntEnum):
    NO_FIT = 0
    NO_ANSWER = 1
    NONSENSE = 2
    LOOKS_UP = 3
    """Right on the training rows alone, as when each number is taken for a category."""
    WRONG = 4
    RIGHT = 5


class Trial(NamedTuple):
    recipe: Recipe
    kind: str
    outcome: Outcome
    error: BaseException | None = None

    @property
    def hung(self) -> bool:
        return isinstance(self.error, TooSlow)


def table(task: str, kind: str, depth: int = 0) -> dict[str, Any]:
    """A request to fit, in which the second column alone decides, and any other is noise."""
    flags, width = KINDS[kind], 2 if kind == "binary" else 3
    X, y = [], []
    for row, side in enumerate(SIDES):
        jitter = (row * 7 % ROWS) / 16 + 0.03
        level = side if kind == "binary" else 2 * side + row % 4 // 2
        noise = row // 4 % width if flags[0] else 1.01 + (row * 5 % ROWS) / 8
        X.append([noise, level if flags[1] else 2 + 6 * side + jitter, row % 2][: len(flags)])
        y.append(side if task == "classification" else 11.3 + 40 * side + jitter)
    return {
        "X": X,
        "y": y,
        "task": task,
        "categorical": list(flags),
        "params": {"max_depth": depth or 2 + flags[1]},
    }


def train(program: Program, recipe: Recipe, fit: dict[str, Any]) -> Fitted | BaseException:
    try:
        with patience(SECONDS):
            return Fitted(program, recipe, fit)
    except (Exception, SystemExit, TooSlow) as error:
        return error


def ask(fitted: Fitted, predict: str, X: list[list[Any]]) -> list[Any] | BaseException:
    try:
        with patience(SECONDS):
            return fitted.predictions(X, predict)
    except (Exception, SystemExit, TooSlow) as error:
        return error


def examine(fitted: Fitted, predict: str, fit: dict[str, Any], kind: str) -> Trial:
    recipe = fitted.recipe._replace(predict=predict)
    seen = fit["X"][:6]
    answers = ask(fitted, predict, seen)
    if isinstance(answers, BaseException):
        return Trial(recipe, kind, Outcome.NO_ANSWER, answers)
    sides = [_side(answer, fit["task"]) for answer in answers]
    if sides != SIDES[:6]:
        return Trial(recipe, kind, Outcome.NONSENSE if set(sides) == {None} else Outcome.WRONG)
    if not fit["categorical"][1]:
        between = [
            [row[0] + 0.01 * (kind == "numeric"), 2.77 + 6 * side] for row, side in zip(seen, SIDES)
        ]
        answers = ask(fitted, predict, between)
        if isinstance(answers, BaseException):
            return Trial(recipe, kind, Outcome.LOOKS_UP, answers)
        if [_side(answer, fit["task"]) for answer in answers] != sides:
            return Trial(recipe, kind, Outcome.LOOKS_UP)
    return Trial(recipe, kind, Outcome.RIGHT)


def attempt(program: Program, recipe: Recipe, task: str, kind: str, depth: int = 0) -> Trial:
    fit = table(task, kind, depth)
    fitted = train(program, recipe, fit)
    if isinstance(fitted, BaseException):
        return Trial(recipe, kind, Outcome.NO_FIT, fitted)
    return examine(fitted, recipe.predict, fit, kind)


def with_a_mixed_leaf(trial: Trial, task: str) -> dict[str, Any]:
    """An easy table whose first row shares its leaf with another target."""
    fit = table(task, trial.kind, depth=1)
    if "max_depth" in trial.recipe.params:
        fit["y"][0] = fit["y"][1]
    else:
        fit["X"].append(fit["X"][0])
        fit["y"].append(fit["y"][1])
    return fit


def averages(program: Program, trial: Trial, task: str) -> bool | None:
    """Whether a leaf with two different targets gives a number between them. None if unclear."""
    fit = with_a_mixed_leaf(trial, task)
    fitted = train(program, trial.recipe, fit)
    if isinstance(fitted, BaseException):
        return None
    answers = ask(fitted, trial.recipe.predict, fit["X"][:1])
    if isinstance(answers, BaseException) or not isinstance(answers[0], (int, float)):
        return None
    return min(fit["y"]) < answers[0] < max(fit["y"]) and answers[0] not in fit["y"]


def _side(answer: Any, task: str) -> int | None:
    if not isinstance(answer, (int, float)):
        return None
    if task == "classification":
        return int(answer) if answer in (0, 1) else None
    return int(answer > 32) if 10 < answer < 54 else None
