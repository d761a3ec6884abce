"""A delimited text file: its separator, its header and its rows."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from treeproof.errors import UsageError, unknown
from treeproof.tables.words import Vocabulary, loose, tidy

SEPARATORS = ",;\t|"
HEAD_ROWS = 50
"""The header is looked for among this many rows."""

Record = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


@dataclass(frozen=True)
class Source:
    path: Path
    data: bytes
    encoding: str

    def records(self, separator: str) -> Iterator[Record]:
        """Every row that is not blank."""
        text = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline=None)
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                if cells and (cells[0].strip() or any(map(str.strip, cells))):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise UsageError(
                f"{self.path}, line {line}: cannot split this row ({error}). Check its quotes."
            ) from None
        except UnicodeError:
            raise UsageError(
                f"{self.path} is not {self.encoding} text. Save the table as 'CSV UTF-8', or name "
                "its encoding: --encoding cp1252 for Excel's plain CSV in Western languages."
            ) from None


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

    def rows(self) -> Iterator[Record]:
        """The rows below the header. Joined files repeat the header, which is not a row."""
        width = len(self.names)
        for line, cells in self.source.records(self.separator):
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
    try:
        data = path.read_bytes()
        source = Source(path, data, encoding or json.detect_encoding(data))
        "".encode(source.encoding)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except LookupError:
        raise UsageError(f"Unknown encoding {encoding!r}; try utf-8 or cp1252.") from None

    wanted = {loose(name) for name in expected}
    heads = {separator: _head(source, separator) for separator in SEPARATORS}
    ranked = [_rank(source, separator, head, wanted) for separator, head in heads.items() if head]
    if not ranked:
        next(source.records(","), None)  # Raises whatever made every head empty.
        raise UsageError(f"{path} is empty.")
    return max(ranked, key=lambda pair: pair[0])[1]


def _head(source: Source, separator: str) -> list[Record]:
    head = []
    with suppress(UsageError):  # Quotes look broken under the wrong separator.
        for record in islice(source.records(separator), HEAD_ROWS):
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
