"""One student's grade: what the suite saw, priced by the rubric, and the instructor's word."""

from dataclasses import dataclass

from treeproof.grading.overrides import Override
from treeproof.grading.student import Student
from treeproof.reports.class_page import StudentRow
from treeproof.reports.figures import points_text
from treeproof.result import Result
from treeproof.rubric.model import Rubric
from treeproof.rubric.scoring import score

TO_REVIEW = (
    "missing_package",
    "ambiguous",
    "interrupted",
    "no_code",
    "too_large",
    "unreadable",
    "unsafe",
)
"""Obstacles that say nothing of the student's tree, so that no zero is uploaded for them."""


@dataclass(frozen=True)
class Grade:
    student: Student
    result: Result
    adjustment: float = 0.0
    reason: str = ""
    needs_review: bool = False

    @property
    def row(self) -> StudentRow:
        flags = {
            "late": self.student.late,
            "adjusted": self.adjustment,
            "review": self.needs_review,
        }
        raised = [flag for flag, value in flags.items() if value]
        return StudentRow(self.student.key, self.result, raised, self.student.notes)


def make_grade(student: Student, seen: Result, rubric: Rubric, override: Override) -> Grade:
    result = score(seen, rubric)
    earned = result.score
    if override.score is not None:
        result.score = float(override.score)
    else:
        result.score = max(0.0, round(earned + override.adjustment, 6))
    if override.score is not None or override.adjustment:
        change = f"from {points_text(earned)} to {points_text(result.score)}"
        note = f"The instructor changed the score {change}: {override.reason}"
        result.notes = [note, *result.notes]
    needs_review = result.obstacle in TO_REVIEW and override.score is None
    return Grade(student, result, round(result.score - earned, 6), override.reason, needs_review)
