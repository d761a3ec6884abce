"""What `fit` and `predict` share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from treeproof.errors import UsageError

FILE = click.Path(dir_okay=False, path_type=Path)


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    decimal = click.option(
        "--decimal",
        type=click.Choice(["point", "comma"]),
        callback=lambda context, option, word: {"point": ".", "comma": ","}.get(word),
        help="The decimal mark, if the table leaves it open.",
    )
    encoding = click.option(
        "--encoding", metavar="NAME", help="For a table that is not Unicode, such as cp1252."
    )
    return decimal(encoding(command))


def refuse_overwriting(inputs: Iterable[Path], outputs: Iterable[Path | None]) -> None:
    taken = {path.resolve() for path in inputs}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise UsageError(f"{path} is named twice, and would be overwritten. Name another file.")
        taken.add(path.resolve())


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=True)
