"""A file's rows, as `csv` splits them, with the lines on which they start."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path

from treeproof.errors import UsageError

BLOCK_ROWS = 512

Record = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


@dataclass(frozen=True)
class Block:
    """Rows come in blocks, so that a sound table needs no loop in Python over its rows."""

    line: int
    rows: list[list[str]]

    def lines(self) -> list[int]:
        """Where each row starts, and then where the next block does."""
        heights = (1 + "".join(cells).count("\n") for cells in self.rows)
        return list(accumulate(heights, initial=self.line))

    def records(self) -> list[Record]:
        """The rows that are not blank."""
        numbered = zip(self.lines(), self.rows, strict=False)
        return [(line, cells) for line, cells in numbered if any(map(str.strip, cells))]


@dataclass(frozen=True)
class Source:
    path: Path
    data: bytes
    encoding: str

    def blocks(self, separator: str, size: int = BLOCK_ROWS) -> Iterator[Block]:
        try:
            text = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline=None)
            reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
            while True:
                block = Block(reader.line_num + 1, [])
                block.rows.extend(islice(reader, size))  # An error keeps the rows before it.
                if not block.rows:
                    return
                yield block
        except csv.Error as error:
            raise UsageError(
                f"{self.path}, line {block.lines()[-1]}: cannot split this row ({error}). "
                "Check its quotes."
            ) from None
        except LookupError:
            raise UsageError(f"Unknown encoding {self.encoding!r}; try utf-8 or cp1252.") from None
        except UnicodeError:
            raise UsageError(
                f"{self.path} is not {self.encoding} text. Save the table as 'CSV UTF-8', or name "
                "its encoding: --encoding cp1252 for Excel's plain CSV in Western languages."
            ) from None


def open_source(path: Path, encoding: str | None) -> Source:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    return Source(path, data, encoding or json.detect_encoding(data))
