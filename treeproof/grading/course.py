"""`treeproof grade` from end to end."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rich.progress import Progress

from treeproof.errors import UsageError
from treeproof.grading import remarks
from treeproof.grading.filling import fill
from treeproof.grading.folder import open_folder
from treeproof.grading.grade import Grade
from treeproof.grading.gradebook import Gradebook
from treeproof.grading.jobs import Conditions, Job
from treeproof.grading.marking import Marking
from treeproof.grading.outputs import GRADEBOOK, withdraw_outputs, write_outputs
from treeproof.grading.roster import open_roster
from treeproof.result import Result
from treeproof.rubric.model import Rubric
from treeproof.submission.confinement.support import obstacle
from treeproof.submission.interpreter import resolve
from treeproof.suite.running import request_for


@dataclass(frozen=True)
class Order:
    source: Path
    out: Path
    rubric: Rubric
    seed: int | None = None
    layout: str | None = None
    gradebook: Gradebook | None = None
    python: str | None = None
    confined: bool = True
    fresh: bool = False
    workers: int | None = None
    tx: Sequence[str] = ()


@dataclass(frozen=True)
class Outcome:
    grades: list[Grade]
    remarks: list[str]
    tested: int
    reused: int


def grade_class(order: Order, progress: Progress) -> Outcome:
    if order.source.resolve().is_relative_to(order.out.resolve()):
        raise UsageError(f"{order.source} is inside {order.out}. Give --out a folder of its own.")
    if order.confined and not order.tx and (reason := obstacle()):
        raise UsageError(
            f"{reason} Or give --unconfined, to run the students' code with all of your rights."
        )
    python = resolve(order.python) if order.python and not order.tx else order.python
    with (
        open_roster(order.source, order.layout, skip=_instructors_files(order)) as roster,
        open_folder(order.out, order.seed) as folder,
    ):
        request = request_for(order.rubric, folder.state.seed)
        conditions = Conditions(
            request, order.rubric.limits, python, "required" if order.confined else "off"
        )
        if order.fresh:
            folder.forget_runs()
        marking = Marking(folder, roster.students, order.rubric, conditions)
        tested = _test(marking, order, progress)

        grades = marking.grades()
        filled = fill(order.gradebook, grades) if order.gradebook else None
        said = [
            *remarks.on_download(roster, withdraw_outputs(folder, list(marking.students))),
            *remarks.on_points(order.rubric, grades),
            *remarks.on_interfaces(grades),
            *remarks.on_gradebook(filled),
        ]
        if not filled and (folder.path / GRADEBOOK).exists():
            said.append(f"{GRADEBOOK} is from an earlier run. Give --gradebook to fill it again.")
        write_outputs(folder, grades, order.rubric, filled, said)
    return Outcome(grades, said, tested, marking.reused)


def _instructors_files(order: Order) -> list[Path]:
    """These may lie among the submissions."""
    rubric, files = order.rubric, [order.out]
    if order.gradebook:
        files.append(order.gradebook.path)
    if rubric.folder and rubric.name:
        files += [rubric.folder / Path(rubric.name).name]
    if rubric.folder and "adapter" in rubric.interface:
        files += [rubric.folder / rubric.interface["adapter"]]
    return files


def _test(marking: Marking, order: Order, progress: Progress) -> int:
    bar = progress.add_task("Grading", total=len(marking.students))
    jobs = list(filter(None, map(marking.prepare, marking.students.values())))
    progress.reset(bar, completed=len(marking.students) - len(jobs))
    if not jobs:
        return 0

    from treeproof.grading.dispatch import dispatch

    def receive(job: Job, seen: Result) -> None:
        marking.receive(job, seen)
        progress.advance(bar)

    workers, scratch = order.workers or _cores(), marking.folder.scratch
    dispatch(marking.conditions, jobs, receive, workers=workers, tx=order.tx, scratch=scratch)
    return len(jobs)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
