"""Results made by hand, for tests that need no run of the suite."""

from treeproof.grading.grade import make_grade
from treeproof.grading.overrides import Override
from treeproof.grading.student import Student
from treeproof.result import Candidate, Choice, ClauseResult, Counterexample, Result, TreeNode
from treeproof.rubric.model import Rubric

VARIANT = "numeric-classification"
POINTS = {"leaf.majority": 1.0, "split.best": 9.0, "split.midpoint": 2.0}
RUBRIC = Rubric("course.toml", points={(id, VARIANT): worth for id, worth in POINTS.items()})


def example(rows=2, label="b"):
    return Counterexample(
        X=[[2.0 * row + 1] for row in range(rows)],
        y=["a"] + [label] * (rows - 1),
        params={"max_depth": 1},
        probes=[[1.5], [2.5]],
        predicted=[label, label],
        legal=[["a", label]],
        tree=[
            TreeNode(0, "", list(range(rows)), None),
            TreeNode(1, "x0 < 2", [0], "a"),
            TreeNode(1, "x0 > 2", list(range(1, rows)), label),
        ],
        choices=[Choice("the root", list(range(rows)), 0.5, [Candidate("x0 < 2", 0.0, True)])],
        snippet=f"print({label!r})",
    )


def failing(id, mistake=None, **fields):
    fields = {"message": "No legal tree does this.", "counterexample": example(), **fields}
    diagnosis = mistake and f"The mistake is {mistake}."
    return ClauseResult(id, VARIANT, "fail", diagnosis=diagnosis, mistake=mistake, **fields)


def seen(*failures):
    passes = {id: ClauseResult(id, VARIANT, "pass") for id in POINTS}
    clauses = {**passes, **{clause.id: clause for clause in failures}}
    return Result("tree.py", 7, clauses=list(clauses.values()))


def grade_of(key, result, name=None, **override):
    return make_grade(Student(key, name or key, key), result, RUBRIC, Override(**override))
