"""Numbers as people write them: 1.5e3, 1.234,5, $105,000.00, (12), 7%."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from fastnumbers import try_array

from treeproof.reference.problem import Array
from treeproof.tables.cells import Cells
from treeproof.tables.words import INVISIBLE

MARKS = (".", ",")
UNIT = re.compile("[%¢-¥\u20a0-\u20c0]|(?:US|R|A|C)?[$]")
"""A percent or currency sign. It is dropped: 7% is 7."""
FULL_WIDTH = {0xFEE0 + code: code for code in range(0x21, 0x7F)}
LOOKALIKES = INVISIBLE | FULL_WIDTH | dict.fromkeys(map(ord, "−–"), ord("-"))

Readings = dict[str, Array]
"""A column's numbers, under each decimal mark that makes every cell a number."""


def parse(lines: str, decimal: str) -> Array:
    """The number on each line, or NaN."""
    if not lines.encode().translate(None, f"0123456789+-eE \n{decimal}".encode()):
        numbers = _floats(lines, decimal)
        if not np.isnan(numbers).any():
            return numbers
    lines = re.sub(r"[^\S\n]+", " ", lines.translate(LOOKALIKES))
    lines = _not_a_number(decimal).sub("", lines).replace("(", "-")
    lines = re.sub(rf"[^-+\deE\n{decimal}]+", "", lines)
    return _floats(re.sub(r"(?m)^(.+)-$", r"-\1", lines), decimal)


def read(columns: Sequence[Cells], decimal: str | None) -> dict[int, Array]:
    """Those of the columns that are numbers throughout, by position.

    A column such as 1,234 reads under both decimal marks. The table's other numbers then decide.
    """
    readings = [_readings(cells, (decimal,) if decimal else MARKS) for cells in columns]
    proven = {mark for found in readings if len(found) == 1 for mark in found}
    return {
        cells.column: _choose(cells, found, proven)
        for cells, found in zip(columns, readings, strict=True)
        if found
    }


def _floats(lines: str, decimal: str) -> Array:
    numbers: Array = try_array(lines.replace(decimal, ".").split("\n"), on_fail=np.nan)
    numbers[np.isinf(numbers)] = np.nan
    return numbers


@cache
def _not_a_number(decimal: str) -> re.Pattern[str]:
    thousands = "," if decimal == "." else "."
    in_threes = rf"[1-9]\d{{0,2}}(?:[{thousands} '\u2019]\d{{3}})+"
    in_lakhs = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    digits = rf"(?:{in_threes}|{in_lakhs}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    unit = f"(?:(?:{UNIT.pattern}) ?)?"
    sign, closing = r"(?:(?:[-+]|(?P<bracket>\()) ?)?", r"(?(bracket)\)|-?)"
    number = rf" ?{unit}{sign}{unit}(?:{digits})(?:[eE][-+]?\d+)? ?{unit}{closing} ?"
    return re.compile(rf"^(?!{number}$).+", re.MULTILINE)


def _readings(cells: Cells, marks: Sequence[str]) -> Readings:
    if any(map(cells.mentions, MARKS)):
        found = {mark: _numbers(cells, mark) for mark in marks}
    else:
        found = dict.fromkeys(marks, _numbers(cells, marks[0]))
    return {mark: numbers for mark, numbers in found.items() if numbers is not None}


def _numbers(cells: Cells, decimal: str) -> Array | None:
    numbers = []
    for block in (cells[0], *cells.blocks):  # The first cell alone rules most readings out.
        numbers.append(parse(block, decimal))
        if np.isnan(numbers[-1]).any():
            return None
    _check_units(cells)
    return np.concatenate(numbers[1:])


def _check_units(cells: Cells) -> None:
    """A bare 5 among dollars is dollars, but a bare 0.05 among percentages may be 5%."""
    if all(map(str.isascii, cells.blocks)) and not any(map(cells.mentions, "$%")):
        return
    units = ["".join(UNIT.findall(text)) for text in cells]
    distinct = list(dict.fromkeys(units if "%" in units else filter(None, units)))
    if len(distinct) > 1:
        one, other = (units.index(unit) for unit in distinct[:2])
        problem = f"{cells[other]!r} and {cells[one]!r} are in different units. Use one."
        raise cells.refuse(other, problem)


def _choose(cells: Cells, found: Readings, proven: set[str]) -> Array:
    first, *others = found.values()
    if not others or np.array_equal(first, others[0]):
        return first
    if len(proven) == 1:
        return found[min(proven)]
    row = int(np.argmax(first != others[0]))
    if "," not in cells[row] and not proven and cells.sheet.separator != ";":
        return found["."]  # Nothing in this file gives a reason to doubt a plain 1.234.
    small, large = sorted(numbers[row] for numbers in found.values())
    raise cells.refuse(
        row,
        f"{cells[row]!r} may be {small:g} or {large:g}. "
        "Name the decimal mark with --decimal point or --decimal comma.",
    )
