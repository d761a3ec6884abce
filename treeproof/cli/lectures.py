"""`treeproof lectures`."""

from pathlib import Path

import click

from treeproof.files import write_whole


@click.command()
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for index.html.",
)
def command(out: Path) -> None:
    """Recompute the two lectures' examples and figures, as one page.

    \b
    Example:
      treeproof lectures --out notes
    """
    import treeproof.plots  # noqa: F401  # Says which extra to install, if matplotlib is absent.
    from treeproof.lectures.page import page

    path = out / "index.html"
    write_whole(path, page().encode())
    click.echo(f"Wrote {path}")
