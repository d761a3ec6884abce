"""Columns of text, and the signs that one was not meant as categories."""

import re
from dataclasses import dataclass

import numpy as np

from treeproof.errors import UsageError
from treeproof.reference.problem import Array
from treeproof.tables.cells import Cells
from treeproof.tables.numerals import MARKS, is_number, parse
from treeproof.tables.sheet import Sheet
from treeproof.tables.words import loose, tidy

MISSING = re.compile(r"n/?a|<na>|nan|null|\?|-+|[-+]?inf(inity)?|#(n/a|[a-z/0]+[!?])")
MEASURE = re.compile(r"(\W{0,2}|[A-Za-z]{2,3}\.? )\d")
"""How 12 kg, EUR 40 and 2024-05-01 begin."""
AMOUNT = re.compile(r"\D*(\d+[.,]\d|\d+[-/]\d+[-/]\d)")
"""A fraction or a date: even a few of these are not names of categories."""
MOST_LEVELS = 12
"""More levels than this are suspect if they look like measures, or if most rows have their own."""


@dataclass(frozen=True)
class Categories:
    sheet: Sheet
    column: int
    levels: list[str]
    """In order of appearance."""
    codes: Array

    @classmethod
    def read(cls, sheet: Sheet, column: int, cells: Cells) -> "Categories":
        texts, codes = cells.coded()
        levels: dict[str, int] = {}
        merged = [levels.setdefault(tidy(text), len(levels)) for text in texts]
        categories = cls(sheet, column, list(levels), np.array(merged)[codes])
        if "" in levels:
            raise categories.refuse("", "the cell is empty. Fill it in, or remove the row.")
        return categories

    def refuse(self, level: str, problem: str) -> UsageError:
        row = int(np.argmax(self.codes == self.levels.index(level)))
        return self.sheet.refuse(row, self.column, problem)

    def refuse_missing(self, levels: list[str], advice: str = "") -> None:
        for level in levels:
            if MISSING.fullmatch(level.casefold()):
                problem = f"{level!r} marks a missing or infinite value. Fix or remove the row"
                raise self.refuse(level, f"{problem}{advice}.")

    def why_not_numbers(self, decimal: str | None, advice: str = "") -> UsageError:
        """Blame the first cell that does not read under the mark that suits most of them."""
        wrong = min(
            (
                [level for level in self.levels if parse(level, mark) is None]
                for mark in ((decimal,) if decimal else MARKS)
            ),
            key=len,
        )[0]
        reason = "has another decimal mark" if is_number(wrong) else "is not a number"
        return self.refuse(wrong, f"{wrong!r} {reason}, in a column of numbers. Fix it{advice}.")

    def check(self, decimal: str | None, *, target: bool) -> None:
        """Refuse what is more likely a slip than a category."""
        name = self.sheet.names[self.column]
        advice = f", or take the column as it is written with --categorical {name!r}"
        self.refuse_missing(self.levels, advice)

        numbers = [level for level in self.levels if is_number(level)]
        if 2 * len(numbers) >= len(self.levels):
            raise self.why_not_numbers(decimal, advice)
        if not target:
            advice = f". Leave the column out with --ignore {name!r}{advice}"
        if numbers:
            raise self.refuse(numbers[0], f"{numbers[0]!r} is a number among text{advice}.")

        first, many = self.levels[0], len(self.levels) > MOST_LEVELS
        if all(map(MEASURE.match, self.levels)) and (many or any(map(AMOUNT.match, self.levels))):
            problem = f"values such as {first!r} look like measures or dates. Write plain numbers"
            raise self.refuse(first, f"{problem}{advice}.")
        if many and 2 * len(self.levels) > len(self.codes):
            problem = (
                f"{len(self.codes)} rows have {len(self.levels)} different values, as names or "
                "ids do, and a tree would only memorise them"
            )
            raise self.refuse(first, f"{problem}{advice}.")

        spellings: dict[str, str] = {}
        for commonest_first in np.argsort(-np.bincount(self.codes), kind="stable"):
            level = self.levels[commonest_first]
            if (other := spellings.setdefault(loose(level), level)) != level:
                problem = f"{level!r} is also written {other!r}. Use one spelling"
                raise self.refuse(level, f"{problem}{advice}.")
