"""Running only the statements that the entry points reach.

The student's code imports through `Program`, which keeps their modules apart from the installed
ones, so that a `utils.py` or a `statistics.py` of theirs means theirs.
"""

from __future__ import annotations

import ast
import builtins
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from . import bygones
from .obstacles import ANY_NAME, Obstacle, behind, describe
from .patience import UNLIMITED, TooSlow, patience
from .project import Project
from .reach import Reach
from .sources import Source
from .stand_ins import Nothing, stand_in_for
from .statements import FUNCTIONS, Statement, last_name

CONSTANT_SECONDS = 2
MODULE_PREFIX = "submission:"
MUTABLE_LITERALS = (ast.List, ast.Dict, ast.Set, ast.Call)


class Program:
    def __init__(
        self,
        project: Project,
        source: Source,
        reach: Reach,
        adapter: Source | None,
        after_import: Callable[[], None],
    ) -> None:
        self.adapter = adapter
        self._after_import = after_import
        self.bases: set[Path] = set()
        """The folders that the student's imports of their own files start from."""
        self.project = project
        self.source = source
        self.reach = reach
        self.modules: dict[Path, ModuleType] = {}
        self.packages: set[str] = set()
        """The installed packages that the student's code has imported."""
        self.restored: set[str] = set()
        """The code that puts back what those packages have dropped."""
        self.unbound: dict[str, Obstacle] = {}
        """Why each name that was left undefined is so."""
        self.failed: set[Statement] = set()
        self._given: dict[str, Any] = dict.fromkeys(reach.data_sets)
        self._builtins = {
            **vars(builtins),
            "__import__": self._import,
            "print": _print,
            "display": Nothing(),
            "exit": sys.exit,
            "quit": sys.exit,
        }

    @property
    def namespace(self) -> dict[str, Any]:
        return vars(self._module(self.source.path))

    @property
    def visible(self) -> dict[str, Any]:
        """The names that the interface's code may use: the student's, or else the adapter's."""
        if not self.adapter:
            return self.namespace
        names = {"student": self._module(self.source.path)}
        for statement in self.adapter.statements:
            exec(statement.code, names)
        return names

    @property
    def classes(self) -> list[type]:
        values = [value for module in self.modules.values() for value in vars(module).values()]
        return [one for one in values if isinstance(one, type) and MODULE_PREFIX in one.__module__]

    def executed(self, source: Source) -> list[Statement]:
        selected = self._selected(source, self.reach.in_effect[source])
        return [statement for statement in selected if statement not in self.failed]

    @cached_property
    def absent_modules(self) -> list[str]:
        imported = {
            (source, module)
            for source in self.reach.in_effect
            for statement in source.statements
            if (module := statement.imported_module)
        }
        return sorted({name for by, name in imported if not self.project.can_import(by, name)})

    @property
    def imports_cleanly(self) -> bool:
        """Whether a plain `import` of the file gives the same definitions, and does little else."""
        source = self.source
        troubled = source.is_notebook or source.has_magics or self.failed
        return not troubled and not any(one.is_experiment for one in source.statements)

    def forget(self, data_sets: Mapping[str, Any] | None = None) -> None:
        """Start afresh, so that no case depends on those before it."""
        if data_sets:
            self._given.update(data_sets)
            self.failed.clear()
        if data_sets or self._keeps_state:
            self.modules.clear()

    def run_as_main(self) -> None:
        """Run the whole file, as `python FILE` does."""
        module = self._new_module(self.source.path)
        module.__name__ = "__main__"
        try:
            for statement in self._selected(self.source, self.source.statements, everything=True):
                if statement.is_import:
                    self._attempt(statement, module)
                else:
                    exec(statement.code, vars(module))
        except SystemExit as leaving:
            if leaving.code:
                raise
        finally:
            vars(module).clear()  # closes the files that it left open

    @cached_property
    def _keeps_state(self) -> bool:
        for node in self.reach.nodes:
            defaults = getattr(node, "defaults", [])
            if isinstance(node, ast.Global) or any(
                isinstance(d, MUTABLE_LITERALS) for d in defaults
            ):
                return True
        tops = [statement.node for statement in self.reach.statements]
        members = [one for top in tops if isinstance(top, ast.ClassDef) for one in top.body]
        counters = {top.name for top in tops if isinstance(top, ast.ClassDef)}
        values = [getattr(node, "value", None) for node in (*tops, *members)]
        mutables = [value for value in values if isinstance(value, MUTABLE_LITERALS)]
        return any(last_name(value) != "field" for value in mutables) or any(
            isinstance(node, ast.Attribute)
            and isinstance(node.ctx, ast.Store)
            and last_name(node.value) in counters
            for node in self.reach.nodes
        )

    def _module(self, path: Path) -> ModuleType:
        if path not in self.modules:
            module = self.modules[path] = self._new_module(path)
            file = path / "__init__.py" if path.is_dir() else path
            source = self.project.source(file)
            if source in self.reach.in_effect:
                self._fill(module, source)
        return self.modules[path]

    def _new_module(self, path: Path) -> ModuleType:
        file = path / "__init__.py" if path.is_dir() else path
        module = ModuleType(MODULE_PREFIX + self.project.source(file).name)
        vars(module).update(self._given, __builtins__=self._builtins, __file__=str(file))
        sys.modules[module.__name__] = module  # dataclasses look a class's module up there
        return module

    def _fill(self, module: ModuleType, source: Source) -> None:
        for statement in self._selected(source, self.reach.in_effect[source]):
            self._attempt(statement, module)
        for broken in source.broken:
            for name in broken.names if source.is_notebook else [*broken.names, ANY_NAME]:
                self.unbound.setdefault(name, broken.obstacle)
        for statement in source.statements:
            for name in statement.binds & self.reach.names - vars(module).keys():
                if not statement.is_import:
                    self.unbound.setdefault(name, _needs(name, statement, "an experiment"))

    def _selected(
        self, source: Source, statements: list[Statement], everything: bool = False
    ) -> list[Statement]:
        return [
            one
            for one in statements
            if (everything and not one.is_import) or self._is_needed(source, one)
        ]

    def _is_needed(self, source: Source, statement: Statement) -> bool:
        node = statement.node
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            module = node.module or ""
            theirs = self.project.locate(source, module, node.level)
            return bool(theirs or module in ("numpy", "math") or self._has_loose_names)
        if statement in self.reach.statements or "*" in statement.binds:
            return True
        return isinstance(node, FUNCTIONS) and not node.decorator_list and not node.args.defaults

    @cached_property
    def _has_loose_names(self) -> bool:
        """Whether some name may come from a package's `import *`."""
        bound = {name for statement in self.reach.statements for name in statement.binds}
        inner = {
            node.name for node in self.reach.nodes if isinstance(node, (*FUNCTIONS, ast.alias))
        }
        return bool(self.reach.names - bound - inner - self._builtins.keys())

    def _attempt(self, statement: Statement, module: ModuleType) -> None:
        if statement in self.failed:
            return
        try:
            with patience(CONSTANT_SECONDS):
                exec(statement.code, vars(module))
        except (Exception, SystemExit, TooSlow) as error:
            self.failed.add(statement)
            cause = behind(error, self.unbound)
            for name in statement.binds:
                failure = f"a statement that fails with {describe(error)}"
                self.unbound.setdefault(name, cause or _needs(name, statement, failure))

    def _import(
        self,
        name: str,
        globals: dict[str, Any] | None = None,
        locals: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        importer = self.project.source(Path((globals or {}).get("__file__", self.source.path)))
        path = self.project.locate(importer, name, level)
        if path and not level:
            self.bases.add(path.parents[name.count(".")])
        if path and fromlist:
            return self._with_members(path, fromlist)
        if path:
            return self._with_parents(path, name.count("."))
        if level:
            raise ModuleNotFoundError(f"No module named {name!r}", name=f"{name}.py")
        package = name.partition(".")[0]
        self.packages.add(package)
        if stand_in := stand_in_for(package):
            return stand_in
        with patience(UNLIMITED):
            module = __import__(name, None, None, fromlist or ())
        self.restored.update(bygones.restore(package, self.reach.attributes, importer.text))
        self._after_import()
        return module

    def _with_members(self, path: Path, names: Sequence[str]) -> ModuleType:
        module = self._module(path)
        for name in names:
            if name == "*":
                exported = vars(module).get("__all__", ())
                if not set(exported) <= vars(module).keys():
                    del vars(module)["__all__"]
            elif not hasattr(module, name):
                member = self.project.locate(self.project.source(path / "__init__.py"), name, 1)
                if not member:
                    lack = Obstacle("load_failed", f"It imports {name}, which {path.name} lacks.")
                    raise self.unbound.get(name) or self.unbound.get(ANY_NAME) or lack
                setattr(module, name, self._module(member))
        return module

    def _with_parents(self, path: Path, count: int) -> ModuleType:
        """`import a.b` binds `a`."""
        module = self._module(path)
        for _ in range(count):
            parent = self._module(path.parent)
            setattr(parent, path.stem, module)
            path, module = path.parent, parent
        return module


def _print(*values: Any, file: Any = None, **options: Any) -> None:
    """Nobody reads the screen, and formatting a data frame can take longer than the fit."""
    if file is not None or sys.stdout is not sys.__stdout__:
        print(*values, file=file, **options)


def _needs(name: str, statement: Statement, what: str) -> Obstacle:
    place = f"{statement.label}:{statement.node.lineno}"
    return Obstacle("load_failed", f"The tree needs {name}, which is set at {place} by {what}.")
