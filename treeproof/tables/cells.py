"""A sheet's cells, column by column."""

import re
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Protocol

import numpy as np

from treeproof.errors import UsageError
from treeproof.reference.problem import Array
from treeproof.tables.sheet import Sheet

BULK_BYTES = 2_000_000
"""From about this size, Polars saves more time than its import takes."""


class Cells(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, row: int, /) -> str: ...

    def floats(self, decimal: str) -> Array | None:
        """The numbers, if every cell is bare digits with at most this decimal mark and exponent."""

    def coded(self) -> tuple[list[str], Array]:
        """The distinct texts in order of appearance, and each row's index among them."""


class TextCells(tuple[str, ...]):
    def floats(self, decimal: str) -> Array | None:
        # `float` alone would also take "1_000" and "nan".
        if not re.fullmatch(f"[-+0-9eE {decimal}]*", "".join(self)):
            return None
        cells = self if decimal == "." else [cell.replace(decimal, ".") for cell in self]
        try:
            return np.array(cells, dtype=float)
        except ValueError:
            return None

    def coded(self) -> tuple[list[str], Array]:
        codes = {text: code for code, text in enumerate(dict.fromkeys(self))}
        return list(codes), np.fromiter(map(codes.__getitem__, self), np.intp, len(self))


def read_cells(sheet: Sheet) -> Sequence[Cells]:
    if len(sheet.source.data) >= BULK_BYTES and find_spec("polars"):
        from treeproof.tables import bulk

        if columns := bulk.read_cells(sheet):
            return columns
    rows = [tuple(cells) for _, cells in sheet.rows()]
    if not rows:
        raise UsageError(f"{sheet.source.path} has a header but no rows.")
    return [TextCells(column) for column in zip(*rows, strict=False)][: len(sheet.names)]
