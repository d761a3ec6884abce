"""`grades.csv`: a row for each student."""

import csv
import io
from collections.abc import Sequence

from treeproof.grading.grade import Grade
from treeproof.reports.cells import as_text
from treeproof.reports.figures import points_text, required_parts
from treeproof.rubric.model import Part

_COLUMNS = ("student", "score", "max_score", "verdict", "name", "id", "late", "review")
_REMARKS = ("adjustment", "reason", "note")


def grades_csv(grades: Sequence[Grade]) -> str:
    parts = required_parts(grades[0].result)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*_COLUMNS, *_REMARKS, *(f"{id} {variant}" for id, variant in parts)])
    writer.writerows(_row(grade, parts) for grade in grades)
    return text.getvalue()


def _row(grade: Grade, parts: Sequence[Part]) -> list[str]:
    student, result = grade.student, grade.result
    points = {(clause.id, clause.variant): clause.points for clause in result.clauses}
    return [
        as_text(student.key),
        points_text(result.score),
        points_text(result.max_score),
        result.verdict,
        as_text(student.name),
        as_text(next(filter(None, student.ids.values()), "")),
        "yes" if student.late else "",
        "yes" if grade.needs_review else "",
        points_text(grade.adjustment) if grade.adjustment else "",
        as_text(grade.reason),
        as_text(" ".join(filter(None, [result.error, *student.notes]))),
        *(points_text(points[part]) for part in parts),
    ]
