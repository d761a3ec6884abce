"""`treeproof new`."""

import shlex
from pathlib import Path

import click


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--rubric",
    default="lectures",
    show_default=True,
    metavar="NAME_OR_FILE",
    help="lectures, es335, coursera, cmu, or a file of your own.",
)
def command(folder: Path, rubric: str) -> None:
    """Write an assignment: starter files, a rubric and a one-page handout.

    \b
    Example:
      treeproof new homework-3 --rubric es335
    """
    from treeproof.assignments.writing import write_assignment

    for path in write_assignment(folder, rubric):
        click.echo(f"Wrote {path}")
    check = ["treeproof", "check", str(folder), "--rubric", str(folder / "rubric.toml")]
    click.echo(f"Check a solution in it with: {shlex.join(check)}")
