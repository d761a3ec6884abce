"""The same cells as `cells.read_cells`, sooner, for a large and regular file (extra `fast`)."""

from dataclasses import dataclass

import polars as pl

from treeproof.reference.problem import Array
from treeproof.tables.sheet import Sheet


@dataclass(frozen=True)
class BulkCells:
    series: pl.Series

    def __len__(self) -> int:
        return len(self.series)

    def __getitem__(self, row: int, /) -> str:
        return str(self.series[row])

    def floats(self, decimal: str) -> Array | None:
        series = self.series
        if decimal != ".":
            if series.str.contains(".", literal=True).any():
                return None
            series = series.str.replace(decimal, ".", literal=True)
        numbers = series.cast(pl.Float64, strict=False)
        return None if numbers.has_nulls() else numbers.to_numpy()

    def coded(self) -> tuple[list[str], Array]:
        distinct = self.series.unique(maintain_order=True)
        return distinct.to_list(), self.series.cast(pl.Enum(distinct)).to_physical().to_numpy()


def read_cells(sheet: Sheet) -> list[BulkCells] | None:
    """None for any file that Polars might split otherwise than `csv` does."""
    data = sheet.source.data
    stray_return = b"\r" in data and data.count(b"\r") != data.count(b"\r\n")
    if stray_return or not sheet.source.encoding.startswith("utf-8"):
        return None
    try:
        frame = pl.read_csv(
            data, separator=sheet.separator, skip_lines=sheet.header_line - 1, infer_schema=False
        )
    except pl.exceptions.PolarsError:
        return None
    if any(column.has_nulls() for column in frame):
        frame = frame.filter(~pl.all_horizontal(pl.all().is_null()))
    if frame.is_empty() or frame.width != len(sheet.names):
        return None
    first = frame.to_series()
    blank_row_or_header = first.str.strip_chars().is_in(["", sheet.header[0].strip()]).any()
    if blank_row_or_header or any(column.has_nulls() for column in frame):
        return None
    if b'"' in data and any(column.str.contains('["\r]').any() for column in frame):
        return None
    return [BulkCells(column) for column in frame]
