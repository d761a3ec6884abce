"""Putting the scores into a gradebook. Only the bytes of the grade cells change."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from treeproof.grading.grade import Grade
from treeproof.grading.gradebook import Gradebook, Row, read_number
from treeproof.grading.student import Student
from treeproof.reports.figures import points_text

Index = dict[tuple[str, str], list[Row]]


@dataclass
class Filled:
    column: str
    text: str = ""
    count: int = 0
    unmatched: list[str] = field(default_factory=list)
    """Students who were graded, but have no row that is surely theirs."""
    absent: list[str] = field(default_factory=list)
    """Rows with no submission."""
    held: list[str] = field(default_factory=list)
    """Other rows that are left as they were, each with the reason."""
    maximum: float | None = None
    """What the gradebook says that the assignment is worth. Scores are scaled to it."""


def fill(book: Gradebook, grades: Sequence[Grade]) -> Filled:
    filled = Filled(book.column)
    claims = defaultdict(list)
    index = _index(book.rows)
    for grade in grades:
        rows = _rows_of(grade.student, index)
        if not rows:
            filled.unmatched.append(grade.student.key)
        for row in rows:
            claims[row].append(grade)

    pieces, end = [], 0
    for row in book.rows:
        if not claims[row]:
            filled.absent.append(row.name)
        elif reason := _reason_to_hold(row, claims[row]):
            filled.held.append(f"{row.name} ({reason})")
        else:
            score = _on_its_scale(claims[row][0], row, filled)
            pieces += [book.text[end : row.grade.start], _cell(score, row, book)]
            end = row.grade.end
            filled.count += 1
    filled.text = "".join(pieces) + book.text[end:]
    return filled


def _index(rows: list[Row]) -> Index:
    index = defaultdict(list)
    for row in rows:
        ids = {kind: text.casefold() for kind, text in row.ids.items() if kind != "role"}
        keys = set(ids.items()) - {("group", ids.get("group"))}
        keys |= {("any", _words(text)) for _, text in keys} | {("any", _words(row.name))}
        if "email" in ids:
            keys.add(("any", _words(ids["email"].partition("@")[0])))
        if "group" in ids:
            keys.add(("group", _words(ids["group"])))
        for key in keys:
            index[key].append(row)
    return dict(index)


def _rows_of(student: Student, index: Index) -> list[Row]:
    if "moodle" in student.ids:
        return index.get(("group", _words(student.name))) or _participant(student, index)
    for kind, text in student.ids.items():
        rows = index.get((kind, _words(text) if kind == "any" else text.casefold()), [])
        if len(rows) == 1:
            return rows
    return []


def _participant(student: Student, index: Index) -> list[Row]:
    """A group's id looks just like a participant's, so the name must agree too."""
    words = set(_words(student.name).split())
    return [
        row
        for row in index.get(("moodle", student.ids["moodle"]), [])
        if words & set(_words(f"{row.name} {row.ids['role']}").split())
    ]


def _words(text: str) -> str:
    """The same for `Okafor, Ada` and `ada_okafor`. Ids with digits keep their order."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("'", "")
    words = re.sub(r"[\s,._-]+", " ", plain).split()
    return " ".join(words if re.search(r"\d", plain) else sorted(words))


def _reason_to_hold(row: Row, grades: list[Grade]) -> str | None:
    if row.grade.text.upper() == "EX":
        return "excused"
    if len(grades) > 1:
        return f"matches {' and '.join(grade.student.key for grade in grades)}"
    return "to review" if grades[0].needs_review else None


def _on_its_scale(grade: Grade, row: Row, filled: Filled) -> float:
    score, out_of = grade.result.score, grade.result.max_score
    maximum = read_number(row.maximum)
    if maximum and out_of:
        filled.maximum = maximum
        score *= maximum / out_of
    if maximum and "moodle" in row.ids:
        return min(score, maximum)  # Moodle skips a grade above the maximum.
    return score


def _cell(score: float, row: Row, book: Gradebook) -> str:
    text = points_text(round(score, 2))
    if re.search(r",\d*$", row.maximum):
        text = text.replace(".", ",")
    quoted = "," in text or book.text.startswith('"', row.grade.start)
    return f'"{text}"' if quoted else text
