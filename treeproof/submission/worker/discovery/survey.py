"""What a subject can do. Whatever is in doubt is left untested, and the report says so."""

from __future__ import annotations

from typing import NamedTuple

from ..loading.crashes import where
from ..loading.obstacles import describe
from ..loading.patience import TooSlow, patience
from ..running.recipe import CRITERIA, Recipe, Turns, mentions
from . import trials
from .misfit import wants_another_form
from .search import Search, level_choices, raise_any_obstacle
from .subject import Subject
from .trials import Outcome, Trial

TASKS = tuple(CRITERIA)
SLIPS = (NameError, LookupError, ArithmeticError, RecursionError, TooSlow)


class Skill(NamedTuple):
    """A subject doing one task."""

    subject: Subject
    task: str
    trial: Trial
    kinds: list[str]
    notes: list[str]

    @property
    def recipe(self) -> Recipe:
        return self.trial.recipe

    @property
    def runs(self) -> bool:
        return self.trial.outcome >= Outcome.LOOKS_UP

    @property
    def is_called_as_meant(self) -> bool:
        return self.runs or (
            self.subject.is_certain and not wants_another_form(self.subject, self.trial)
        )

    @property
    def criteria(self) -> list[str]:
        interface, known = self.subject.interface, [name for name in self.recipe.criteria if name]
        listed = [name for name in CRITERIA[self.task] if name in interface.get("criteria", ())]
        if "criterion" not in mentions(self.recipe.training):
            return listed if len(listed) == 1 else []
        return [name for name in listed if name in known or len(listed) == 1] if listed else known

    @property
    def failure(self) -> str:
        error = self.trial.error
        place = error and where(error, self.subject.program.project)
        outcome = describe(error) if error else "wrong answers on an easy table"
        code = self.recipe.fit if self.trial.outcome == Outcome.NO_FIT else self.recipe.predict
        return f"{code} gave {outcome}{f', at {place}' if place else ''}"


def skills(subject: Subject) -> list[Skill]:
    found: list[Skill] = []
    for task in _tasks(subject):
        if found and _is_guessed(subject) and not subject.evidence.averages:
            break
        trial = Search(subject, task).run()
        if trial and _does(subject, trial, task):
            found.append(_surveyed(subject, task, trial))
    return found


def _tasks(subject: Subject) -> list[str]:
    declared = subject.interface.get("tasks")
    if len(subject.tasks) == 1 and (not declared or subject.tasks[0] in declared):
        return subject.tasks
    if declared or subject.is_told_the_task:
        return list(declared or TASKS)
    return subject.evidence.possible_tasks or list(TASKS)


def _is_guessed(subject: Subject) -> bool:
    is_known = "tasks" in subject.interface or subject.is_told_the_task
    return not is_known and len(_tasks(subject)) > 1


def _does(subject: Subject, trial: Trial, task: str) -> bool:
    """Where only the words in the code speak for a task, its behaviour has to agree."""
    if not _is_guessed(subject):
        return True
    averages = trial.outcome >= Outcome.NONSENSE and trials.averages(subject.program, trial, task)
    if task == "classification":
        return not averages
    return bool(averages or (subject.evidence.regresses and trial.outcome >= Outcome.WRONG))


def _surveyed(subject: Subject, task: str, trial: Trial) -> Skill:
    notes: list[str] = []
    if "features" in subject.interface:
        kinds = list(subject.interface["features"])
        if "categorical" in kinds and trial.kind != "categorical" and not trial.hung:
            trial, _ = _with_levels(subject, task, trial)
    elif trial.kind == "numeric" and trial.outcome != Outcome.LOOKS_UP:
        trial, kinds = _beyond_numbers(subject, task, trial, notes)
    else:
        kinds = _without_numbers(subject, trial, notes)
    if task == "regression":
        trial = _with_every_criterion(subject, trial)
    labels = trial.recipe.layout.labels
    if isinstance(labels, tuple) and "labels" not in subject.interface and kinds != ["binary"]:
        allow = f"If two classes are enough, add --interface labels={labels[0]},{labels[1]}."
        notes.append(f"It knows only the labels {labels[0]} and {labels[1]}. {allow}")
    return Skill(
        subject, task, trial._replace(recipe=_with_outputs(subject, task, trial)), kinds, notes
    )


