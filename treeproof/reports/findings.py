"""A result's failures, one for each cause, as every report shows them."""

from collections import defaultdict
from dataclasses import dataclass

from treeproof.clauses import CLAUSES
from treeproof.result import ClauseResult, Result


@dataclass(frozen=True)
class Finding:
    key: str
    """The cause that its clauses share."""
    clauses: list[ClauseResult]

    @property
    def shown(self) -> ClauseResult:
        return min(self.clauses, key=clearest)

    @property
    def headline(self) -> str:
        return self.shown.diagnosis or self.shown.message or CLAUSES[self.shown.id].rule

    @property
    def mistake(self) -> str | None:
        return self.clauses[0].mistake

    @property
    def is_unexplained(self) -> bool:
        """Whether it is a wrong prediction for which no known mistake accounts."""
        example = self.shown.counterexample
        return bool(example and example.legal and not self.shown.diagnosis)

    @property
    def required(self) -> bool:
        return self.clauses[0].required

    @property
    def lost(self) -> float:
        return sum(clause.max_points - clause.points for clause in self.clauses)

    @property
    def variants(self) -> dict[str, list[str]]:
        variants = defaultdict(list)
        for clause in self.clauses:
            variants[clause.id].append(clause.variant)
        return dict(variants)


def findings(result: Result) -> list[Finding]:
    """Most basic first. A submission that could not be run has its error instead."""
    causes = defaultdict(list)
    for clause in result.clauses if result.error is None else []:
        if clause.status in ("fail", "error"):
            causes[clause.required, clause.mistake or _symptom(clause)].append(clause)
    return [Finding(key, clauses) for (_, key), clauses in causes.items()]


def _symptom(clause: ClauseResult) -> str:
    """One crash, or one missing part, often costs many clauses."""
    if clause.where or clause.status == "error" or not clause.counterexample:
        return f"{clause.status}: {clause.where or clause.message}"
    return f"{clause.status}: {clause.id}"


def clearest(clause: ClauseResult) -> tuple[bool, bool, int]:
    """Sorts a drawn tree before a bare table, and a small table before a large one."""
    example = clause.counterexample
    return example is None, not (example and example.tree), len(example.y) if example else 0
