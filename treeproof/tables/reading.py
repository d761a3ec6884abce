"""A file becomes a table to train on, or rows to predict."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from treeproof.errors import UsageError
from treeproof.estimators.columns import Categories, Column
from treeproof.reference.problem import Array, Task
from treeproof.tables import numerals
from treeproof.tables.cells import Cells, read_cells
from treeproof.tables.sheet import Sheet, open_sheet
from treeproof.tables.texts import Texts
from treeproof.tables.words import Vocabulary, loose, tidy

MOST_CLASSES = 20
"""A target of whole numbers is taken for classes up to this many different values."""
TOTAL = re.compile(r"((grand |sub)?totals?|sum):?")

Features = Mapping[str, Sequence[Any] | None]
"""The levels of each of a model's features, or None for a numeric one."""


@dataclass(frozen=True)
class Rows:
    X: dict[str, Column]
    """As the estimators take it."""
    cells: list[Cells]
    notes: list[str]
    """What the reader decided that the user should know."""

    def column(self, name: str) -> Cells:
        return self.cells[self.cells[0].sheet.position(name)]


@dataclass(frozen=True)
class Training(Rows):
    target: str
    y: Array
    task: Task


def read_training(
    path: Path,
    target: str,
    *,
    task: Task | None = None,
    categorical: Sequence[str] = (),
    ignore: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str | None = None,
) -> Training:
    sheet = open_sheet(path, [target], encoding)
    aim = sheet.position(target)
    as_written = {sheet.position(name) for name in categorical}
    features, notes = _feature_columns(sheet, aim, {sheet.position(name) for name in ignore})
    cells = _cells(sheet, notes)

    used = sorted([*features, aim])
    columns: dict[int, Column] = {}
    columns |= numerals.read([cells[at] for at in used if at not in as_written], decimal)
    for at in sorted(set(used) - set(columns)):
        texts = Texts(cells[at])
        if at not in as_written:
            texts.check(decimal, target=at == aim)
        columns[at] = Categories(texts.codes, texts.levels)

    name, y = sheet.names[aim], columns[aim]
    if not isinstance(y, Categories):
        y, task = _numeric_target(name, y, task, notes)
    elif task == "regression":
        raise UsageError(f"Regression needs numbers, but {name!r} holds categories.")
    else:
        y, task = np.array(y.levels)[y.codes], "classification"
    return Training({sheet.names[at]: columns[at] for at in features}, cells, notes, name, y, task)


def read_rows(
    path: Path, features: Features, *, decimal: str | None = None, encoding: str | None = None
) -> Rows:
    """The model's features are found by name, and the model says which are categorical."""
    sheet = open_sheet(path, list(features), encoding)
    positions = {name: sheet.position(name) for name in features}
    if len(set(positions.values())) < len(features):
        raise UsageError(f"{path} needs a column of its own for each of the model's features.")
    notes: list[str] = []
    cells = _cells(sheet, notes)

    numeric = [cells[at] for name, at in positions.items() if _are_numbers(features[name])]
    numbers = numerals.read(numeric, decimal)
    X: dict[str, Column] = {}
    for name, at in positions.items():
        if at in numbers:
            X[name] = numbers[at]
        elif _are_numbers(features[name]):
            raise Texts(cells[at]).why_not_numbers(decimal)
        else:
            X[name] = _respelt(Texts(cells[at]), features[name] or (), notes)
    return Rows(X, cells, notes)


def _are_numbers(levels: Sequence[Any] | None) -> bool:
    """A model that was fitted in Python may have numbers for levels."""
    return not any(isinstance(level, str | bool) for level in levels or ())


def _feature_columns(sheet: Sheet, aim: int, ignored: set[int]) -> tuple[list[int], list[str]]:
    columns = [column for column in range(len(sheet.names)) if column not in {aim, *ignored}]
    notes = []
    if columns[:1] == [0] and not sheet.names[0]:
        columns.pop(0)
        notes.append("Left out the first column, which has no name, as row labels.")
    for column in columns:
        if not sheet.names[column]:
            raise UsageError(
                f"{sheet.source.path}, header on line {sheet.header_line}: "
                f"column {column + 1} has no name. Name it or remove it."
            )
        sheet.position(sheet.names[column])  # Refuses a name that two columns share.
    if not columns:
        raise UsageError(f"{sheet.source.path} has no column to learn {sheet.names[aim]!r} from.")
    return columns, notes


def _cells(sheet: Sheet, notes: list[str]) -> list[Cells]:
    if sheet.has_title:
        notes.append(f"Skipped the text above the header on line {sheet.header_line}.")
    cells = read_cells(sheet)
    first, label = cells[0], cells[0].blocks[-1].rpartition("\n")[2]
    if TOTAL.fullmatch(loose(label)) and list(first).index(label) == len(first) - 1 > 0:
        raise first.refuse(
            len(first) - 1, f"{tidy(label)!r} looks like a row of totals. Remove it."
        )
    return cells


def _respelt(texts: Texts, levels: Sequence[Any], notes: list[str]) -> Categories:
    """With each value spelt as it was in training."""
    known = Vocabulary(map(str, levels))
    found = [known.positions(text) for text in texts.levels]
    unseen = [code for code, positions in enumerate(found) if len(positions) != 1]
    texts.refuse_missing([texts.levels[code] for code in unseen])
    if unseen:
        notes.append(
            f"Column {texts.cells.name!r} has values that training never saw, such as "
            f"{texts.levels[unseen[0]]!r}, in {np.isin(texts.codes, unseen).sum():,} of "
            f"{len(texts.codes):,} rows. Such a row gets the prediction of the node that asks "
            "for the value."
        )
    spellings = [
        levels[positions[0]] if len(positions) == 1 else text
        for text, positions in zip(texts.levels, found, strict=True)
    ]
    return Categories(texts.codes, spellings)


def _numeric_target(name: str, y: Array, task: Task | None, notes: list[str]) -> tuple[Array, Task]:
    whole = bool(np.all((y == np.round(y)) & (np.abs(y) < 2**53)))
    if task is None:
        few = whole and len(np.unique(y)) <= min(MOST_CLASSES, max(2, len(y) // 2))
        task = "classification" if few else "regression"
        if whole:
            taken, other = ("classes", "regression") if few else ("amounts", "classification")
            notes.append(f"Took the whole numbers in {name!r} as {taken}; see --task {other}.")
    if task == "regression":
        return y, task
    if not whole:
        raise UsageError(
            f"Classes are words or whole numbers, and {name!r} holds neither. Use --task "
            f"regression, or take each value as a class with --categorical {name!r}."
        )
    return y.astype(np.int64), task
