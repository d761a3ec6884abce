"""From an `[interface]` table to the files, the command and the functions that it means."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from typing import Any

from ..loading.crashes import their_lines
from ..loading.loader import Loader
from ..loading.obstacles import Obstacle, behind
from ..loading.patience import TooSlow, patience
from ..loading.project import Project
from ..loading.sources import Source
from ..loading.statements import FUNCTIONS, is_unwritten
from ..running.command import SEPARATORS, Command
from ..running.fitting import BadAnswer
from ..running.functions import Function, names_called
from ..running.layout import Layout
from ..shapes import LISTS, SHAPES, SIGNS, listed
from . import absence, trials

READS_ARGUMENTS = ("argv", "argparse")


def completed(table: Mapping[str, Any], project: Project) -> dict[str, Any]:
    """The table with its shape's keys.

    Its own keys are listed under `told`, and are binding. A student may have renamed the others.
    """
    shape = dict(SHAPES.get(table.get("shape") or _recognised(table, project), {}))
    if {"fit", "class", "adapter"} & table.keys():
        for key in ("command", "file", "fit", "predict", "class"):
            shape.pop(key, None)
    own = {key: value.strip() if isinstance(value, str) else value for key, value in table.items()}
    merged = {**shape, **own, "told": set(table)}
    merged["functions"] = {**shape.get("functions", {}), **table.get("functions", {})}
    return {key: listed(value) if key in LISTS else value for key, value in merged.items()}


def _recognised(table: Mapping[str, Any], project: Project) -> str:
    if table.keys() - {"file"}:
        return ""
    sources = project.named(table["file"]) if "file" in table else project.sources
    codes = [re.sub(r"(?m)^\s*#.*", "", source.text) for source in sources]
    for shape, signs in SIGNS.items():
        if any(all(sign in code for sign in signs) for code in codes):
            return shape
    return ""


def sources_of(project: Project, interface: Mapping[str, Any]) -> list[Source]:
    named = project.named(interface["file"]) if "file" in interface else []
    if "file" in interface["told"] and not named:
        raise Obstacle("no_tree", f"It has no file named {interface['file']}.")
    if not project.sources:
        raise Obstacle("no_tree", "It has no Python file and no notebook.")
    exact = [source for source in named if source.name == interface["file"]]
    return exact if exact and "file" in interface["told"] else named or project.sources


def command(loader: Loader, sources: list[Source], interface: Mapping[str, Any]) -> Command:
    programs = [one for one in sources if any(word in one.text for word in READS_ARGUMENTS)]
    programs.sort(key=lambda one: "tree" not in one.path.name.lower())
    if not programs:
        raise Obstacle("no_tree", "None of its files reads arguments from the command line.")
    if not programs[0].modules and programs[0].broken:
        raise programs[0].broken[0].obstacle
    program, words = loader.whole(programs[0]), interface["command"].split()
    forms = [words] if "command" in interface["told"] else [words, words[:-1]]
    commands = [Command(program, form, suffix) for suffix in SEPARATORS for form in forms]
    fit = trials.table("classification", "binary")
    errors: dict[Command, BaseException] = {}
    for one in commands:
        try:
            with patience(trials.SECONDS):
                one.predictions(fit, fit["X"])
        except TooSlow:
            pass
        except (Exception, SystemExit) as error:
            errors[one] = error
        if one not in errors:
            return one
    if obstacle := next(filter(None, (behind(e, program.unbound) for e in errors.values())), None):
        raise obstacle
    if not program.reach.loops and isinstance(
        errors[commands[0]], (BadAnswer, NotImplementedError)
    ):
        raise Obstacle("no_tree", absence.unwritten(programs[0].name))
    # A refusal of the arguments comes before any real work.
    return max(
        commands[: len(forms)],
        key=lambda one: (
            len(their_lines(errors[one], loader.project))
            * (not isinstance(errors[one], SystemExit))
        ),
    )


def functions(
    loader: Loader, home: Source, interface: Mapping[str, Any], layout: Layout
) -> tuple[dict[str, Function], list[str]]:
    """The functions that are there, and the names of those that are not."""
    found, missing = {}, []
    for id, description in interface["functions"].items():
        file, _, call = description.rpartition(".py:")
        names = names_called(id, call.strip())
        near = loader.project.named(f"{file}.py") if file else []
        near.sort(key=lambda one: one.path.parent not in home.path.parents)
        places = [*near, *loader.project.family(home), *loader.project.sources]
        source = next((one for one in places if _has_written(one, names)), None)
        if source:
            methods = {
                n.attr for n in ast.walk(ast.parse(call.strip())) if isinstance(n, ast.Attribute)
            }
            found[id] = Function(id, call.strip(), loader.program(source, names, methods), layout)
        else:
            missing += sorted(names)
    return found, missing


def _has_written(source: Source, names: set[str]) -> bool:
    if not all(name in source.text for name in names):
        return False
    nodes = {name: one.node for one in source.statements if not one.is_import for name in one.binds}
    return all(
        name in nodes and not (isinstance(node := nodes[name], FUNCTIONS) and is_unwritten(node))
        for name in names
    )
