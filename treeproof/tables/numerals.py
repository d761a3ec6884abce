"""Numbers as people write them: 1.5e3, 1.234,5, $105,000.00, (12), 7%."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from treeproof.reference.problem import Array
from treeproof.tables.cells import Cells
from treeproof.tables.sheet import Sheet
from treeproof.tables.words import tidy

MARKS = (".", ",")
UNIT = re.compile("[%¢-¥\u20a0-\u20c0]|(?:US|R|A|C)?[$]")
"""A percent or currency sign. It is dropped: 7% is 7."""

Readings = dict[str, Array]
"""A column's numbers, under each decimal mark that makes every cell a number."""


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    in_threes = rf"[1-9]\d{{0,2}}(?:[{thousands} '\u2019]\d{{3}})+"
    in_lakhs = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    digits = rf"(?:{in_threes}|{in_lakhs}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"([-+]?) *({digits})([eE][-+]?\d+)?")


GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


def parse(text: str, decimal: str) -> float | None:
    bare = UNIT.sub("", unicodedata.normalize("NFKC", tidy(text)), count=1).strip()
    bare = bare.replace("−", "-").replace("–", "-")
    if bare.startswith("(") and bare.endswith(")"):
        bare = "-" + bare[1:-1].strip()
    elif bare.endswith("-"):
        bare = "-" + bare[:-1]
    match = GRAMMARS[decimal].fullmatch(bare)
    if match is None:
        return None
    sign, digits, exponent = match.groups("")
    number = float(sign + re.sub(rf"[^\d{decimal}]", "", digits).replace(",", ".") + exponent)
    return number if math.isfinite(number) else None


def is_number(text: str) -> bool:
    return any(parse(text, decimal) is not None for decimal in MARKS)


def read(
    sheet: Sheet, cells: Sequence[Cells], columns: Sequence[int], decimal: str | None
) -> dict[int, Array]:
    """Those of the `columns` that are numbers throughout.

    A column such as 1,234 reads under both decimal marks. The table's other numbers then decide.
    """
    marks = (decimal,) if decimal else MARKS
    readings = {column: _readings(sheet, column, cells[column], marks) for column in columns}
    proven = {mark for found in readings.values() if len(found) == 1 for mark in found}
    return {
        column: _choose(sheet, column, cells[column], found, proven)
        for column, found in readings.items()
        if found
    }


def _readings(sheet: Sheet, column: int, cells: Cells, marks: Sequence[str]) -> Readings:
    found = {}
    for mark in marks:
        if any(parse(cells[row], mark) is None for row in range(min(len(cells), 5))):
            continue  # The first rows rule most readings out, without a pass over the column.
        bare = cells.floats(mark)
        numbers = bare if bare is not None else _decorated(sheet, column, cells, mark)
        if numbers is not None and np.isfinite(numbers).all():
            found[mark] = numbers
    return found


def _decorated(sheet: Sheet, column: int, cells: Cells, decimal: str) -> Array | None:
    texts, codes = cells.coded()
    numbers = []
    for text in texts:
        if (number := parse(text, decimal)) is None:
            return None
        numbers.append(number)

    units = ["".join(UNIT.findall(text)) for text in texts]
    # A bare 5 among dollars is dollars, but a bare 0.05 among percentages may be 5%.
    distinct = list(dict.fromkeys(units if "%" in units else filter(None, units)))
    if len(distinct) > 1:
        one, other = (units.index(unit) for unit in distinct[:2])
        problem = f"{texts[other]!r} and {texts[one]!r} are in different units. Use one."
        raise sheet.refuse(int(np.argmax(codes == other)), column, problem)
    return np.array(numbers)[codes]


def _choose(sheet: Sheet, column: int, cells: Cells, found: Readings, proven: set[str]) -> Array:
    first, *others = found.values()
    if not others or np.array_equal(first, others[0]):
        return first
    if len(proven) == 1:
        return found[min(proven)]
    row = int(np.argmax(first != others[0]))
    if "," not in cells[row] and not proven and sheet.separator != ";":
        return found["."]  # Nothing in this file gives a reason to doubt a plain 1.234.
    small, large = sorted(numbers[row] for numbers in found.values())
    raise sheet.refuse(
        row,
        column,
        f"{cells[row]!r} may be {small:g} or {large:g}. "
        "Name the decimal mark with --decimal point or --decimal comma.",
    )
