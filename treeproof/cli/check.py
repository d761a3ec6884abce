"""`treeproof check`. The slow imports wait until the submission's process is on its way."""

import json
import shlex
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from treeproof.errors import UsageError
from treeproof.submission.opening import open_command, open_submission, warm_up

if TYPE_CHECKING:
    from treeproof.contract import Backend
    from treeproof.result import Result
    from treeproof.rubric.model import Rubric

_REPLAYED = ("program", "rubric_name", "interface", "python", "clauses")


@click.command("check")
@click.argument("target", required=False)
@click.option(
    "--rubric", "rubric_name", metavar="NAME_OR_FILE", help="Default: test what is found."
)
@click.option("--seed", type=int, default=0, show_default=True, help="Draws the tables.")
@click.option(
    "--json",
    "json_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the result here.",
)
@click.option(
    "--interface",
    multiple=True,
    metavar="KEY=VALUE",
    help="Set one key of the rubric's [interface].",
)
@click.option("--python", metavar="PATH", help="The interpreter that runs the submission.")
@click.option(
    "--command", "program", metavar="CMD", help="Check a program that speaks the protocol."
)
@click.option(
    "--clause",
    "clauses",
    multiple=True,
    metavar="ID",
    help="Only this clause, or a glob like 'stop.*'.",
)
@click.option(
    "--budget",
    type=click.FloatRange(0),
    default=0,
    metavar="SECONDS",
    help="Keep drawing harder cases for this long.",
)
def command(
    target: str | None,
    rubric_name: str | None,
    seed: int,
    json_file: Path | None,
    interface: tuple[str, ...],
    python: str | None,
    program: str | None,
    clauses: tuple[str, ...],
    budget: float,
) -> None:
    """Judge one decision tree: a .py file, a notebook, a folder or a backend's name.

    Exits with 0 if it passes, 1 if it fails or cannot be run, and 2 for a wrong call.

    \b
    Examples:
      treeproof check my_tree.py
      treeproof check assignment-1/ --rubric es335
      treeproof check sklearn --budget 60
    """
    if (target is None) == (program is None):
        raise UsageError("Name one thing to check: a file, a folder, a backend or a --command.")
    is_path = target is not None and _is_path(target)
    if is_path:
        warm_up(python)
    elif python or interface:
        raise UsageError("--python and --interface apply only to a file or a folder.")
    if json_file and not json_file.parent.is_dir():
        raise UsageError(f"There is no folder {json_file.parent} to write {json_file.name} in.")

    from treeproof.rubric.reading import load_rubric
    from treeproof.suite.checking import Opener, check
    from treeproof.suite.items import select_clauses
    from treeproof.suite.running import request_for

    rubric = _with_interface(load_rubric(rubric_name), interface)
    request = replace(request_for(rubric, seed), clauses=select_clauses(clauses), budget=budget)
    opener: Opener
    if target is None:
        opener = partial(open_command, program or "", limits=rubric.limits)
    elif is_path:
        settings: dict[str, Any] = {"interface": rubric.interface, "folder": rubric.folder}
        opener = partial(open_submission, target, limits=rubric.limits, python=python, **settings)
    else:
        opener, request = partial(nullcontext, _registered(target)), replace(request, large=True)
    result = check(target or program or "", opener, request, rubric)
    result.replay = _replay(click.get_current_context(), target, seed)
    _publish(result, json_file)
    sys.exit(result.verdict != "pass")


def _is_path(target: str) -> bool:
    """A bare word is a backend's name, unless only a file or a folder has that name."""
    path = Path(target)
    if path.name != target or path.suffix:
        if not path.exists():
            raise UsageError(f"There is no file or folder {target}.")
        return True
    if not path.exists():
        return False
    from treeproof.contract.registry import discover

    return target not in discover().backends


def _registered(name: str) -> "Backend":
    from treeproof.contract.registry import discover

    try:
        return discover().get(name)
    except UsageError as error:
        raise UsageError(f"There is no file or folder {name}. {error}") from None


def _with_interface(rubric: "Rubric", settings: Sequence[str]) -> "Rubric":
    from treeproof.submission.interface import validate

    if stray := next((setting for setting in settings if "=" not in setting), None):
        raise UsageError(f"--interface takes KEY=VALUE, not {stray!r}.")
    given = dict(setting.split("=", 1) for setting in settings)
    folder = Path.cwd() if "adapter" in given else rubric.folder
    validate(table := {**rubric.interface, **given}, folder)
    return replace(rubric, interface=table, folder=folder)


def _replay(context: click.Context, target: str | None, seed: int) -> str:
    words = ["treeproof", "check", *filter(None, [target])]
    for option in context.command.params:
        if option.name in _REPLAYED and (given := context.params[option.name]):
            for value in given if option.multiple else [given]:
                words += [option.opts[0], value]
    return shlex.join([*words, "--seed", str(seed)])


def _publish(result: "Result", json_file: Path | None) -> None:
    from rich.console import Console

    from treeproof.reports.terminal import report

    Console(highlight=False).print(report(result), soft_wrap=True)
    if json_file:
        try:
            json_file.write_text(json.dumps(result.to_json(), indent=2) + "\n", encoding="utf-8")
        except OSError as error:
            raise UsageError(f"Cannot write {json_file}: {error.strerror}.") from None
