"""Time `check` against otter-grader, and `grade` against nbgrader and at ten times the size.

python -m venv PEERS && PEERS/bin/pip install nbgrader otter-grader
python -m benchmarks.grading --peers PEERS [--only otter|nbgrader|scale]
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
ROUNDS = 7


def against_otter(folder: Path, venv: Path, students: int) -> None:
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


def against_nbgrader(folder: Path, venv: Path, students: int) -> None:
    course = folder / "nbgrader"
    autograde = peers.set_up_nbgrader(venv, course, make_class(students))
    ours = grade(folder, students)
    theirs = measure(autograde, course, peers.activated(venv))
    assert len(list(course.glob("autograded/*/trees/tree.ipynb"))) == students
    _compare({f"treeproof grade, {students}": ours, f"nbgrader autograde, {students}": theirs})


def at_scale(folder: Path, venv: Path, students: int) -> None:
    small, large = grade(folder, students), grade(folder, 10 * students)
    _compare({f"treeproof grade, {students}": small, f"treeproof grade, {10 * students}": large})
    print(f"{'again, with nothing changed':28}{grade(folder, 10 * students)}")


def grade(folder: Path, students: int) -> Cost:
    """A time counts only if every verdict is right."""
    source, out = folder / f"class-{students}", folder / f"graded-{students}"
    source.mkdir(exist_ok=True)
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


BENCHMARKS = {"otter": against_otter, "nbgrader": against_nbgrader, "scale": at_scale}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peers", type=Path, required=True, help="their virtual environment")
    parser.add_argument("--only", choices=BENCHMARKS)
    parser.add_argument("--students", type=int, default=100, metavar="N")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in [options.only] if options.only else BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            BENCHMARKS[name](Path(folder), options.peers.resolve(), options.students)


if __name__ == "__main__":
    main()
