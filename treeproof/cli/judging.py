"""The options that `check` and `matrix` share, and the files that they write."""

import json
from pathlib import Path
from typing import Any

import click

from treeproof.errors import UsageError

STANDARD_OUTPUT = "-"

rubric_option = click.option(
    "--rubric", "rubric_name", metavar="NAME_OR_FILE", help="Default: test what is found."
)
seed_option = click.option(
    "--seed", type=int, default=0, show_default=True, help="Draws the tables."
)
clause_option = click.option(
    "--clause",
    "clauses",
    multiple=True,
    metavar="ID",
    help="Only this clause, or a glob like 'stop.*'.",
)
known_failures_option = click.option(
    "--known-failures", "known_file", metavar="FILE", help="Clauses that must fail, with reasons."
)


class Output(click.Path):
    """Checked before the run, so that a long run is not lost for want of a folder."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, writable=True, readable=False, allow_dash=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(value)
        if not path.parent.is_dir():
            raise UsageError(f"There is no folder {path.parent} to write {path.name} in.")
        return super().convert(value, param, ctx)


def json_text(data: Any) -> str:
    return json.dumps(data, indent=2) + "\n"


def write(file: str, text: str) -> None:
    try:
        with click.open_file(file, "w", encoding="utf-8", errors="replace") as stream:
            stream.write(text)
    except OSError as error:
        raise UsageError(f"Cannot write {file}: {error.strerror}.") from None


def show(report: Any, *files: str | None, soft_wrap: bool = False) -> None:
    """Print a rich report, on standard error if one of `files` takes standard output."""
    from rich.console import Console

    Console(highlight=False, stderr=STANDARD_OUTPUT in files).print(report, soft_wrap=soft_wrap)