def _with_every_criterion(subject: Subject, trial: Trial) -> Trial:
    """Where regression has to ignore the criterion, each word for one has to do.

    The words take turns, unless one plainly fails: a steady mistake is easier to name.
    """
    word = trial.recipe.criteria.get("squared_error")
    words = tuple(subject.criteria("classification").values())
    if word not in words or trial.outcome != Outcome.RIGHT:
        return trial
    for other in (one for one in words if one != word):
        recipe = trial.recipe._replace(criteria={"squared_error": other})
        if (
            trials.attempt(subject.program, recipe, "regression", trial.kind).outcome
            < Outcome.RIGHT
        ):
            return trial._replace(recipe=recipe)
    return trial._replace(recipe=trial.recipe._replace(criteria={"squared_error": Turns(words)}))


def _with_levels(subject: Subject, task: str, trial: Trial) -> tuple[Trial, bool]:
    """The trial with the first form of categories that works, or else with the likeliest."""
    choices = level_choices(subject, "categorical")
    if "categorical" in mentions(trial.recipe.training):
        choices = sorted(choices, key=lambda levels: levels != "codes")
    elif len(choices) > 1:
        choices = [levels for levels in choices if levels != "codes"]  # Codes are numbers to it.
    layouts = [trial.recipe.layout._replace(levels=levels) for levels in choices]
    recipes = [trial.recipe._replace(layout=layout) for layout in layouts]
    for recipe in recipes:
        other = trials.attempt(subject.program, recipe, task, "categorical")
        if other.outcome == Outcome.RIGHT:
            return trial._replace(recipe=recipe), True
        raise_any_obstacle(subject, other)
    return trial._replace(recipe=recipes[0]), False


def _beyond_numbers(
    subject: Subject, task: str, trial: Trial, notes: list[str]
) -> tuple[Trial, list[str]]:
    is_told = "categorical" in mentions(trial.recipe.training)
    if trial.outcome < Outcome.WRONG or not (is_told or subject.evidence.tells_categories_apart):
        return trial, ["numeric"]
    levelled, works = _with_levels(subject, task, trial)
    mixed = trials.attempt(subject.program, levelled.recipe, task, "mixed")
    # A tree that refuses categories says so by the error's type, and one that skips them fits this.
    if not works and (is_told or not isinstance(mixed.error, SLIPS)):
        notes.append(_untested("categorical", "numeric,categorical"))
        return trial, ["numeric"]
    mixes = mixed.outcome == Outcome.RIGHT and levelled.recipe.layout.levels != "category"
    return levelled, ["numeric", "categorical", *["mixed"] * mixes]


def _without_numbers(subject: Subject, trial: Trial, notes: list[str]) -> list[str]:
    evidence = subject.evidence
    if trial.kind == "numeric":
        return ["numeric" if evidence.has_thresholds else "categorical"]
    if evidence.has_thresholds:
        if trial.kind == "categorical" and evidence.tells_categories_apart:
            return ["numeric", "categorical"]
        notes.append(_untested("numeric", "numeric"))
    return [trial.kind]


def _untested(kind: str, features: str) -> str:
    return (
        f"It seems to have code for {kind} features, which failed on an easy table, so they were "
        f"not tested. To test them, add --interface features={features}."
    )


def _with_outputs(subject: Subject, task: str, trial: Trial) -> Recipe:
    recipe = trial.recipe
    if "leaf_penalty" in recipe.params:
        recipe = recipe._replace(leaves=subject.leaves())
    code = subject.probabilities(recipe.predict) if task == "classification" else ""
    if code and ("probabilities" in subject.interface or _gives_shares(subject, trial, code)):
        recipe = recipe._replace(probabilities=code)
    return recipe


def _gives_shares(subject: Subject, trial: Trial, code: str) -> bool:
    if trial.outcome < Outcome.LOOKS_UP:
        return False
    fit = trials.table("classification", trial.kind)
    fitted = trials.train(subject.program, trial.recipe, fit)
    try:
        with patience(trials.SECONDS):
            return not isinstance(fitted, BaseException) and bool(
                fitted.probabilities(fit["X"][:3], code)
            )
    except (Exception, SystemExit, TooSlow):
        return False
