"""A program that is run with a training file, a test file and a depth, as `python FILE ...`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from ..loading.program import Program
from .fitting import BadAnswer, seed_everything

SEPARATORS = {"tsv": "\t", "csv": ","}
SNIPPET = """\
# Run this in the folder that holds {top!r}.
import pathlib
import subprocess
import sys
import tempfile

program = pathlib.Path({file!r}).resolve()
folder = pathlib.Path(tempfile.mkdtemp())
for name, text in {files}.items():
    (folder / name).write_text(text)
subprocess.run([sys.executable, program, *{arguments}], cwd=folder, check=True)
lines = (folder / "test_out.txt").read_text().split()[:{count}]
got = [{meaning}.get(line, line) for line in lines]
"""


class Command:
    def __init__(self, program: Program, words: list[str], suffix: str) -> None:
        """Any word but `train`, `test` and `max_depth` names a file to write."""
        self.program = program
        self.words = words
        self._suffix = suffix

    def predictions(self, fit: dict[str, Any], X: list[list[Any]]) -> list[Any]:
        for name, text in self._files(fit, X).items():
            Path(name).write_text(text, encoding="utf-8")
        output = Path("test_out.txt")
        output.write_text("")
        sys.argv = [self.program.source.path.name, *self._arguments(fit)]
        seed_everything()
        self.program.forget()
        self.program.run_as_main()
        lines = output.read_text(encoding="utf-8", errors="replace").split()
        if len(lines) != (rows := len(_padded(X))):
            raise BadAnswer(f"The program wrote {len(lines)} predictions for {rows} rows")
        meaning = _meanings(fit)
        return [meaning.get(line, line) for line in lines[: len(X)]]

    def snippet(self, request: dict[str, Any]) -> str:
        name = self.program.source.name
        files, arguments = self._files(request, request["probes"]), self._arguments(request)
        return SNIPPET.format(
            top=name.split("/")[0],
            file=name,
            files=files,
            arguments=arguments,
            count=len(request["probes"]),
            meaning=_meanings(request),
        )

    def _files(self, fit: dict[str, Any], X: list[list[Any]]) -> dict[str, str]:
        return {
            f"train.{self._suffix}": self._table(fit["X"], fit["y"]),
            f"test.{self._suffix}": self._table(_padded(X), fit["y"][:1] * len(_padded(X))),
        }

    def _table(self, X: list[list[Any]], y: list[Any]) -> str:
        header = [*(f"x{column}" for column in range(len(X[0]))), "label"]
        rows = ([_forms(cell)[0] for cell in (*row, label)] for row, label in zip(X, y))
        separator = SEPARATORS[self._suffix]
        return "".join(separator.join(map(str, row)) + "\n" for row in (header, *rows))

    def _arguments(self, fit: dict[str, Any]) -> list[str]:
        depth = fit["params"].get("max_depth", len(fit["y"]) + len(fit["categorical"]))
        inputs = {name: f"{name}.{self._suffix}" for name in ("train", "test")}
        given = {**inputs, "max_depth": str(depth)}
        return [given.get(word, f"{word}.txt") for word in self.words]


def _padded(X: list[list[Any]]) -> list[list[Any]]:
    """NumPy reads a file of one row as a vector, and no course tests that."""
    return X * 2 if len(X) == 1 else X


def _meanings(fit: dict[str, Any]) -> dict[str, Any]:
    return {str(form): label for label in fit["y"] for form in _forms(label)}


def _forms(value: Any) -> list[Any]:
    is_whole = not isinstance(value, str) and value == int(value)
    return [int(value), float(value)] if is_whole else [value]
