"""The classes and functions that may be the tree, found without running anything."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..loading.project import Project
from ..loading.sources import Source
from ..loading.statements import FUNCTIONS, is_unwritten, last_name, walk
from .evidence import words_of

FITTING = ("fit", "train", "learn", "build", "grow", "create", "construct", "generate", "make")
FITTING += ("induce", "id3", "cart", "tree", "dtl", "algorithm")
PREDICTING = ("predict", "classify", "query", "prediction", "predictions", "infer", "decide")
PREDICTING += ("classification",)
PREDICTING += ("traverse", "pred", "forecast", "test", "evaluate", "walk", "search", "apply")
SHARES = {"proba", "prob", "probs", "probabilities", "probability"}
NOT_THE_WORK = {"print", "plot", "draw", "show", "display", "visualize", "export", "save", "load"}
NOT_THE_WORK |= {"prune", "pruning", "accuracy", "score", "error", "graph", "dot", "cv", "cross"}
NOT_THE_WORK |= {"count", "depth", "split", "leaf", "leaves", "str", "string", "store", "copy"}
TREES = re.compile(r"tree|id3|cart|^dt|dt$|dtl|c4_?5", re.IGNORECASE)
OTHER_MODELS = {"forest", "forests", "boost", "boosting", "boosted", "adaboost", "xgboost", "gbdt"}
OTHER_MODELS |= {"bagging", "bagged", "ensemble", "knn", "neighbors", "neighbor", "neighbours"}
OTHER_MODELS |= {"linear", "logistic", "perceptron", "bayes", "svm", "means", "kmeans", "pca", "rf"}
OTHER_MODELS |= {"scaler", "encoder", "network", "mlp", "neural", "search", "pipeline", "xg", "kd"}
SIDELINES = {"weighted", "pruned", "random", "extra", "stump", "base", "abstract", "node", "c45"}
SIDELINES |= {"c4_5", "sklearn", "sk", "scikit", "old", "oblique", "gradient"}
TASK_WORDS = {"classification": "classif", "regression": "regress"}

PLAIN_TREE, FUNCTION, SIDELINE = range(3)


class Candidate(NamedTuple):
    source: Source
    name: str
    node: ast.AST
    fits: list[str]
    """The methods that may train it. With none, it is a function, or its constructor does."""
    methods: list[str]
    """The methods, of it or of what it returns, that may predict."""
    functions: list[str]
    """The functions that may predict."""
    rank: int
    fingerprint: str = ""
    """The same for copies of one file."""

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    @property
    def tasks(self) -> list[str]:
        """What its name says that it does."""
        return [task for task, stem in TASK_WORDS.items() if stem in self.name.lower()]

    @property
    def is_conventional(self) -> bool:
        return "fit" in self.fits and "predict" in self.methods


class Definitions:
    """What one file defines, with the classes and functions of the files that it imports."""

    def __init__(self, project: Project, source: Source) -> None:
        self.source = source
        self._statements = [
            one for member in project.family(source)[::-1] for one in member.statements
        ]
        tops = [one.node for one in self._statements if one.is_definition]
        self._classes = {node.name: node for node in tops if isinstance(node, ast.ClassDef)}
        self._functions = {node.name: node for node in tops if isinstance(node, FUNCTIONS)}
        self._bound = {name for one in source.statements for name in one.binds}

    def candidates(self) -> Iterator[Candidate]:
        own = {
            name: None for one in self.source.statements if one.is_definition for name in one.binds
        }
        for name in own:
            candidate = self.named(name)
            if candidate and self._is_plausible(candidate):
                yield candidate

    def defines(self, name: str) -> bool:
        return any(one.is_definition and name in one.binds for one in self.source.statements)

    def has_method(self, name: str) -> bool:
        return any(name in self.methods(node) for node in self._classes.values())

    def named(self, name: str) -> Candidate | None:
        visible = [one for one in self._functions if one in self._bound or "*" in self._bound]
        functions = _by_verb([one for one in visible if one != name], PREDICTING)
        functions = [one for one in functions if len(self._functions[one].args.args) > 1]
        words = set(words_of(name))
        if node := self._classes.get(name):
            methods = list(self.methods(node))
            fits, predicts = _by_verb(methods, FITTING), _by_verb(methods, PREDICTING)
            fits = [one for one in fits if one not in predicts]
            is_plain = not words & SIDELINES and predicts and (TREES.search(name) or fits)
            rank = PLAIN_TREE if is_plain else SIDELINE
            return Candidate(
                self.source, name, node, fits, predicts, functions, rank, self._fingerprint(name)
            )
        if function := self._functions.get(name):
            methods = [one for kind in self._classes.values() for one in self.methods(kind)]
            rank = SIDELINE if words & SIDELINES else FUNCTION
            predicts = _by_verb(methods, PREDICTING)
            return Candidate(
                self.source, name, function, [], predicts, functions, rank, self._fingerprint(name)
            )
        return None

    def methods(
        self, node: ast.ClassDef, seen: tuple[ast.AST, ...] = ()
    ) -> dict[str, ast.AST | None]:
        found: dict[str, ast.AST | None] = {}
        for base in map(last_name, reversed(node.bases)):
            parent = self._classes.get(base)
            if parent and parent not in (node, *seen):
                found.update(self.methods(parent, (*seen, node)))
            elif TREES.search(base):
                found.update(fit=None, predict=None)
        for member in node.body:
            if isinstance(member, FUNCTIONS):
                found[member.name] = member
            elif isinstance(member, ast.Assign):
                found[last_name(member.targets[0])] = None
        for statement in self._statements:
            if isinstance(statement.node, ast.Assign) and node.name in statement.changes:
                found[last_name(statement.node.targets[0])] = None
        return found

    def unwritten(self, candidate: Candidate) -> str | None:
        """The part that is still as a starter file has it."""
        parts = {candidate.name: candidate.node}
        if isinstance(candidate.node, ast.ClassDef):
            methods = self.methods(candidate.node)
            main = [*candidate.fits[:1], *candidate.methods[:1]]
            parts = {f"{candidate.name}.{name}": methods[name] or ast.Pass() for name in main}
        empty = (
            name
            for name, node in parts.items()
            if isinstance(node, FUNCTIONS) and is_unwritten(node)
        )
        return next(empty, None)

    def _fingerprint(self, name: str) -> str:
        return name + "".join(ast.dump(one.node) for one in self._statements if one.is_definition)

    def _is_plausible(self, candidate: Candidate) -> bool:
        words = set(words_of(candidate.name))
        if words & OTHER_MODELS or not (candidate.methods or candidate.functions):
            return False
        if candidate.is_class:
            return bool(candidate.fits or (TREES.search(candidate.name) and candidate.methods))
        if (
            words & {*NOT_THE_WORK, *PREDICTING} - {"depth", "classification"}
            or not self._functions[candidate.name].args.args
        ):
            return False
        named = words & set(FITTING) or TREES.search(candidate.name)
        return bool(named) and self._loops(candidate.name, ())

    def _loops(self, name: str, callers: tuple[str, ...]) -> bool:
        """Whether it reaches a recursion or a `while`, without which nothing grows a tree."""
        if name in callers:
            return True
        node = self._functions.get(name) or self._classes.get(name)
        if node is None or len(callers) > 3:
            return False
        nodes = list(walk([node]))
        called = {last_name(one) for one in nodes if isinstance(one, ast.Call)}
        if isinstance(node, ast.ClassDef) and called & self.methods(node).keys():
            return True
        iterates = any(isinstance(one, ast.While) for one in nodes)
        return iterates or any(self._loops(one, (*callers, name)) for one in sorted(called))


def _by_verb(names: list[str], verbs: tuple[str, ...]) -> list[str]:
    """The names that hold one of `verbs`: public before private, then by verb, then the shortest."""
    ranked = {}
    for name in names:
        words = words_of(name)
        places = [verbs.index(word) for word in words if word in verbs]
        places += [place for place, verb in enumerate(verbs[:4]) if name.lower().startswith(verb)]
        if places and not set(words) & (NOT_THE_WORK | SHARES | OTHER_MODELS) - {"search", "depth"}:
            ranked[name] = (name.startswith("_"), min(places), len(name))
    return sorted((name for name in ranked if not name.startswith("__")), key=ranked.__getitem__)
