"""What `treeproof grade` shows in the terminal."""

import textwrap
from collections import Counter
from collections.abc import Iterator

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.text import Text

from treeproof.grading.course import Order, Outcome
from treeproof.grading.outputs import GRADEBOOK
from treeproof.reports.class_page import common_mistakes
from treeproof.reports.figures import counted, points_text
from treeproof.wording import printable

MOST_MISTAKES = 5
LONGEST_HEADLINE = 200


def progress_bar() -> Progress:
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    return Progress(*columns, console=Console(stderr=True), refresh_per_second=4)


def print_summary(order: Order, outcome: Outcome) -> None:
    console = Console(soft_wrap=True)
    for line, style in _lines(order, outcome):
        console.print(Text(printable(line), style))


def _lines(order: Order, outcome: Outcome) -> Iterator[tuple[str, str]]:
    grades = outcome.grades
    yield from ((remark, "") for remark in outcome.remarks)
    yield f"Seed {grades[0].result.seed}: {outcome.tested} tested, {outcome.reused} unchanged.", ""

    verdicts = Counter(grade.result.verdict for grade in grades)
    yield "", ""
    yield (
        f"{verdicts['pass']} pass, {verdicts['fail']} fail and {verdicts['error']} could not run,"
        f" with {points_text(grades[0].result.max_score)} points to earn.",
        "bold",
    )
    for mistake in common_mistakes([grade.row for grade in grades])[:MOST_MISTAKES]:
        headline = textwrap.shorten(mistake.headline, LONGEST_HEADLINE, placeholder=" …")
        yield f"  {counted(len(mistake.students), 'student')}: {headline}", ""
    for grade in grades:
        if remarks := list(filter(None, [grade.result.error, *grade.student.notes])):
            review = " (to review)" if grade.needs_review else ""
            yield f"  {grade.student.key}{review}: {' '.join(remarks)}", "yellow"

    yield "", ""
    yield f"Open {order.out / 'index.html'}", "bold"
    yield f"Grades: {order.out / 'grades.csv'}", ""
    if order.gradebook:
        yield f"To upload: {order.out / GRADEBOOK}", ""
