"""A delimited text file: its separator, its header and its rows."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

from treeproof.errors import UsageError, unknown
from treeproof.tables.source import Block, Record, Source, open_source
from treeproof.tables.words import Vocabulary, loose, tidy

SEPARATORS = ",;\t|"
HEAD_ROWS = 50
"""The header is looked for among this many rows."""


@dataclass(frozen=True)
class Sheet:
    source: Source
    separator: str
    header_line: int
    header: list[str]
    has_title: bool

    @cached_property
    def names(self) -> list[str]:
        """The header, without the empty cells that trailing separators leave."""
        names = [tidy(cell) for cell in self.header]
        while names and not names[-1]:
            names.pop()
        return names

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.names)

    def position(self, name: str) -> int:
        found = self.vocabulary.positions(name)
        if len(found) == 1:
            return found[0]
        if found:
            problem = f"{len(found)} columns are named {name!r}. Give each its own name."
        else:
            problem = unknown("column", name, (repr(known)[1:-1] for known in self.names))
        raise UsageError(f"{self.source.path}, header on line {self.header_line}: {problem}")

    def blocks(self) -> Iterator[list[list[str]]]:
        """The rows below the header, some hundreds at a time."""
        for block in self.source.blocks(self.separator):
            if self._is_all_data(block):
                yield block.rows
            elif rows := [cells for _, cells in self._data(block)]:
                yield rows

    def line_of(self, row: int) -> int:
        records = chain.from_iterable(map(self._data, self.source.blocks(self.separator)))
        return next(islice(records, row, None))[0]

    def _is_all_data(self, block: Block) -> bool:
        first_cells = map(str.strip, map(itemgetter(0), block.rows))
        return (
            block.line > self.header_line
            and set(map(len, block.rows)) == {len(self.names)}
            and {"", self.header[0].strip()}.isdisjoint(first_cells)
        )

    def _data(self, block: Block) -> Iterator[Record]:
        """Joined files repeat the header, which is not data."""
        width = len(self.names)
        for line, cells in block.records():
            if line <= self.header_line or cells == self.header:
                continue
            if len(cells) != width and not self.fits(cells):
                raise UsageError(
                    f"{self.source.path}, line {line}: this row does not match the {width} columns "
                    f"of the header on line {self.header_line}; it has {len(cells)}. Remove any "
                    f"note around the table, and quote a cell that holds {self.separator!r}."
                )
            yield line, cells

    def fits(self, cells: list[str]) -> bool:
        width = len(self.names)
        return len(cells) >= width and not any(map(str.strip, cells[width:]))


def open_sheet(path: Path, expected: Sequence[str], encoding: str | None = None) -> Sheet:
    """The `expected` column names tell the header from a title, and the separator from text."""
    source = open_source(path, encoding)
    wanted = {loose(name) for name in expected}
    heads = {separator: _head(source, separator) for separator in SEPARATORS}
    ranked = [_rank(source, separator, head, wanted) for separator, head in heads.items() if head]
    if not ranked:
        list(source.blocks(","))  # Raises whatever made every head empty.
        raise UsageError(f"{path} is empty.")
    return max(ranked, key=lambda pair: pair[0])[1]


def _head(source: Source, separator: str) -> list[Record]:
    head = []
    with suppress(UsageError):  # Quotes look broken under the wrong separator.
        records = chain.from_iterable(map(Block.records, source.blocks(separator, size=1)))
        for record in islice(records, HEAD_ROWS):
            head.append(record)
    return head


def _rank(
    source: Source, separator: str, head: list[Record], wanted: set[str]
) -> tuple[tuple[int, ...], Sheet]:
    """Read the head with one separator, and say how much it then looks like a table.

    Only rows with fewer cells filled than the table's are passed over as titles, so no row of data
    is ever lost above the header.
    """
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in head]
    usual = sorted(filled)[len(filled) // 2]
    at = next(
        at
        for at, (_, cells) in enumerate(head)
        if filled[at] >= usual or wanted <= set(map(loose, cells))
    )
    sheet = Sheet(source, separator, *head[at], has_title=at > 0)
    found = len(wanted.intersection(map(loose, sheet.names)))
    fitting = sum(sheet.fits(cells) for _, cells in head[at:])
    return (found, len(sheet.names) > 1, fitting, len(sheet.names)), sheet
