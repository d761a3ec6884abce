"""Trying the ways to call a subject, until one fits an easy table."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from itertools import product

from ..loading.obstacles import behind
from ..loading.patience import TooSlow
from ..running.layout import DATA, Layout
from ..running.recipe import Recipe, mentions
from . import roles, trials
from .subject import Subject
from .trials import Outcome, Trial

MOST_FITS = 400
MOST_FINISHED_FITS = 60
FITS_AFTER_AN_ANSWER = 8
"""A tree with a mistake may never be right, so an answer of any kind nearly ends the search."""
MOST_SECONDS = 6
MISSING_COLUMN = re.compile(
    r"""^\W*(?:None of \W*Index\W*)?'([^']+)'|object has no attribute '(\w+)'"""
)


class Search:
    def __init__(self, subject: Subject, task: str) -> None:
        self.subject = subject
        self.task = task
        self.trials: list[Trial] = []
        self._fits = self._finished = self._after_an_answer = self._hangs = 0
        self._started = time.process_time()

    def run(self) -> Trial | None:
        """The first recipe that is right or, failing that, the one that got furthest."""
        for recipe, kind in self._recipes():
            self._try(recipe, kind)
            if self._is_over():
                break
        best = max(self.trials, key=lambda trial: trial.outcome, default=None)
        if best and best.outcome < Outcome.RIGHT:
            for trial in self.trials if best.outcome < Outcome.LOOKS_UP else [best]:
                raise_any_obstacle(self.subject, trial)
        return best

    def _try(self, recipe: Recipe, kind: str) -> None:
        fit = trials.table(self.task, kind)
        predictions = self.subject.predictions(recipe.layout, recipe.training)
        if not predictions:
            return
        self._fits += 1
        self._after_an_answer += any(one.outcome == Outcome.WRONG for one in self.trials)
        fitted = trials.train(self.subject.program, recipe, fit)
        if isinstance(fitted, BaseException):
            self._note(Trial(recipe._replace(predict=predictions[0]), kind, Outcome.NO_FIT, fitted))
            return
        self._finished += 1
        for predict in predictions:
            self._note(trials.examine(fitted, predict, fit, kind))
            if self.trials[-1].outcome in (Outcome.RIGHT, Outcome.LOOKS_UP) or self._hangs:
                return

    def _note(self, trial: Trial) -> None:
        self.trials.append(trial)
        self._hangs += isinstance(trial.error, TooSlow)

    def _is_over(self) -> bool:
        return (
            any(trial.outcome == Outcome.RIGHT for trial in self.trials[-1:])
            or self._fits >= MOST_FITS
            or self._finished >= MOST_FINISHED_FITS
            or self._after_an_answer >= FITS_AFTER_AN_ANSWER
            or self._hangs >= (1 if self.subject.is_certain else 2)
            or time.process_time() - self._started > MOST_SECONDS
        )

    def _recipes(self) -> Iterator[tuple[Recipe, str]]:
        criteria = self.subject.criteria(self.task)
        tried = set()
        for layout, kind in self._layouts():
            queue = [layout]
            for one in queue:
                for build, fit in self.subject.trainings(one, self.task):
                    if self._is_new(one, kind, f"{build}\n{fit}", tried):
                        yield Recipe(one, build, fit, "", criteria), kind
                        queue += [
                            other for other in self._with_its_target(one) if other not in queue
                        ][: 3 - len(queue)]

    def _is_new(self, layout: Layout, kind: str, code: str, tried: set[object]) -> bool:
        """Names matter to an array only if they are passed."""
        passed = mentions("\n".join([code, *self.subject.program.reach.data_sets.values()]))
        unnamed = layout.data in ("arrays", "lists") and not passed & {"features", "target"}
        key = (layout._replace(column_names="") if unnamed else layout, kind, code)
        is_new = key not in tried
        tried.add(key)
        return is_new

    def _layouts(self) -> list[tuple[Layout, str]]:
        """Every combination, those that stray least from the evidence first."""
        interface, evidence = self.subject.interface, self.subject.evidence
        likely = ["frames"] * evidence.uses_frames + ["arrays"] * evidence.uses_numpy
        likely += ["lists", "dicts"] * (not likely)
        data = [interface["data"]] if "data" in interface else list(dict.fromkeys([*likely, *DATA]))
        names = [interface["column_names"]] if "column_names" in interface else ["text", "numbers"]
        labels = label_choices(self.subject, self.task)
        kinds = [
            (kind, levels)
            for kind in kinds_to_try(self.subject)
            for levels in level_choices(self.subject, kind)[: 1 if kind == "numeric" else None]
        ]
        options = [list(enumerate(one)) for one in (data, kinds, labels, names)]
        ranked = sorted(product(*options), key=lambda picks: sum(rank for rank, _ in picks))
        target = interface.get("target", "label")
        return [
            (Layout(form, naming, levels, spelt, target), kind)
            for (_, form), (_, (kind, levels)), (_, spelt), (_, naming) in ranked
        ]

    def _with_its_target(self, layout: Layout) -> list[Layout]:
        """Code often has its own data set's label column written into it."""
        error = self.trials[-1].error if self.trials else None
        if "target" in self.subject.interface or not isinstance(error, (KeyError, AttributeError)):
            return []
        match = MISSING_COLUMN.search(str(error))
        if not match or (match[2] and not re.match("'(DataFrame|Series)'", str(error))):
            return []
        name, evidence = match[1] or match[2], self.subject.evidence
        known = evidence.texts if match[1] else evidence.attributes & {*roles.LABEL, "y"}
        return [layout._replace(target=name)] if name in known else []


def kinds_to_try(subject: Subject) -> list[str]:
    if "features" in subject.interface:
        return list(subject.interface["features"])[:2]
    evidence = subject.evidence
    if evidence.has_thresholds:
        return ["numeric", "categorical", "binary"]
    return ["binary", "numeric"] if evidence.is_binary else ["numeric", "categorical", "binary"]


def level_choices(subject: Subject, kind: str) -> list[str]:
    if "levels" in subject.interface:
        return [subject.interface["levels"]]
    if kind == "binary":
        return ["codes"]
    return ["category"] * subject.evidence.uses_category_type + ["text", "codes"]


def label_choices(subject: Subject, task: str) -> list[str | tuple[object, ...]]:
    given = subject.interface.get("labels")
    if task != "classification" or given:
        return [tuple(given) if isinstance(given, list) else given or "numbers"]
    fixed = subject.evidence.fixed_labels
    return ["numbers", *[tuple(fixed or ())] * bool(fixed), "text"]


def raise_any_obstacle(subject: Subject, trial: Trial) -> None:
    """A missing package or a broken file is no mistake in a tree."""
    if trial.error and (obstacle := behind(trial.error, subject.program.unbound)):
        raise obstacle
