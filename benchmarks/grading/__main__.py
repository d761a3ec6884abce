"""Time `check` against otter-grader, and `grade` against nbgrader and at ten times the size.

    python -m benchmarks.grading --otter VENV --nbgrader VENV --scale

Each peer needs a virtual environment of its own: nbgrader's packages slow otter-grader's start.
"""

import argparse
import csv
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.grading import peers
from benchmarks.grading.measuring import Cost, measure
from benchmarks.grading.submissions import make_class

CORRECT_TREE = Path(__file__).resolve().parents[2] / "examples/submissions/correct_tree.py"
TREEPROOF = str(Path(sys.executable).with_name("treeproof"))
ROUNDS = 5
STUDENTS = 100


def against_otter(folder: Path, venv: Path) -> None:
    otter = peers.set_up_otter(venv, folder, CORRECT_TREE)
    check = [TREEPROOF, "check", str(CORRECT_TREE)]
    rounds = [
        (measure(check, folder, os.environ), measure(otter, folder, peers.activated(venv)))
        for _ in range(1 + ROUNDS)
    ]
    tests = json.loads((folder / "results.json").read_text())["tests"]
    assert sum(test.get("score", 0) for test in tests) == len(peers.TESTS), tests
    ours, theirs = (_median(costs) for costs in zip(*rounds[1:], strict=True))
    _compare({"treeproof check": ours, "otter run": theirs})


def against_nbgrader(folder: Path, venv: Path) -> None:
    course = folder / "nbgrader"
    autograde = peers.set_up_nbgrader(venv, course, make_class(STUDENTS))
    ours = grade(folder, STUDENTS)
    theirs = measure(autograde, course, peers.activated(venv))
    assert len(list(course.glob("autograded/*/trees/tree.ipynb"))) == STUDENTS
    _compare({f"treeproof grade, {STUDENTS}": ours, f"nbgrader autograde, {STUDENTS}": theirs})


def at_scale(folder: Path) -> None:
    small, large = grade(folder, STUDENTS), grade(folder, 10 * STUDENTS)
    _compare({f"treeproof grade, {STUDENTS}": small, f"treeproof grade, {10 * STUDENTS}": large})
    print(f"{'again, with nothing changed':28}{grade(folder, 10 * STUDENTS)}")


def grade(folder: Path, students: int) -> Cost:
    """A time counts only if every verdict is right."""
    source, out = folder / f"class-{students}", folder / f"graded-{students}"
    source.mkdir(parents=True, exist_ok=True)
    expected = {}
    for submission in make_class(students):
        (source / f"{submission.student}.py").write_text(submission.code)
        expected[submission.student] = "pass" if submission.correct else "fail"
    cost = measure([TREEPROOF, "grade", str(source), "--out", str(out)], folder, os.environ)
    with (out / "grades.csv").open(newline="") as file:
        verdicts = {row["student"]: row["verdict"] for row in csv.DictReader(file)}
    assert verdicts == expected, (verdicts.items() ^ expected.items(), _seed(out))
    return cost


def _median(costs: Sequence[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]


def _compare(costs: dict[str, Cost]) -> None:
    first, second = costs.values()
    for name, cost in costs.items():
        print(f"{name:28}{cost}")
    print(f"{'ratio':28}{second.seconds / first.seconds:7.2f}\n", flush=True)


def _seed(out: Path) -> str:
    return f"seed {json.loads((out / 'grading.json').read_text())['seed']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--otter", type=Path, metavar="VENV", help="with otter-grader, ipykernel")
    parser.add_argument("--nbgrader", type=Path, metavar="VENV", help="with nbgrader, numpy")
    parser.add_argument("--scale", action="store_true")
    options = parser.parse_args()
    if not any(vars(options).values()):
        parser.error("choose at least one benchmark")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name:
        if options.otter:
            against_otter(Path(name, "otter"), options.otter.resolve())
        if options.nbgrader:
            against_nbgrader(Path(name, "nbgrader"), options.nbgrader.resolve())
        if options.scale:
            at_scale(Path(name, "scale"))


if __name__ == "__main__":
    main()
