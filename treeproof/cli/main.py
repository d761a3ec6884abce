"""The `treeproof` command."""

import importlib
from typing import Any

import click

from treeproof.errors import UsageError

COMMANDS = (
    "check",
    "grade",
    "new",
    "gradescope",
    "backends",
    "matrix",
    "fit",
    "predict",
    "lectures",
)


class WrongCall(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """Imports only the command that runs: start-up is most of a check's time."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"treeproof.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise WrongCall(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="treeproof", message="treeproof %(version)s")
def main() -> None:
    """Ask whether any legal greedy decision tree gives an implementation's predictions.

    \b
    Example:
      treeproof check my_tree.py
    """
