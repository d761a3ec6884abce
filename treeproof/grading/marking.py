"""One run over a class: reuse what is unchanged, test the rest, and grade everyone."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from treeproof.grading import runs
from treeproof.grading.class_list import choose_parts
from treeproof.grading.folder import GradingFolder
from treeproof.grading.grade import Grade, make_grade
from treeproof.grading.jobs import Conditions, Job
from treeproof.grading.overrides import OVERRIDES, TEMPLATE, Override, read_overrides
from treeproof.grading.student import Student
from treeproof.grading.unpacking import Files, Refused, unpack
from treeproof.result import Result
from treeproof.rubric.model import Rubric

_PROVISIONAL = "Provisional: the class's clauses are chosen once everyone has been tested."


class Marking:
    def __init__(
        self,
        folder: GradingFolder,
        students: Sequence[Student],
        rubric: Rubric,
        conditions: Conditions,
    ) -> None:
        self.folder = folder
        self.students = {student.key: student for student in students}
        self.conditions = conditions
        self._rubric = rubric
        self._seen: dict[str, Result] = {}
        self._marks: dict[str, str] = {}
        self.reused = 0

        if not (folder.path / OVERRIDES).exists():
            folder.write(OVERRIDES, TEMPLATE)
        known = list(dict.fromkeys([*folder.state.students, *self.students]))
        self._overrides = read_overrides(folder.path / OVERRIDES, known)
        folder.state.students = known
        folder.save_state()

    @property
    def rubric(self) -> Rubric:
        """With the class's own list of clauses, if it has no points and that list is chosen."""
        parts = self.folder.state.parts
        if self._rubric.points is not None or not parts:
            return self._rubric
        return replace(self._rubric, points=dict.fromkeys(parts, 1.0))

    def prepare(self, student: Student) -> Job | None:
        """None if the student needs no testing."""
        key, request = student.key, self.conditions.request
        try:
            files = unpack(student.entries, self.conditions.limits.submission_mb)
            job = self._job(key, files)
            self._marks[key] = runs.fingerprint(job, files, self.conditions)
            if seen := runs.recall(self.folder, key, self._marks[key], request):
                self._seen[key] = self._labelled(seen, job)
                self.reused += 1
                return None
            self.folder.keep_submission(key, files)
        except Refused as why:
            self._seen[key] = Result(key, request.seed, error=why.message, obstacle=why.obstacle)
            return None
        return job

    def receive(self, job: Job, seen: Result) -> None:
        runs.remember(self.folder, job.key, self._marks[job.key], self.conditions.request, seen)
        self._seen[job.key] = self._labelled(seen, job)
        result = self._grade(job.key, self.rubric).result
        if self.rubric.points is None:
            result.notes = [_PROVISIONAL, *result.notes]
        self.folder.write_json(f"results/{job.key}.json", result.to_json())

    def grades(self) -> list[Grade]:
        if self.rubric.points is None:
            self.folder.state.parts = choose_parts(self._seen[key] for key in self.students)
            self.folder.save_state()
        rubric = self.rubric
        return [self._grade(key, rubric) for key in self.students]

    def _grade(self, key: str, rubric: Rubric) -> Grade:
        override = self._overrides.get(key, Override())
        return make_grade(self.students[key], self._seen[key], rubric, override)

    def _job(self, key: str, files: Files) -> Job:
        own = self._overrides.get(key, Override()).interface
        interface, adapter_folder = {**self._rubric.interface, **own}, None
        if "adapter" in interface:
            base = self.folder.path if "adapter" in own else self._rubric.folder
            adapter = Path(base or ".", interface["adapter"]).resolve()
            interface["adapter"], adapter_folder = adapter.name, str(adapter.parent)
        only_file = next(iter(files)) if len(files) == 1 else ""
        file = "" if "/" in only_file else only_file
        return Job(key, str(self.folder.submission(key)), file, interface, adapter_folder)

    def _labelled(self, seen: Result, job: Job) -> Result:
        """The replay is the student's: run where their files are, beside the course's rubric."""
        target = f"./{job.file}" if job.file.startswith("-") else job.file or "."
        rubric = ["--rubric", Path(self._rubric.name).name] if self._rubric.name else []
        words, notes = ["treeproof", "check", target, *rubric], seen.notes
        for key, value in self._overrides.get(job.key, Override()).interface.items():
            if isinstance(value, str) and key != "adapter":
                words += ["--interface", f"{key}={value}"]
            else:
                notes = [*notes, f"Graded with the instructor's own {key}, which a replay lacks."]
        replay = shlex.join([*words, "--seed", str(seen.seed)])
        return replace(seen, target=job.key, replay=replay, notes=notes)
