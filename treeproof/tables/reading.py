"""A file becomes a table to train on, or rows to predict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from treeproof.errors import UsageError
from treeproof.reference.problem import Array, Task
from treeproof.tables import numerals
from treeproof.tables.categories import Categories
from treeproof.tables.cells import Cells, read_cells
from treeproof.tables.sheet import Sheet, open_sheet
from treeproof.tables.words import Vocabulary, loose, tidy

MOST_CLASSES = 20
"""A target of whole numbers is taken for classes up to this many different values."""
TOTAL = re.compile(r"((grand |sub)?totals?|sum):?")


@dataclass(frozen=True)
class Feature:
    name: str
    levels: tuple[str, ...] | None = None
    """A categorical feature's levels, sorted. None for a numeric feature."""


@dataclass(frozen=True)
class Rows:
    X: Array
    """Floats. A level is its index in `Feature.levels`, or -1 if it is not there."""
    notes: list[str]
    """What the reader decided that the user should know."""


@dataclass(frozen=True)
class Training(Rows):
    features: list[Feature]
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
    columns, notes = _feature_columns(sheet, aim, {sheet.position(name) for name in ignore})
    cells = _cells(sheet, notes)

    numbers = numerals.read(sheet, cells, sorted({*columns, aim} - as_written), decimal)
    texts = {}
    for column in sorted({*columns, aim} - set(numbers)):
        texts[column] = Categories.read(sheet, column, cells[column])
        if column not in as_written:
            texts[column].check(decimal, target=column == aim)

    features, X = [], np.empty((len(cells[aim]), len(columns)), order="F")
    for at, column in enumerate(columns):
        levels = tuple(sorted(texts[column].levels)) if column in texts else None
        features.append(Feature(sheet.names[column], levels))
        X[:, at] = numbers[column] if levels is None else _codes(texts[column], levels, notes)

    if aim in numbers:
        y, task = _numeric_target(sheet.names[aim], numbers[aim], task, notes)
    elif task == "regression":
        raise UsageError(f"Regression needs numbers, but {sheet.names[aim]!r} holds categories.")
    else:
        y, task = np.array(texts[aim].levels)[texts[aim].codes], "classification"
    return Training(X, notes, features, sheet.names[aim], y, task)


def read_rows(
    path: Path,
    features: Sequence[Feature],
    *,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Rows:
    """The model's features are found by name, and the model says which are categorical."""
    sheet = open_sheet(path, [feature.name for feature in features], encoding)
    columns = {sheet.position(feature.name): feature for feature in features}
    if len(columns) < len(features):
        raise UsageError(f"{path} needs a column of its own for each of the model's features.")
    notes: list[str] = []
    cells = _cells(sheet, notes)

    numeric = [column for column, feature in columns.items() if feature.levels is None]
    numbers = numerals.read(sheet, cells, numeric, decimal)
    X = np.empty((len(cells[0]), len(columns)), order="F")
    for at, (column, feature) in enumerate(columns.items()):
        if column in numbers:
            X[:, at] = numbers[column]
            continue
        text = Categories.read(sheet, column, cells[column])
        if feature.levels is None:
            raise text.why_not_numbers(decimal)
        X[:, at] = _codes(text, feature.levels, notes)
    return Rows(X, notes)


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


def _cells(sheet: Sheet, notes: list[str]) -> Sequence[Cells]:
    if sheet.has_title:
        notes.append(f"Skipped the text above the header on line {sheet.header_line}.")
    cells = read_cells(sheet)
    last = len(cells[0]) - 1
    label = cells[0][last]
    if TOTAL.fullmatch(loose(label)):
        codes = cells[0].coded()[1]
        if last and codes[last] not in codes[:last]:
            raise sheet.refuse(last, 0, f"{tidy(label)!r} looks like a row of totals. Remove it.")
    return cells


def _codes(text: Categories, levels: tuple[str, ...], notes: list[str]) -> Array:
    known = Vocabulary(levels)
    found = {level: known.positions(level) for level in text.levels}
    unseen = [level for level, positions in found.items() if len(positions) != 1]
    text.refuse_missing(unseen)
    recoded = np.array(
        [positions[0] if len(positions) == 1 else -1 for positions in found.values()]
    )
    codes: Array = recoded[text.codes]
    if unseen:
        notes.append(
            f"Column {text.sheet.names[text.column]!r} has values that training never saw, such as "
            f"{unseen[0]!r}, in {np.sum(codes < 0):,} of {len(codes):,} rows. Such a row gets the "
            "prediction of the node that asks for the value."
        )
    return codes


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
