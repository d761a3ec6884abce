"""Columns of text, and the signs that one was not meant as categories."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from treeproof.errors import UsageError
from treeproof.tables.cells import Cells
from treeproof.tables.numerals import MARKS, parse
from treeproof.tables.words import loose, tidy

MISSING = re.compile(r"n/?a|<na>|nan|null|\?|-+|[-+]?inf(inity)?|#(n/a|[a-z/0]+[!?])")
MEASURE = re.compile(r"(\W{0,2}|[A-Za-z]{2,3}\.? |[A-Za-z]{1,3}\.?\d+[.,])\d")
"""How 12 kg, EUR 40, Rs.1,500 and 2024-05-01 begin."""
AMOUNT = re.compile(r"\D*(\d+[.,]\d|\d+[-/]\d+[-/]\d|\d{4})")
"""A fraction, a date or thousands: even a few of these are not names of categories."""
MOST_LEVELS = 12
"""More levels than this are suspect if they look like measures, or if most rows have their own."""


class Texts:
    """A column in which row i holds `levels[codes[i]]`. Levels are in order of appearance."""

    def __init__(self, cells: Cells) -> None:
        texts, codes = cells.coded()
        levels: dict[str, int] = {}
        merged = [levels.setdefault(tidy(text), len(levels)) for text in texts]
        self.cells, self.levels, self.codes = cells, list(levels), np.array(merged)[codes]
        if "" in levels:
            raise self.refuse("", "the cell is empty. Fill it in, or remove the row.")

    def refuse(self, level: str, problem: str) -> UsageError:
        return self.cells.refuse(int(np.argmax(self.codes == self.levels.index(level))), problem)

    def refuse_missing(self, levels: Sequence[str], advice: str = "") -> None:
        signs = ("-",) if "+" in levels else ()
        for level in levels:
            if MISSING.fullmatch(level.casefold()) and level not in signs:
                problem = f"{level!r} marks a missing or infinite value. Fix or remove the row"
                raise self.refuse(level, f"{problem}{advice}.")

    def why_not_numbers(self, decimal: str | None, advice: str = "") -> UsageError:
        """Blame the first cell that does not read under the mark that suits most of them."""
        read = max((self._numbers([mark]) for mark in ([decimal] if decimal else MARKS)), key=len)
        wrong = next(level for level in self.levels if level not in read)
        reason = "has another decimal mark" if wrong in self._numbers(MARKS) else "is not a number"
        return self.refuse(wrong, f"{wrong!r} {reason}, in a column of numbers. Fix it{advice}.")

    def check(self, decimal: str | None, *, target: bool) -> None:
        """Refuse what is more likely a slip than a category."""
        advice = f", or take the column as it is written with --categorical {self.cells.name!r}"
        self.refuse_missing(self.levels, advice)
        numbers = self._numbers(MARKS)
        if 2 * len(numbers) >= len(self.levels):
            raise self.why_not_numbers(decimal, advice)
        if not target:
            advice = f". Leave the column out with --ignore {self.cells.name!r}{advice}"
        if numbers:
            number = min(numbers)
            raise self.refuse(number, f"{number!r} is a number among text{advice}.")
        self._refuse_measures_and_ids(advice)
        self._refuse_two_spellings(advice)

    def _numbers(self, marks: Sequence[str]) -> set[str]:
        readings = [parse("\n".join(self.levels), mark) for mark in marks]
        return set(compress(self.levels, np.isfinite(readings).sum(axis=0)))

    def _refuse_measures_and_ids(self, advice: str) -> None:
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

    def _refuse_two_spellings(self, advice: str) -> None:
        spellings: dict[str, str] = {}
        for commonest_first in np.argsort(-np.bincount(self.codes), kind="stable"):
            level = self.levels[commonest_first]
            if (other := spellings.setdefault(loose(level), level)) != level:
                problem = f"{level!r} is also written {other!r}. Use one spelling"
                raise self.refuse(level, f"{problem}{advice}.")
