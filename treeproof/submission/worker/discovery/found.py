"""A class or a pair of functions, whose calls are worked out from their signatures."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from ..loading.obstacles import Obstacle
from ..loading.program import Program
from ..loading.reach import Reach
from ..running.layout import Layout
from ..running.recipe import CRITERIA, mentions
from . import calls, roles
from .candidates import Candidate
from .evidence import Evidence
from .roles import OMIT, Parameter
from .subject import Subject

MOST_CHOICES = 6
PROBABILITIES = ("predict_proba", "predict_probs", "predict_prob", "predict_probabilities")
LEAVES = ("n_leaves", "get_n_leaves", "count_leaves", "num_leaves")


class Found(Subject):
    def __init__(
        self, candidate: Candidate, program: Program, interface: Mapping[str, Any]
    ) -> None:
        super().__init__(candidate.name, program, interface)
        self.candidate = candidate
        self.tasks = candidate.tasks
        if candidate.name not in program.namespace:
            lost = Obstacle("load_failed", f"{candidate.name} could not be defined.")
            raise program.unbound.get(candidate.name, lost)
        self._maker = program.namespace[candidate.name]
        self._parameters = calls.parameters_of(self._maker)
        self.is_certain = bool({"class", "fit"} & interface.keys()) or self._is_plain()

    def _is_plain(self) -> bool:
        """Whether it has `fit(X, y)` and `predict`, and needs nothing else that we must guess."""
        own = self._method("fit") if self.candidate.is_conventional else []
        return len(own) > 1 and all(
            roles.setting(one, self._settings, self.evidence, "regression")
            for one in (*self._parameters, *own[2:])
            if one.required
        )

    @cached_property
    def evidence(self) -> Evidence:
        program, candidate = self.program, self.candidate
        main = [*candidate.fits[:1], *candidate.methods[:1]]
        functions = candidate.functions[:1] * (not candidate.is_class or not candidate.methods)
        core = Reach(program.project, program.source, [self.name, *functions], main)
        passed = _literals_passed(program, self.name, self._parameters)
        owners = [self.name] * candidate.is_class
        predicting = Reach(
            program.project, program.source, [*owners, *functions], candidate.methods
        )
        return Evidence(core.nodes, predicting.nodes, passed)

    @cached_property
    def is_told_the_task(self) -> bool:
        if self._criterion_parameter and all("" not in self.criteria(task) for task in CRITERIA):
            return True
        return any(roles.switches_task(one, self.evidence) for one in self._settings)

    def trainings(self, layout: Layout, task: str) -> list[tuple[str, str]]:
        if not self.candidate.is_class:
            forms = self._forms(self._choices(self._parameters, [], task), layout)
            parts = ["[0]"] * self.evidence.unpacks(self.name) + [""]
            return [("", f"tree = {self._construct(one)}{part}") for one in forms for part in parts]
        found, count = [], len(self._parameters)
        for name in self.candidate.fits:
            own = self._method(name)
            for choice in self._forms(self._choices(self._parameters, own, task), layout):
                build = f"tree = {self._construct(choice[:count])}"
                fit = calls.call(f"tree.{name}", own, choice[count:])
                found += [(build, f"{keep}{fit}") for keep in self._keepers(name)]
        alone = (
            self._choices(self._parameters, [], task) if "fit" not in self.candidate.fits else []
        )
        return [
            ("", f"tree = {self._construct(one)}") for one in self._forms(alone, layout)
        ] + found

    def predictions(self, layout: Layout, training: str) -> list[str]:
        if not self.interface.get("predict", "predict").isidentifier():
            return super().predictions(layout, training)
        callees = [(f"tree.{name}", self._method(name)) for name in self.candidate.methods]
        functions = [
            (name, calls.parameters_of(self.program.namespace[name]))
            for name in self.candidate.functions
            if name in self.program.namespace
        ]
        ordered = callees + functions if self.candidate.is_class else functions + callees
        codes = [code for callee, own in ordered for code in self._asking(callee, own, layout)]
        codes = codes[:1] if self._is_prescribed else codes
        return [code for code in codes if "root" not in mentions(code) or "\nroot = " in training]

    def probabilities(self, predict: str) -> str:
        name = next((name for name in PROBABILITIES if hasattr(self._maker, name)), None)
        guess = f"tree.{name}({predict.partition('(')[2]}" if name else ""
        return super().probabilities(predict) or guess

    def leaves(self) -> str:
        name = next((name for name in LEAVES if hasattr(self._maker, name)), None)
        guess = f"tree.{name}{'()' * callable(getattr(self._maker, name))}" if name else ""
        return super().leaves() or guess

    def criteria(self, task: str) -> dict[str, Any]:
        parameter = self._criterion_parameter
        default = parameter.default if parameter and not parameter.required else None
        own = [self.evidence.passed.get(parameter.name)] if parameter else []
        texts = [one for one in (*own, default, *self.evidence.options) if isinstance(one, str)]
        known = {name: roles.spelling(name, texts) for name in CRITERIA[task]}
        for name in known.keys() & self.interface.keys():
            if not self._is_renamed(name, known[name], [*own, default]):
                known[name] = self.interface[name]
        found = {name: value for name, value in known.items() if value is not None}
        first = [name for name in found if found[name] == default]
        if found:
            return {name: found[name] for name in (*first, *found)}
        if parameter and not parameter.required:
            return {"": default}
        others = (roles.spelling(name, texts) for name in ("entropy", "gini", "squared_error"))
        return {"": next((one for one in (*own, *others) if one is not None), CRITERIA[task][0])}

    def _is_renamed(self, criterion: str, found: str | None, own: list[Any]) -> bool:
        """Whether the student has given up the course's word for this criterion."""
        word = self.interface[criterion]
        if found is None or word in own or criterion in self.interface["told"]:
            return False
        return found in own or (
            word not in self.evidence.texts and word not in self.program.source.text
        )

    @cached_property
    def _settings(self) -> list[Parameter]:
        return [
            *self._parameters,
            *(one for fit in self.candidate.fits[:1] for one in self._method(fit)),
        ]

    @cached_property
    def _criterion_parameter(self) -> Parameter | None:
        every = self._settings
        roles_of = ((one, roles.setting(one, every, self.evidence, "regression")) for one in every)
        return next((one for one, role in roles_of if role == ["criterion"]), None)

    def _method(self, name: str) -> list[Parameter]:
        kinds = [self._maker] if self.candidate.is_class else self.program.classes
        for kind in kinds:
            if hasattr(kind, name):
                takes_self = inspect.isfunction(inspect.getattr_static(kind, name))
                return calls.parameters_of(getattr(kind, name), takes_self)
        return []

    def _construct(self, choice: list[str]) -> str:
        return calls.call(self.name, self._parameters, choice, self.interface.get("arguments", ""))

    def _choices(
        self, first: list[Parameter], second: list[Parameter], task: str
    ) -> list[list[str]]:
        every = [*first, *second]
        given = ast.parse(f"call({self.interface.get('arguments', '')})").body[0]
        fixed = {node.arg for node in ast.walk(given) if isinstance(node, ast.keyword)}
        alternatives = []
        for parameter in every:
            leads = parameter is (second or first)[0]
            found = roles.setting(parameter, every, self.evidence, task)
            found = found or roles.training_table(parameter, leads)
            if found == ["criterion"] and not parameter.required and "" in self.criteria(task):
                found = [OMIT]
            elif parameter.required and parameter.words & {"root", "node"}:
                found = [*(f"{name}()" for name in self._node_classes), "None"]
            elif parameter.required and parameter.name in self.evidence.passed and "None" in found:
                found = [repr(self.evidence.passed[parameter.name]), *found]
            alternatives.append([OMIT] if parameter.name in fixed else found)
        choices = [one for one in calls.combinations(alternatives) if calls.gives_the_table(one)]
        return sorted(choices, key=calls.repeats)[:MOST_CHOICES]

    @property
    def _node_classes(self) -> list[str]:
        reached = self.program.reach.names & self.program.source.definitions.keys()
        return sorted(name for name in reached if name.endswith("Node"))

    def _forms(self, choices: list[list[str]], layout: Layout) -> list[list[str]]:
        if self._is_prescribed:
            return choices[:1]
        return [form for choice in choices for form in calls.training_forms(choice, layout)]

    @property
    def _is_prescribed(self) -> bool:
        """Whether the course has said what `fit` and `predict` take."""
        return "data" in self.interface and self.candidate.is_conventional

    def _keepers(self, method: str) -> list[str]:
        """Where the result of a method has to go, if the method does not keep it."""
        wanted = (one for name in self.candidate.methods[:1] for one in self._method(name))
        keepers = [
            "root = " if any(one.required and one.words & roles.TREE for one in wanted) else ""
        ]
        if self.candidate.is_conventional:
            return keepers
        return keepers + [
            f"tree.{name} = " for name in ("root", "tree") if name in self.evidence.attributes
        ]

    def _asking(self, callee: str, parameters: list[Parameter], layout: Layout) -> Iterator[str]:
        is_method = callee.startswith("tree.")
        alternatives = [roles.predicting_input(one, is_method) for one in parameters]
        if self.candidate.is_class and not is_method:
            inside = ["tree", "tree.root", "tree.tree"]
            alternatives = [inside if one == ["tree"] else one for one in alternatives]
        choices = [
            choice
            for choice in calls.combinations(alternatives)
            if choice.count("X") == 1 and (is_method or any("tree" in code for code in choice))
        ]
        for choice in choices[: MOST_CHOICES // 2]:
            receiver = parameters[choice.index("X")]
            for form in calls.predicting_forms(choice, callee, receiver, layout):
                yield calls.call(callee, parameters, form)


def _literals_passed(program: Program, name: str, parameters: list[Parameter]) -> dict[str, Any]:
    """The constants that the student's own experiments pass to `name`."""
    passed: dict[str, Any] = {}
    for statement in program.source.statements:
        if name in statement.binds or name not in statement.mentions:
            continue
        for node in ast.walk(statement.node):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == name:
                given = {one.name: value for one, value in zip(parameters, node.args)}
                given.update((keyword.arg or "", keyword.value) for keyword in node.keywords)
                for key, value in given.items():
                    if isinstance(value, ast.Constant):
                        passed.setdefault(key, value.value)
    return passed
