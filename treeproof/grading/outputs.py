"""Everything that the instructor and the students read."""

from collections.abc import Sequence

from treeproof.grading.filling import Filled
from treeproof.grading.folder import GradingFolder
from treeproof.grading.grade import Grade
from treeproof.grading.spreadsheet import grades_csv
from treeproof.reports.class_page import class_page
from treeproof.reports.feedback_page import feedback_page
from treeproof.rubric.model import Rubric

GRADEBOOK = "gradebook.csv"


def write_outputs(
    folder: GradingFolder,
    grades: Sequence[Grade],
    rubric: Rubric,
    filled: Filled | None,
    remarks: Sequence[str],
) -> None:
    title = rubric.title or "Decision trees"
    for grade in grades:
        key, name = grade.student.key, grade.student.name
        folder.write_json(f"results/{key}.json", grade.result.to_json())
        page = feedback_page(title, name, grade.result, grade.needs_review)
        folder.write(f"feedback/{key}.html", page)
    if filled:
        folder.write(GRADEBOOK, filled.text)
    folder.write("index.html", class_page(title, [grade.row for grade in grades], remarks))
    folder.write("grades.csv", grades_csv(grades))


def withdraw_outputs(folder: GradingFolder, present: Sequence[str]) -> list[str]:
    """Of students who are no longer in the download. Their files and runs are kept."""
    gone = sorted(set(folder.state.students) - set(present))
    for key in gone:
        folder.remove(f"results/{key}.json")
        folder.remove(f"feedback/{key}.html")
    return gone
