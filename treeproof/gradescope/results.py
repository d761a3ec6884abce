"""A scored result, as Gradescope's results.json."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from treeproof.gradescope.settings import Settings
from treeproof.grading.grade import TO_REVIEW
from treeproof.reports.figures import points_text
from treeproof.reports.findings import findings
from treeproof.reports.terminal import finding_text
from treeproof.result import ClauseResult, Result

AS_TEXT = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
"""Gradescope would read the message as HTML, and it can quote a student."""


def without_tests(message: str) -> dict[str, Any]:
    return {"score": 0, "output": message, **AS_TEXT}


def for_result(result: Result, chosen: Settings) -> dict[str, Any]:
    problems = [result.error] if result.error else []
    if result.obstacle in TO_REVIEW:
        problems.append("If this is not yours to fix, tell your instructor.")
    if problems and not result.score:
        return without_tests(" ".join(problems))
    # While a student can still hand in again, the seed would give away the cases.
    command = check_command(chosen, with_seed=chosen.visibility != "visible")
    summary = {
        "name": f"{points_text(result.score)} of {points_text(result.max_score)} points",
        "status": "passed" if result.verdict == "pass" else "failed",
        "output": "\n".join([*problems, *result.notes, f"To check your work yourself: {command}"]),
    }
    return {
        "score": result.score,
        "visibility": chosen.visibility,
        "tests": [summary, *_tests(replace(result, error=None))],
        **AS_TEXT,
    }


def check_command(chosen: Settings, with_seed: bool) -> str:
    seed = ["--seed", str(chosen.seed)] if with_seed else []
    return shlex.join(["treeproof", "check", ".", "--rubric", chosen.rubric, *seed])


def _tests(result: Result) -> Iterator[dict[str, Any]]:
    """Failures first. Each cause is explained once."""
    for finding in findings(result):
        if finding.required:
            shown = finding.shown
            yield _test(shown) | {"output": finding_text(finding)}
            for clause in finding.clauses:
                if clause is not shown:
                    yield _test(clause) | {"output": f"See {_name(shown)}, above."}
    for clause in result.clauses:
        if clause.required and clause.status == "pass":
            yield _test(clause)


def _test(clause: ClauseResult) -> dict[str, Any]:
    return {
        "name": _name(clause),
        "score": clause.points,
        "max_score": clause.max_points,
        "status": "passed" if clause.status == "pass" else "failed",
    }


def _name(clause: ClauseResult) -> str:
    return f"{clause.id} ({clause.variant})"
