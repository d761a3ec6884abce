"""A tree that the instructor has described, with code in the `[interface]` table or an adapter."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable, Mapping
from typing import Any

from ..loading.loader import Loader
from ..loading.obstacles import Obstacle
from ..loading.sources import Source
from ..running.recipe import PACKAGES, VARIABLES, mentions
from .absence import absent
from .subject import Subject

ADAPTER_FUNCTIONS = {
    "fit": "fit",
    "predict": "predict",
    "probabilities": "predict_proba",
    "leaves": "n_leaves",
}
"""The keys that may hold code, each with the adapter's function that stands for it."""


def is_described(interface: Mapping[str, Any]) -> bool:
    return "adapter" in interface or not interface.get("fit", "fit").isidentifier()


def described(loader: Loader, sources: list[Source], interface: Mapping[str, Any]) -> Subject:
    if loader.adapter:
        interface = {**interface, **_adapter_calls(loader.adapter)}
        uses = _attributes(loader.adapter.modules.values())
        names = {node.attr for node in uses if getattr(node.value, "id", None) == "student"}
        methods = {node.attr for node in uses}
    else:
        names, methods = used_by_code(interface)
    source = max(sources, key=lambda one: _coverage(one, names))
    if "*" not in source.names and (missing := sorted(names - source.names)):
        raise absent(sources, f"It defines nothing named {missing[0]}, which the interface uses.")
    name = ", ".join(sorted(names)) or source.name
    return Subject(name, loader.program(source, names, methods), interface)


def used_by_code(interface: Mapping[str, Any]) -> tuple[set[str], set[str]]:
    """The student's globals and methods that the table's own code uses."""
    values = (interface.get(key, key) for key in ADAPTER_FUNCTIONS)
    codes = [code for code in values if not code.isidentifier()]
    code = "\n".join([*codes, f"dict({interface.get('arguments', '')})"])
    nodes = list(ast.walk(ast.parse(code)))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    ours = {*VARIABLES, *PACKAGES, "tree", "row", *stored, *vars(builtins)}
    return set(mentions(code)) - ours, {node.attr for node in _attributes(nodes[:1])}


def parameters_by_function(adapter: Iterable[ast.AST]) -> dict[str, list[str]]:
    functions = (node for node in adapter if isinstance(node, ast.FunctionDef))
    return {node.name: [one.arg for one in node.args.args] for node in functions}


def _adapter_calls(adapter: Source) -> dict[str, str]:
    """Each of an adapter's functions gets the variables that its parameters name."""
    signatures = parameters_by_function(one.node for one in adapter.statements)
    if not {"fit", "predict"} <= signatures.keys():
        raise Obstacle("load_failed", f"The adapter {adapter.name} must define fit and predict.")
    return {
        key: f"{name}({', '.join(signatures[name])})"
        for key, name in ADAPTER_FUNCTIONS.items()
        if name in signatures
    }


def _coverage(source: Source, names: set[str]) -> tuple[int, int]:
    return len(names & source.names), len(names & source.definitions.keys())


def _attributes(code: Iterable[ast.AST]) -> list[ast.Attribute]:
    return [node for top in code for node in ast.walk(top) if isinstance(node, ast.Attribute)]
