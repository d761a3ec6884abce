"""Turning what the suite saw into points and a verdict. Nothing is run here."""

from dataclasses import replace

from treeproof.clauses import CLAUSES
from treeproof.result import ClauseResult, Result
from treeproof.rubric.model import Part, Rubric


def score(seen: Result, rubric: Rubric) -> Result:
    """Score an unscored result, which is left as it is."""
    points = default_points(seen) if rubric.points is None else rubric.points
    found = {(clause.id, clause.variant): clause for clause in seen.clauses}
    for part in points:
        found.setdefault(part, ClauseResult(*part, "skip", seen.error or "It was not tested."))
    order = list(CLAUSES)
    parts = sorted(found, key=lambda part: order.index(part[0]))
    clauses = [_priced(found[part], points.get(part), seen) for part in parts]

    result = replace(seen, rubric=rubric.name, clauses=clauses)
    result.score = round(sum(clause.points for clause in clauses), 6)
    result.max_score = round(sum(points.values()), 6)
    if result.error is None and all(clause.status == "skip" for clause in seen.clauses):
        result.error, result.obstacle = "Nothing was tested: no selected clause applies.", "no_tree"
    for clause in clauses:
        if clause.required and clause.mistake == "missing_package" and result.error is None:
            result.error, result.obstacle = clause.message, clause.mistake
    if result.error is not None:
        result.verdict = "error"
    else:
        passed = all(is_met(clause) for clause in clauses)
        result.verdict = "pass" if passed else "fail"
    return result


def default_points(seen: Result) -> dict[Part, float]:
    return {
        (clause.id, clause.variant): 1.0
        for clause in seen.clauses
        if CLAUSES[clause.id].required and clause.status != "skip"
    }


def is_met(clause: ClauseResult) -> bool:
    if clause.known_failure:
        return clause.status in ("fail", "error")
    return not clause.required or clause.status == "pass"


def _priced(clause: ClauseResult, worth: float | None, seen: Result) -> ClauseResult:
    if worth is None:
        return replace(clause, required=False)
    if clause.status == "skip":
        clause = replace(clause, status="error" if seen.error else "fail")
    earned = worth if clause.status == "pass" else 0.0
    return replace(clause, required=True, points=earned, max_points=worth)
