"""What a run decided, in sentences. The terminal and the class's page both show them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from treeproof.grading.filling import Filled
from treeproof.grading.grade import Grade
from treeproof.grading.overrides import OVERRIDES
from treeproof.grading.roster import Roster
from treeproof.reports.figures import counted, points_text, required_parts
from treeproof.rubric.model import Rubric


def on_download(roster: Roster, gone: Sequence[str]) -> Iterator[str]:
    kind = "a plain folder" if roster.layout == "plain" else f"a {roster.layout.title()} download"
    inside = f", inside {roster.inside}" if roster.inside else ""
    yield f"Read as {kind}{inside}: {counted(len(roster.students), 'student')}."
    if gone:
        yield f"Graded before, but not in this download, and so left out: {', '.join(gone)}."


def on_points(rubric: Rubric, grades: Sequence[Grade]) -> Iterator[str]:
    """`rubric` is the instructor's own, without the class's list."""
    result = grades[0].result
    if rubric.points is not None:
        yield f"Rubric {rubric.name}: {points_text(result.max_score)} points."
        return
    variants = defaultdict(list)
    for id, variant in required_parts(result):
        variants[variant].append(id)
    if not variants:
        yield "No submission could be tested, so no clauses were chosen for the class."
        return
    chosen = "; ".join(f"{', '.join(ids)} ({variant})" for variant, ids in variants.items())
    yield (
        "No rubric sets the points, so the class gets a point for each required clause that most"
        f" submissions offered in the first run: {chosen}."
    )


def on_interfaces(grades: Sequence[Grade]) -> Iterator[str]:
    if any("--interface" in (grade.result.error or "") for grade in grades):
        yield f"Where a row asks for --interface, set those keys for that student in {OVERRIDES}."


def on_gradebook(filled: Filled | None) -> Iterator[str]:
    if filled is None:
        return
    yield f"Gradebook: filled {counted(filled.count, 'cell')} of “{filled.column}”."
    if filled.maximum:
        yield f"Its scores are scaled to the gradebook's {points_text(filled.maximum)} points."
    elif filled.count:
        yield "Its scores are not scaled, because the gradebook gives no points possible."
    lists = {
        "Graded, but matched to no row of the gradebook": filled.unmatched,
        "In the gradebook with no submission, and left as they were": filled.absent,
        "Also left as they were": filled.held,
    }
    yield from (f"{heading}: {'; '.join(names)}." for heading, names in lists.items() if names)
