"""The part of a submission that some entry points can reach, found by following names.

Names are followed across all of the student's files without regard to which file binds them. That
can only take in too much, which costs a little time and nothing else.
"""

from __future__ import annotations

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator

from .data_sets import replacements
from .project import Project
from .sources import Source
from .statements import FUNCTIONS, LOOPS, Statement, last_name, walk

LOOKUPS_BY_NAME = {"getattr", "globals", "eval"}


class Reach:
    def __init__(
        self, project: Project, source: Source, names: Iterable[str], methods: Iterable[str] = ()
    ) -> None:
        entries = self.entries = set(names)
        family = project.family(source)
        self.in_effect = {member: in_effect(member, entries) for member in family}
        self.names: set[str] = set()
        """The global names that the reached code uses."""
        self.attributes: set[str] = set()
        self.statements: set[Statement] = set()
        self.data_sets: dict[str, str] = {}
        """The globals that held the student's data, each with code for what replaces it."""
        self.nodes: list[ast.AST] = []
        """Every node of the reached code."""

        self._modules = {
            name
            for member in family
            for names in project.imports(member).values()
            for name in names
        }
        self._providers: dict[str, list[Statement]] = defaultdict(list)
        self._methods: dict[str, list[ast.AST]] = defaultdict(list)
        self._pending: list[ast.AST] = []
        for statements in self.in_effect.values():
            for name, statement in _provided(statements):
                self._providers[name].append(statement)
        for method in methods:
            self._want_attribute(method)
        for name in entries:
            self._want(name)
        self._follow()

    def add(self, nodes: Iterable[ast.AST]) -> None:
        """Take in code that will run beside the student's, such as an adapter."""
        self._pending.extend(nodes)
        self._follow()

    @property
    def loops(self) -> bool:
        return any(isinstance(node, (*LOOPS, ast.comprehension)) for node in self.nodes)

    def _follow(self) -> None:
        while self._pending:
            self._read(self._pending.pop())
            if not self._pending and self.names & LOOKUPS_BY_NAME:
                self._want_what_text_may_name()

    def _read(self, code: ast.AST) -> None:
        nodes = list(walk([code]))
        self.nodes += nodes
        local = _local_names(nodes) if isinstance(code, FUNCTIONS) else set()
        for node in nodes:
            if isinstance(node, ast.Name):
                if node.id not in local and isinstance(node.ctx, ast.Load):
                    self._want(node.id)
            elif isinstance(node, ast.Attribute):
                self._want_attribute(node.attr)
                if last_name(node.value) in self._modules:
                    self._want(node.attr)
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    self._want(alias.name)

    def _want(self, name: str) -> None:
        if name in self.names or name == "*":
            return
        self.names.add(name)
        for statement in self._providers[name]:
            if code := replacements(statement).get(name):
                self.data_sets[name] = code
            elif statement not in self.statements:
                self.statements.add(statement)
                if isinstance(statement.node, ast.ClassDef):
                    self._open_class(statement.node)
                else:
                    self._pending.append(statement.node)

    def _want_attribute(self, name: str) -> None:
        if name not in self.attributes:
            self.attributes.add(name)
            self._pending += self._methods.pop(name, [])

    def _open_class(self, node: ast.ClassDef) -> None:
        """A class's methods are reached one by one, so that its `plot` needs nothing."""
        self._pending += [*node.bases, *node.keywords, *node.decorator_list]
        for member in node.body:
            if not isinstance(member, FUNCTIONS):
                if not isinstance(member, ast.Expr):
                    self._pending.append(member)
            elif member.name.endswith("__") or member.name in self.attributes:
                self._pending.append(member)
            else:
                self._methods[member.name].append(member)
                defaults = [*member.args.defaults, *filter(None, member.args.kw_defaults)]
                self._pending += [*member.decorator_list, *defaults]

    def _want_what_text_may_name(self) -> None:
        texts = [
            node.value
            for node in self.nodes
            if isinstance(node, ast.Constant) and isinstance(node.value, str)
        ]
        spelt = [text for text in (*texts, "gini", "entropy") if len(text) > 2]
        for name in list(self._methods):
            if any(text in name for text in spelt):
                self._want_attribute(name)
        for name in set(spelt) & set(self._providers):
            self._want(name)


def in_effect(source: Source, entries: set[str]) -> list[Statement]:
    """The statements as they stood when the student last used `entries`.

    A notebook's later sections reuse names: for another tree's helpers, for scikit-learn's class of
    the same name, or for a result.
    """
    statements = source.statements
    cut = _last_use(statements, entries)
    bound = {name for one in statements[:cut] if not one.guarded for name in one.binds}
    defined: dict[str, Statement] = {}
    kept: list[Statement] = []
    for position, statement in enumerate(statements):
        if statement.guarded and not (
            statement.is_definition or statement.is_import or statement.is_literal
        ):
            continue
        if (statement.guarded or position >= cut) and statement.binds & bound - {"*"}:
            continue
        if statement.is_definition:
            (name,) = statement.binds
            if name in defined and not _is_built_on(name, kept, defined[name], statement):
                kept.remove(defined[name])
            defined[name] = statement
        elif statement.binds & defined.keys():
            continue
        kept.append(statement)
    return kept


def _last_use(statements: list[Statement], entries: set[str]) -> int:
    for position in reversed(range(len(statements))):
        statement = statements[position]
        if statement.is_definition:
            if statement.binds & entries:
                break
        elif statement.mentions & entries and not statement.changes & entries:
            return position
    return len(statements)


def _is_built_on(name: str, kept: list[Statement], old: Statement, new: Statement) -> bool:
    """Whether something took hold of the old definition: a subclass, or `Tree.fit = fit`."""
    for statement in [*kept[kept.index(old) + 1 :], new]:
        bases = getattr(statement.node, "bases", [])
        if name in map(last_name, bases):
            return True
        if (statement.is_literal or statement.changes) and name in statement.mentions:
            return True
    return False


def _provided(statements: list[Statement]) -> Iterator[tuple[str, Statement]]:
    imported = {name for one in statements if one.is_import for name in one.binds}
    for statement in statements:
        names = statement.changes - imported
        if isinstance(statement.node, FUNCTIONS):
            # A decorator may attach the function to a class, as in `@add_to(Tree)`.
            decorators = walk(statement.node.decorator_list)
            names = {node.id for node in decorators if isinstance(node, ast.Name)} - imported
        if statement.is_definition or statement.is_import:
            names |= statement.binds
        elif not isinstance(statement.node, LOOPS):
            names |= {name for name in statement.binds if not hasattr(builtins, name)}
        yield from ((name, statement) for name in names)


def _local_names(nodes: list[ast.AST]) -> set[str]:
    local: set[str] = set()
    shared: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.arg):
            local.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            local.add(node.id)
        elif isinstance(node, ast.Global):
            shared.update(node.names)
    return local - shared
