"""A sheet's cells, column by column."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count, islice

import numpy as np

from treeproof.errors import UsageError
from treeproof.reference.problem import Array
from treeproof.tables.sheet import Sheet


@dataclass(frozen=True)
class Cells:
    sheet: Sheet
    column: int
    blocks: tuple[str, ...]
    """One line for each cell. A string for each would take several times the file's size."""

    @property
    def name(self) -> str:
        return self.sheet.names[self.column]

    def __len__(self) -> int:
        return sum(block.count("\n") + 1 for block in self.blocks)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.split("\n") for block in self.blocks)

    def __getitem__(self, row: int) -> str:
        return next(islice(self, row, None))

    def mentions(self, text: str) -> bool:
        return any(text in block for block in self.blocks)

    def coded(self) -> tuple[list[str], Array]:
        """The distinct texts in order of appearance, and each row's index among them."""
        known: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(known.__getitem__, self), np.intp)
        return list(known), codes

    def refuse(self, row: int, problem: str) -> UsageError:
        """Lines are counted only now, so that reading a sound table does not pay for them."""
        line = self.sheet.line_of(row)
        return UsageError(f"{self.sheet.source.path}, line {line}, column {self.name!r}: {problem}")


def read_cells(sheet: Sheet) -> list[Cells]:
    blocks = []
    for block in sheet.blocks():
        columns = islice(zip(*block, strict=False), len(sheet.names))
        # Every line break in a cell has become "\n", so "\r" is free to tell the cells apart.
        blocks.append(["\r".join(each).replace("\n", " ").replace("\r", "\n") for each in columns])
    if not blocks:
        raise UsageError(f"{sheet.source.path} has a header but no rows.")
    return [Cells(sheet, column, own) for column, own in enumerate(zip(*blocks, strict=True))]
