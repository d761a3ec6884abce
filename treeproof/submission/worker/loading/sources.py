"""Reading one Python file or notebook into top-level statements, without running it."""

from __future__ import annotations

import ast
import json
import re
import textwrap
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from .obstacles import Obstacle, describe, python_version
from .statements import Statement, statements_of

SUFFIXES = (".py", ".ipynb")
CELL_MAGICS_ON_PYTHON = ("time", "timeit", "capture", "prun", "writefile", "file", "python")
IPYTHON_LINE = re.compile(
    r"^([ \t]*)(?:(?:\w+[ \t]*=[ \t]*)?(?:!(?!=)|%{1,2}[A-Za-z]).*"
    r"|(?:pip3?|conda) +install\b.*|\?{1,2}[\w.]+|[\w.]+\?{1,2})[ \t]*$",
    re.MULTILINE,
)
PYTHON2_LINE = re.compile(r"\b(print|exec)\b *[^ (=.,)]|except .*, *\w+ *:|raise \w+ *,|<>|`.+`")
DEFINED_NAME = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)


class Broken(NamedTuple):
    """A file or a cell that does not parse, and the names that it seems to define."""

    obstacle: Obstacle
    names: list[str]
    label: str


class Source:
    def __init__(self, path: Path, name: str) -> None:
        self.path = path
        self.name = name
        """Its path inside the submission."""
        self.is_notebook = path.suffix.lower() == ".ipynb"
        self.broken: list[Broken] = []
        self.has_magics = False

    @cached_property
    def cells(self) -> dict[str, str]:
        """The code, by the label that tracebacks show. A plain file is one cell."""
        try:
            text = self.path.read_text(encoding="utf-8-sig", errors="replace")
            return self._notebook_cells(json.loads(text)) if self.is_notebook else {self.name: text}
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            problem = f"{self.name} cannot be read ({describe(error)})."
            self.broken.append(Broken(Obstacle("load_failed", problem), [], self.name))
            return {}

    @cached_property
    def text(self) -> str:
        return "\n".join(self.cells.values())

    @cached_property
    def modules(self) -> dict[str, ast.Module]:
        """The cells that parse."""
        parsed = {label: self._parse(label, text) for label, text in self.cells.items()}
        return {label: module for label, module in parsed.items() if module}

    @cached_property
    def statements(self) -> list[Statement]:
        return [
            statement
            for label, module in self.modules.items()
            for node in module.body
            for statement in statements_of(node, label)
        ]

    @cached_property
    def names(self) -> set[str]:
        return {name for statement in self.statements for name in statement.binds}

    @cached_property
    def definitions(self) -> dict[str, ast.stmt]:
        """The last definition of each class and function."""
        return {
            name: one.node for one in self.statements if one.is_definition for name in one.binds
        }

    def line(self, label: str, number: int) -> str:
        lines = self.cells[label].split("\n")
        return lines[number - 1].strip() if 0 < number <= len(lines) else ""

    def _notebook_cells(self, notebook: dict[str, Any]) -> dict[str, str]:
        sheets = notebook.get("worksheets", [notebook])
        cells = [cell for sheet in sheets for cell in sheet["cells"]]
        return {
            f"{self.name}, cell {number}": "".join(cell.get("source", cell.get("input", "")))
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "code"
        }

    def _parse(self, label: str, text: str) -> ast.Module | None:
        magic = re.match(r"\s*%%(\w+)", text)
        if magic and magic[1] not in CELL_MAGICS_ON_PYTHON:
            return None
        code = textwrap.dedent(text) if self.is_notebook else text
        while True:
            try:
                return ast.parse(code, label)
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                plain = IPYTHON_LINE.sub(r"\1pass", code)
                if plain == code:
                    obstacle = self._syntax_obstacle(label, error)
                    self.broken.append(Broken(obstacle, DEFINED_NAME.findall(code), label))
                    return None
                code, self.has_magics = plain, True

    def _syntax_obstacle(self, label: str, error: Exception) -> Obstacle:
        if self.path.suffix.lower() not in SUFFIXES:
            return Obstacle("no_tree", f"{self.name} is neither Python nor a notebook.")
        number = getattr(error, "lineno", None) or 1
        line = self.line(label, number)[:120]
        place = f"{label}:{number}: {line}"
        if PYTHON2_LINE.search(line) and not isinstance(error, IndentationError):
            return Obstacle("python2", f"It is written in Python 2, and needs Python 3 ({place}).")
        reason = getattr(error, "msg", None) or describe(error)
        return Obstacle(
            "syntax", f"It has a syntax error in {python_version()}, {reason} ({place})."
        )
