"""Trying the ways to call a subject, until one fits an easy table."""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Iterator

from ..loading.crashes import progress
from ..loading.obstacles import behind
from ..loading.project import is_installed
from ..running.layout import DATA, Layout
from ..running.recipe import Recipe, mentions
from . import roles, trials
from .subject import Subject
from .trials import Outcome, Trial

EFFORT_A_KIND = 150
EFFORT = {
    Outcome.NO_FIT: 1,
    Outcome.NO_ANSWER: 7,
    Outcome.NONSENSE: 7,
    Outcome.LOOKS_UP: 50,
    Outcome.WRONG: 50,
    Outcome.RIGHT: 0,
}
"""A tree with a mistake may never be right, so a few wrong answers end the search."""
MOST_SECONDS = 6
MOST_TARGETS = 3
MISSING_COLUMN = re.compile(
    r"""^\W*(?:None of \W*Index\W*)?'([^']+)'|object has no attribute '(\w+)'"""
)


class Search:
    def __init__(self, subject: Subject, task: str) -> None:
        self.subject = subject
        self.task = task
        self.trials: list[Trial] = []
        self._effort: Counter[str] = Counter()
        evidence = subject.evidence
        likely = ["frames"] * evidence.uses_frames + ["arrays"] * evidence.uses_numpy
        self._likely = likely or _available(("lists", "dicts", "arrays"))
        self._started = time.process_time()

    def run(self) -> Trial | None:
        """The first recipe that is right or, failing that, the one that got furthest."""
        for recipe, kind in self._recipes():
            if trial := self._try(recipe, kind):
                self.trials.append(trial)
                self._effort[kind] += EFFORT[trial.outcome]
                if self._is_over():
                    break
        best = max(self.trials, key=self._merit, default=None)
        if best and best.outcome == Outcome.WRONG and not self._is_likeliest(best):
            best = best._replace(outcome=Outcome.NONSENSE)
        if best and best.outcome < Outcome.RIGHT:
            # A far-fetched call of ours may fail in ways that are no fault of the environment.
            firsts = {trial.recipe.layout.data: trial for trial in reversed(self.trials)}
            likeliest = [firsts[data] for data in self._likely if data in firsts]
            likeliest += [trial for trial in self.trials if isinstance(trial.error, NameError)] * (
                not self.subject.is_certain
            )
            for trial in [best, *likeliest] if best.outcome < Outcome.LOOKS_UP else [best]:
                raise_any_obstacle(self.subject, trial)
        return self._sturdiest(best) if best and best.outcome == Outcome.RIGHT else best

    def _sturdiest(self, right: Trial) -> Trial:
        """Pure leaves may hide that the code wants another container, as `y.count(label)` does."""
        program, recipe = self.subject.program, right.recipe
        mixed = trials.with_a_mixed_leaf(right, self.task)
        if "data" in self.subject.interface or not isinstance(
            trials.train(program, recipe, mixed), AttributeError
        ):
            return right
        for data in _available(("lists", "arrays", "frames")):
            other = recipe._replace(layout=recipe.layout._replace(data=data))
            trial = trials.attempt(program, other, self.task, right.kind)
            if trial.outcome == Outcome.RIGHT and not isinstance(
                trials.train(program, other, mixed), BaseException
            ):
                return trial
        return right

    def _is_likeliest(self, trial: Trial) -> bool:
        """Only then is a wrong answer the student's, and not the fruit of a far-fetched call."""
        first = self.trials[0].recipe
        same = trial.recipe.training == first.training and trial.recipe.layout.data in self._likely
        return self.subject.is_certain or same

    def _merit(self, trial: Trial) -> tuple[Outcome, bool, bool, list[int]]:
        evidence, first = self.subject.evidence, self.trials[0]
        is_plain = trial.kind == first.kind and trial.recipe.layout.data in (
            *self._likely,
            "frames",
        )
        return (
            trial.outcome,
            trial.hung,
            trial.kind != "numeric" and not (trial.error or evidence.has_thresholds),
            progress(trial.error, self.subject.program.project) if trial.error and is_plain else [],
        )

    def _is_worth_trying(self, layout: Layout, kind: str) -> bool:
        answered = [trial for trial in self.trials if trial.outcome >= Outcome.LOOKS_UP]
        working = [trial.recipe.layout.data for trial in answered]
        if working and layout.data not in (*working, *self._likely):
            return False
        # Faulty thresholds must not pass as a tree for categories.
        is_numeric = self.subject.evidence.has_thresholds and any(
            trial.kind == "numeric" and trial.outcome == Outcome.WRONG for trial in answered
        )
        return self._effort[kind] < EFFORT_A_KIND and (kind == "numeric" or not is_numeric)

    def _try(self, recipe: Recipe, kind: str) -> Trial | None:
        fit = trials.table(self.task, kind)
        predictions = self.subject.predictions(recipe.layout, recipe.training)
        if not predictions:
            return None
        fitted = trials.train(self.subject.program, recipe, fit)
        if isinstance(fitted, BaseException):
            return Trial(recipe._replace(predict=predictions[0]), kind, Outcome.NO_FIT, fitted)
        tried = []
        for predict in predictions:
            tried.append(trial := trials.examine(fitted, predict, fit, kind))
            if trial.outcome in (Outcome.RIGHT, Outcome.LOOKS_UP) or trial.hung:
                break
        best = max(tried, key=lambda trial: (trial.outcome, trial.hung))
        if best.outcome == Outcome.NO_ANSWER and "max_depth" in recipe.params and not best.hung:
            # If a stump works, then the call is right and the crash is the student's.
            stump = trials.attempt(self.subject.program, best.recipe, self.task, kind, depth=1)
            return stump if stump.outcome == Outcome.RIGHT else best
        return best

    def _is_over(self) -> bool:
        return (
            self.trials[-1].outcome == Outcome.RIGHT
            or sum(trial.hung for trial in self.trials) > (not self.subject.is_certain)
            or time.process_time() - self._started > MOST_SECONDS
        )

    def _recipes(self) -> Iterator[tuple[Recipe, str]]:
        criteria = self.subject.criteria(self.task)
        tried: set[object] = set()
        for layout, kind in self._layouts():
            queue = [layout] if self._is_worth_trying(layout, kind) else []
            for one in queue:
                for build, fit in self.subject.trainings(one, self.task):
                    if self._is_worth_trying(layout, kind) and self._is_new(
                        one, kind, f"{build}\n{fit}", tried
                    ):
                        yield Recipe(one, build, fit, "", criteria), kind
                        if len(queue) < MOST_TARGETS:
                            queue += set(self._with_its_target(one)) - set(queue)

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
        subject, interface = self.subject, self.subject.interface
        data = [interface["data"]] if "data" in interface else [*self._likely, *_available(DATA)]
        names = [interface["column_names"]] if "column_names" in interface else ["text", "numbers"]
        kinds = [
            (kind, levels)
            for kind in interface.get("features", ("numeric", "categorical", "binary"))
            for levels in level_choices(subject, kind)[: 1 if kind == "numeric" else None]
        ]
        labels, target = _label_choices(subject, self.task), interface.get("target", "label")
        # A tree for numbers or levels fits 0 and 1 too, and one with thresholds fits their codes.
        stage = {"numeric": -subject.evidence.has_thresholds, "binary": 1}
        ranks = {
            (Layout(form, naming, levels, spelt, target), kind): (stage.get(kind, 0), a + b + c + d)
            for a, form in enumerate(dict.fromkeys(data))
            for b, (kind, levels) in enumerate(kinds)
            for c, spelt in enumerate(labels)
            for d, naming in enumerate(names)
        }
        return sorted(ranks, key=ranks.__getitem__)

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


def _available(forms: tuple[str, ...]) -> list[str]:
    needs = {"arrays": "numpy", "frames": "pandas"}
    return [form for form in forms if form not in needs or is_installed(needs[form])]


def level_choices(subject: Subject, kind: str) -> list[str]:
    if "levels" in subject.interface:
        return [subject.interface["levels"]]
    if kind == "binary":
        return ["codes"]
    return ["category"] * subject.evidence.uses_category_type + ["text", "codes"]


def _label_choices(subject: Subject, task: str) -> list[str | tuple[object, ...]]:
    given = subject.interface.get("labels")
    if task != "classification" or given:
        return [tuple(given) if given else "numbers"]
    fixed = subject.evidence.fixed_labels
    if not fixed:
        return ["numbers", "text"]
    if set(fixed) & subject.evidence.compared_texts:
        return [tuple(fixed), "numbers"]
    # A -1 is as often a marker as a label, and a "yes" may name a branch.
    return ["numbers", tuple(fixed), "text"]


def raise_any_obstacle(subject: Subject, trial: Trial) -> None:
    """A missing package or a broken file is no mistake in a tree."""
    if trial.error and (obstacle := behind(trial.error, subject.program.unbound)):
        raise obstacle
