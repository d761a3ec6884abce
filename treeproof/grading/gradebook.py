"""Reading a Canvas gradebook export or a Moodle grading worksheet, and where each cell lies."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from treeproof.errors import UsageError, unknown

_DELIMITERS = ",;\t"
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")
_MOODLE_IDENTIFIER = re.compile(r"(\D+?) ?(\d+)")
_ID_HEADINGS = {
    "id": "canvas",
    "sis user id": "sid",
    "id number": "sid",
    "sis login id": "email",
    "email address": "email",
    "group": "group",
}


@dataclass(frozen=True)
class Cell:
    text: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Row:
    name: str
    ids: Mapping[str, str]
    """As in `Student.ids`, and Moodle's `group` and `role` (its word for a participant)."""
    grade: Cell
    maximum: str


@dataclass(frozen=True)
class Gradebook:
    path: Path
    text: str
    column: str
    rows: list[Row]


def read_gradebook(path: Path, column: str | None = None) -> Gradebook:
    try:
        text = path.read_bytes().decode()
    except OSError as error:
        raise UsageError(f"Cannot read the gradebook {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError(
            f"The gradebook {path} is not UTF-8 text. Give the file as it was exported,"
            " or save it as CSV UTF-8."
        ) from None
    column = column and _plain(column)
    for delimiter in _DELIMITERS:
        lines = [line for line in _lines(text, delimiter) if any(cell.text for cell in line)]
        if len(lines) < 2 or len(lines[0]) < 4:
            continue
        headings = [cell.text.casefold() for cell in lines[0]]
        if "id" in headings[1:3] and "section" in headings:
            return Gradebook(path, text, *_canvas(lines, column))
        if _MOODLE_IDENTIFIER.fullmatch(lines[1][0].text):
            return Gradebook(path, text, *_moodle(lines, column))
    raise UsageError(
        f"{path} is neither a Canvas gradebook export (headings Student, ID, …, Section) nor a"
        " Moodle grading worksheet (Identifier, …, Grade). It needs those headings on its first"
        " line, in that order, and students below."
    )


def _lines(text: str, delimiter: str) -> Iterator[list[Cell]]:
    """The csv module does not say where a cell lies, and rewriting would change the quoting."""
    cells = re.compile(rf'( *"((?:[^"]|"")*)" *|[^{delimiter}\r\n]*)({delimiter}|\r\n?|\n|\Z)')
    line = []
    for match in cells.finditer(text, len(text) - len(text.lstrip("\ufeff"))):
        content = match[1] if match[2] is None else match[2].replace('""', '"')
        line.append(Cell(_plain(content), *match.span(1)))
        if match[3] != delimiter:
            yield line
            line = []


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _canvas(lines: list[list[Cell]], column: str | None) -> tuple[str, list[Row]]:
    headings = [cell.text for cell in lines[0]]
    folded = [heading.casefold() for heading in headings]
    place = _canvas_column(headings[folded.index("section") + 1 :], column)
    place += folded.index("section") + 1
    maximum, rows = "", []
    for line in lines[1:]:
        name = ", ".join(cell.text for cell in line[: folded.index("id")] if cell.text)
        if "points possible" in name.casefold():
            maximum = _cell(line, place).text
        elif (ids := _ids(headings, line)) or name:
            rows.append(Row(name or next(iter(ids.values())), ids, _cell(line, place), maximum))
    return headings[place], rows


def _canvas_column(headings: list[str], column: str | None) -> int:
    assignments = list(filter(_CANVAS_ASSIGNMENT.fullmatch, headings))
    if column is None:
        if len(assignments) != 1:
            choices = ", ".join(map(repr, assignments or headings)) or "it has none"
            raise UsageError(f"Name the gradebook's assignment with --gradebook-column: {choices}.")
        return headings.index(assignments[0])
    places = [place for place, heading in enumerate(headings) if column in _spellings(heading)]
    if not places:
        raise UsageError(unknown("gradebook column", column, assignments or headings))
    if len(places) > 1:
        choices = ", ".join(repr(headings[place]) for place in places)
        raise UsageError(f"Several gradebook columns are named {column!r}: {choices}.")
    return places[0]


def _spellings(heading: str) -> tuple[str, ...]:
    match = _CANVAS_ASSIGNMENT.fullmatch(heading)
    return (heading, *match.groups()) if match else (heading,)


def _moodle(lines: list[list[Cell]], column: str | None) -> tuple[str, list[Row]]:
    """Moodle translates the headings, but the maximum always follows the grade."""
    headings = [cell.text for cell in lines[0]]
    folded = [heading.casefold() for heading in headings]
    if (column or "Grade").casefold() not in folded:
        raise UsageError(
            f"The worksheet has no column {column or 'Grade'!r}. Name the grade's column with"
            f" --gradebook-column: {', '.join(map(repr, headings))}."
        )
    place = folded.index((column or "Grade").casefold())
    rows = []
    for line in lines[1:]:
        if identifier := _MOODLE_IDENTIFIER.fullmatch(line[0].text):
            maximum = _cell(line, place + 1).text
            if read_number(maximum) is None:
                raise UsageError(
                    f"After {headings[place]!r} the worksheet has {maximum!r}, not a maximum grade."
                    " The assignment must be graded in points, not on a scale."
                )
            # Blind marking leaves out the names, so that the status comes second.
            name = line[0].text if folded[1] == "status" else line[1].text
            ids = {**_ids(headings, line), "moodle": identifier[2], "role": identifier[1]}
            rows.append(Row(name, ids, _cell(line, place), maximum))
    return headings[place], rows


def read_number(text: str) -> float | None:
    """As Canvas reads one: the last comma or dot is the decimal mark."""
    match = re.fullmatch(r"([\d.,\s]*?\d)(?:[.,](\d+))?", text)
    return float(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0")) if match else None


def _ids(headings: list[str], line: list[Cell]) -> dict[str, str]:
    kinds = (_ID_HEADINGS.get(heading.casefold()) for heading in headings)
    return {
        kind: re.sub(r"^(\d+)\.0+$", r"\1", cell.text)  # pandas saves 4101 as 4101.0.
        for kind, cell in zip(kinds, line, strict=False)
        if kind and cell.text
    }


def _cell(line: list[Cell], place: int) -> Cell:
    if place >= len(line):
        raise UsageError(f"The gradebook's row {line[0].text!r} is shorter than its headings.")
    return line[place]
