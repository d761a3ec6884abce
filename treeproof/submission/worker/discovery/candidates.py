"""The classes and functions that may be the tree, found without running anything."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ..loading.project import Project
from ..loading.sources import Source
from ..loading.statements import FUNCTIONS, is_unwritten, last_name, walk
from .evidence import words_of

MOST_VERBS = 3
FITTING = ("fit", "train", "learn", "build", "grow", "create", "construct", "generate", "make")
FITTING_TOO = ("induce", "id3", "cart", "tree", "dtl", "algorithm")
PREDICTING = ("predict", "classify", "query", "prediction", "predictions", "infer", "decide")
PREDICTING_TOO = ("classification", "traverse", "pred", "forecast", "evaluate", "test", "walk")
NOT_THE_WORK = {
    *("print", "plot", "draw", "show", "display", "visualize", "visualise", "export", "save"),
    *("load", "prune", "pruning", "accuracy", "score", "error", "graph", "dot", "cv", "cross"),
    *("count", "split", "leaf", "leaves", "str", "string", "store", "copy", "entropy", "gain"),
    *("proba", "prob", "probs", "probabilities", "probability", "evaluator", "majority"),
    *("confusion", "folds", "fold", "report"),
}
TREES = re.compile(r"tree|id3|cart|^dt|dt$|dtl|c4_?5", re.IGNORECASE)
OTHER_MODELS = {
    *("forest", "forests", "boost", "boosting", "boosted", "adaboost", "xgboost", "gbdt", "xg"),
    *("bagging", "bagged", "ensemble", "knn", "neighbors", "neighbor", "neighbours", "kd", "rf"),
    *("linear", "logistic", "perceptron", "bayes", "svm", "means", "kmeans", "pca", "scaler"),
    *("encoder", "network", "mlp", "neural", "search", "pipeline"),
}
SIDELINES = {
    *("weighted", "pruned", "random", "extra", "stump", "base", "abstract", "node", "c45", "c4_5"),
    *("sklearn", "sk", "scikit", "old", "oblique", "gradient"),
}
TASK_STEMS = {"classification": "classif", "regression": "regress"}
DEEPEST_CALL = 3

PLAIN_CLASS, FUNCTION, SIDELINE = range(3)


class Candidate(NamedTuple):
    source: Source
    name: str
    is_class: bool
    fits: tuple[str, ...]
    """The methods that may train it. With none, it is a function, or its constructor trains it."""
    methods: tuple[str, ...]
    """The methods, of it or of what it returns, that may predict."""
    functions: tuple[str, ...]
    """The functions that may predict."""
    rank: int
    fingerprint: str
    """The same for copies of one file."""

    @property
    def tasks(self) -> list[str]:
        """What its name says that it does."""
        return [task for task, stem in TASK_STEMS.items() if stem in self.name.lower()]

    @property
    def has_a_plain_verb(self) -> bool:
        return bool(_by_verb(self.functions, PREDICTING, ()))

    @property
    def is_conventional(self) -> bool:
        return "fit" in self.fits and "predict" in self.methods


class Definitions:
    """What one file defines, with the classes and functions of the files that it imports."""

    def __init__(self, project: Project, source: Source) -> None:
        self.source = source
        self._family = project.family(source)[::-1]
        tops = [node for member in self._family for node in member.definitions.values()]
        self._classes = {node.name: node for node in tops if isinstance(node, ast.ClassDef)}
        self._functions = {node.name: node for node in tops if isinstance(node, FUNCTIONS)}
        self.imported = [
            name
            for name in self._functions
            if {name, "*"} & source.names and name not in source.definitions
        ]
        self._nodes = {**self._functions, **source.definitions}

    def candidates(self) -> list[Candidate]:
        return [one for one in map(self.named, self.growers()) if one.methods or one.functions]

    def borrowed(self) -> list[Candidate]:
        """Functions that grow a tree in another file, and meet their predictor in this one."""
        found = (self.named(name) for name in self.imported if self._may_grow(name))
        return [one._replace(fingerprint=one.name) for one in found if one.functions]

    def growers(self) -> list[str]:
        return [name for name in self.source.definitions if self._may_grow(name)]

    def owners(self, method: str) -> list[str]:
        own = (node for name, node in self._classes.items() if name in self.source.definitions)
        return [node.name for node in own if method in self._methods(node)]

    def named(self, name: str) -> Candidate:
        node = self._nodes[name]
        is_sideline = bool(set(words_of(name)) & SIDELINES)
        functions = _predicting(
            other
            for other, function in self._functions.items()
            if {other, "*"} & self.source.names and other != name and function.args.args[1:]
        )
        if isinstance(node, ast.ClassDef):
            fits, methods = _fitting(self._methods(node)), _predicting(self._methods(node))
            if "fit" in fits and "predict" in methods:
                fits, methods, functions = ("fit",), ("predict",), ()
            rank = SIDELINE if is_sideline or not methods else PLAIN_CLASS
        else:
            every = [one for kind in self._classes.values() for one in self._methods(kind)]
            fits, methods, rank = (), _predicting(every), SIDELINE if is_sideline else FUNCTION
        is_class = isinstance(node, ast.ClassDef)
        fingerprint = name + self._fingerprint
        return Candidate(self.source, name, is_class, fits, methods, functions, rank, fingerprint)

    def unwritten(self, candidate: Candidate) -> str:
        """The part that is still as a starter file has it."""
        node = self._nodes[candidate.name]
        parts: dict[str, ast.AST | None] = {candidate.name: node}
        if isinstance(node, ast.ClassDef):
            main = [*candidate.fits[:1], *candidate.methods[:1]]
            parts = {f"{candidate.name}.{name}": self._methods(node).get(name) for name in main}
        empty = (
            name for name, one in parts.items() if isinstance(one, FUNCTIONS) and is_unwritten(one)
        )
        return next(empty, "")

    @cached_property
    def _fingerprint(self) -> str:
        return "".join(map(ast.dump, (*self._classes.values(), *self._functions.values())))

    def _methods(self, node: ast.ClassDef, seen: tuple[ast.AST, ...] = ()) -> dict[str, ast.AST]:
        found: dict[str, ast.AST] = {}
        for base in reversed(node.bases):
            parent = self._classes.get(last_name(base))
            if parent and parent not in (node, *seen):
                found.update(self._methods(parent, (*seen, node)))
            elif TREES.search(last_name(base)):
                found.update(fit=base, predict=base)
        for member in node.body:
            if isinstance(member, FUNCTIONS):
                found[member.name] = member
            elif isinstance(member, ast.Assign):
                found[last_name(member.targets[0])] = member
        for statement in (one for member in self._family for one in member.statements):
            if isinstance(statement.node, ast.Assign) and node.name in statement.changes:
                found[last_name(statement.node.targets[0])] = statement.node
        return found

    def _may_grow(self, name: str) -> bool:
        words, node = set(words_of(name)), self._nodes[name]
        if words & OTHER_MODELS:
            return False
        if isinstance(node, ast.ClassDef):
            methods = self._methods(node)
            is_a_tree = TREES.search(name) and not words & NOT_THE_WORK
            return bool(_fitting(methods) or (is_a_tree and _predicting(methods)))
        if words & {*NOT_THE_WORK, *PREDICTING, "test", "evaluate", "traverse"}:
            return False
        is_named = words & {*FITTING, *FITTING_TOO} or TREES.search(name)
        return bool(is_named) and self._repeats(name, ())

    def _repeats(self, name: str, callers: tuple[str, ...]) -> bool:
        """Whether it reaches a recursion or a `while`, without which nothing grows a tree."""
        if name in callers:
            return True
        node = self._functions.get(name) or self._classes.get(name)
        if node is None or len(callers) > DEEPEST_CALL:
            return False
        nodes = list(walk([node]))
        called = {last_name(one) for one in nodes if isinstance(one, ast.Call)}
        if isinstance(node, ast.ClassDef) and called & self._methods(node).keys():
            return True
        iterates = any(isinstance(one, ast.While) for one in nodes)
        return iterates or any(self._repeats(one, (*callers, name)) for one in called)


def _fitting(names: Iterable[str]) -> tuple[str, ...]:
    others = [name for name in names if not _by_verb([name], PREDICTING, PREDICTING_TOO)]
    return _by_verb(others, FITTING, FITTING_TOO)


def _predicting(names: Iterable[str]) -> tuple[str, ...]:
    return _by_verb(names, PREDICTING, PREDICTING_TOO)


def _by_verb(
    names: Iterable[str], verbs: tuple[str, ...], rarer: tuple[str, ...]
) -> tuple[str, ...]:
    """The names that hold a verb: public before private, then by verb, then the shortest."""
    ranked, every = {}, (*verbs, *rarer)
    for name in names:
        words = words_of(name)
        places = [every.index(word) for word in words if word in every]
        places += [place for place, verb in enumerate(verbs) if name.lower().startswith(verb)]
        if places and not (name.startswith("__") or set(words) & (NOT_THE_WORK | OTHER_MODELS)):
            ranked[name] = (name.startswith("_"), min(places), len(name))
    return tuple(sorted(ranked, key=ranked.__getitem__)[:MOST_VERBS])
