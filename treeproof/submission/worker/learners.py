"""What was found in a submission, ready to be fitted and asked."""

from __future__ import annotations

from typing import Any, Union

from .discovery import courses
from .discovery.choice import choose
from .discovery.survey import TASKS, Skill
from .loading.loader import Loader
from .loading.obstacles import Obstacle
from .loading.program import Program
from .loading.sources import Source
from .running.answers import plain
from .running.command import Command
from .running.fitting import Fitted
from .running.layout import Layout
from .running.snippets import snippet


class Functions:
    """What a course asks for beside the tree."""

    def __init__(
        self, loader: Loader, home: Source, interface: dict[str, Any], layout: Layout
    ) -> None:
        self._functions, missing = courses.functions(loader, home, interface, layout)
        self.programs = [function.program for function in self._functions.values()]
        self.supports = list(self._functions)
        self.notes = [f"Not found, or not written yet: {', '.join(missing)}."] if missing else []

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        return {"value": self._functions[request["function"]](request["arguments"])}


class WithoutATree(Functions):
    """The functions keep their points, and each fit fails with the reason why there is no tree."""

    def __init__(self, loader: Loader, interface: dict[str, Any], obstacle: Obstacle) -> None:
        layout = Layout(**{key: interface[key] for key in ("data", "levels") if key in interface})
        super().__init__(loader, loader.project.sources[0], interface, layout)
        if not self.supports:
            raise obstacle
        self._obstacle = obstacle
        self.name = "functions without a tree"
        self.notes.insert(0, str(obstacle))
        self.supports += [*interface.get("tasks", TASKS), *interface.get("features", ["numeric"])]
        self.supports += ["max_depth"]

    def fit(self, request: dict[str, Any]) -> dict[str, Any]:
        raise Obstacle(self._obstacle.kind, str(self._obstacle))


class Learner(Functions):
    """A class, a pair of functions or an adapter."""

    def __init__(self, loader: Loader, skills: list[Skill], interface: dict[str, Any]) -> None:
        self._skills = {skill.task: skill for skill in skills}
        self._fitted: Fitted | None = None
        programs = [skill.subject.program for skill in skills]
        self.name = " and ".join(dict.fromkeys(skill.subject.name for skill in skills))
        super().__init__(loader, programs[0].source, interface, skills[0].recipe.layout)
        self.programs += programs
        self.supports += sorted(_shared_support(skills))
        self.supports += ["two_classes"] * ("labels" in interface and "binary" not in self.supports)
        self.notes[:0] = [
            *_found(skills),
            *(note for skill in skills for note in skill.notes),
            *(note for program in programs for note in _left_out(program)),
        ]

    def fit(self, request: dict[str, Any]) -> dict[str, Any]:
        skill, earlier = self._skills[request["task"]], self._fitted
        self._fitted = None
        again = earlier if request.get("refit") else None
        fitted = Fitted(skill.subject.program, skill.recipe, request, again)
        self._fitted = fitted
        reply: dict[str, Any] = {"changed_inputs": fitted.changed_inputs}
        if "leaves" in self.supports:
            reply["leaves"] = plain(fitted.scope.run(skill.recipe.leaves, "eval"))
        return reply

    def predict(self, request: dict[str, Any]) -> dict[str, Any]:
        if not self._fitted:
            return {"error": "Nothing has been fitted."}
        field = "probabilities" if request.get("probabilities") else "predictions"
        answers = getattr(self._fitted, field)(request["X"])
        return {field: answers, "changed_inputs": self._fitted.changed_inputs}

    def snippet(self, request: dict[str, Any]) -> dict[str, Any]:
        skill = self._skills[request["task"]]
        return {"code": snippet(skill.subject.program, skill.recipe, request)}


class CommandLearner:
    """A script. It trains anew for each prediction, since it does both in one run."""

    def __init__(self, command: Command, interface: dict[str, Any]) -> None:
        self._command = command
        self._fit: dict[str, Any] = {}
        self.programs = [command.program]
        self.name = command.program.source.name
        tasks, features = (
            interface.get("tasks", ["classification"]),
            interface.get("features", ["binary"]),
        )
        depth = ["max_depth"] * ("max_depth" in command.words)
        self.supports = [*tasks, *_kinds(features), *interface.get("criteria", [])[:1], *depth]
        self.notes = [f"Run as: python {self.name} {' '.join(command.words).upper()}"]

    def fit(self, request: dict[str, Any]) -> dict[str, Any]:
        self._fit = request
        return {}

    def predict(self, request: dict[str, Any]) -> dict[str, Any]:
        return {"predictions": self._command.predictions(self._fit, request["X"])}

    def snippet(self, request: dict[str, Any]) -> dict[str, Any]:
        return {"code": self._command.snippet(request)}


AnyLearner = Union[Learner, WithoutATree, CommandLearner]


def learner_in(loader: Loader, table: dict[str, Any]) -> AnyLearner:
    interface = courses.completed(table, loader.project)
    sources = courses.sources_of(loader.project, interface)
    if "command" in interface:
        return CommandLearner(courses.command(loader, sources, interface), interface)
    try:
        return Learner(loader, choose(loader, sources, interface), interface)
    except Obstacle as obstacle:
        if obstacle.kind in ("ambiguous", "python2") or not {"shape", "functions"} & table.keys():
            raise
        return WithoutATree(loader, interface, obstacle)


def _kinds(features: list[str]) -> set[str]:
    return {*features, *["categorical"] * ("binary" in features)}


def _shared_support(skills: list[Skill]) -> set[str]:
    """The contract has one list for all tasks, so a word counts only if it holds for each."""
    common = set.intersection(*(_kinds(skill.kinds) for skill in skills))
    if not common or (len(skills) > 1 and any("binary" in skill.kinds for skill in skills)):
        del skills[1:]
        common = _kinds(skills[0].kinds)
    words = common | set.intersection(*(skill.recipe.params for skill in skills))
    words |= {word for skill in skills for word in (skill.task, *skill.criteria)}
    words |= {"probabilities" for skill in skills if skill.recipe.probabilities}
    return words | ({"leaves"} if all(skill.recipe.leaves for skill in skills) else set())


def _found(skills: list[Skill]) -> list[str]:
    tasks: dict[str, list[str]] = {}
    for skill in skills:
        recipe = skill.recipe
        code = "; ".join([*recipe.training.split("\n"), recipe.predict])
        call = f"is in {skill.subject.program.source.name}, and takes {recipe.layout.data}: {code}"
        tasks.setdefault(call, []).append(skill.task)
    return [f"The tree for {' and '.join(names)} {call}" for call, names in tasks.items()]


def _left_out(program: Program) -> list[str]:
    """What the student's files would have done on import, and loading did not."""
    notes = []
    for source in program.reach.in_effect:
        ran = set(program.executed(source))
        skipped = [one for one in source.statements if one not in ran and one.is_experiment]
        if skipped:
            first = f"{skipped[0].label}:{skipped[0].node.lineno}"
            count = f"{len(skipped)} statement{'s' * (len(skipped) > 1)}"
            notes.append(f"Left out, since the tree does not need them: {count}, from {first} on.")
        if source.has_magics:
            notes.append(f"Left out: the magics and shell commands in {source.name}.")
        notes += [f"Left out: {one.label}. {one.obstacle}" for one in source.broken[:3]]
    if absent := dict.fromkeys(name.partition(".")[0] for name in program.absent_modules):
        notes.append(f"Imported, but neither installed nor needed: {', '.join(absent)}.")
    return notes
