"""The instructor's page: how the class did, and what it got wrong most often."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from treeproof.reports.figures import points_text, required_parts
from treeproof.reports.finding_pages import render_findings
from treeproof.reports.findings import Finding, clearest, findings
from treeproof.result import ClauseResult, Result

MOST_BARS = 20
MOST_MISTAKES = 12


@dataclass(frozen=True)
class StudentRow:
    key: str
    result: Result
    flags: Sequence[str] = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Mistake:
    headline: str
    finding: Finding
    """The student's with the smallest counterexample."""
    shown_by: StudentRow
    students: list[StudentRow]


@dataclass(frozen=True)
class Bar:
    start: float
    label: str
    count: int


@dataclass(frozen=True)
class Cell:
    """One clause, over all of its variants."""

    status: str
    points: float
    share: float
    detail: str


def class_page(title: str, rows: Sequence[StudentRow], remarks: Sequence[str]) -> str:
    scored = [row.result.score for row in rows if "review" not in row.flags]
    max_score = rows[0].result.max_score
    clauses = list(dict.fromkeys(id for id, _ in required_parts(rows[0].result)))
    mistakes = common_mistakes(rows)
    return render_findings(
        "class.html.jinja",
        title=title,
        rows=rows,
        remarks=remarks,
        seed=rows[0].result.seed,
        max_score=max_score,
        median=statistics.median(scored) if scored else None,
        mean=statistics.fmean(scored) if scored else None,
        verdicts=Counter(row.result.verdict for row in rows),
        bars=distribution(scored, max_score),
        mistakes=mistakes[:MOST_MISTAKES],
        rarer=mistakes[MOST_MISTAKES:],
        clauses=clauses,
        grid=[(row, _cells(row.result, clauses)) for row in rows],
    )


def common_mistakes(rows: Sequence[StudentRow]) -> list[Mistake]:
    groups: dict[str, dict[str, tuple[Finding, StudentRow]]] = defaultdict(dict)
    for row in rows:
        for finding in _telling(row.result):
            groups[finding.mistake or _headline(finding)][row.key] = finding, row
    mistakes = []
    for group in groups.values():
        finding, row = min(group.values(), key=lambda pair: clearest(pair[0].shown))
        mistakes.append(Mistake(_headline(finding), finding, row, [r for _, r in group.values()]))
    return sorted(mistakes, key=lambda one: (-len(one.students), one.finding.mistake is None))


def _telling(result: Result) -> list[Finding]:
    """Each named mistake, and only the most basic crash, wrong answer and missing part."""
    firsts: dict[object, Finding] = {}
    for finding in findings(result):
        if finding.required:
            kind = finding.mistake or (finding.shown.status, finding.is_unexplained)
            firsts.setdefault(kind, finding)
    return list(firsts.values())


def _headline(finding: Finding) -> str:
    """One student's wrong prediction would say nothing of the others'."""
    if finding.is_unexplained:
        return f"It fails {finding.shown.id}, and no known mistake explains why."
    return finding.headline


def distribution(scores: Sequence[float], max_score: float) -> list[Bar]:
    """Each bar starts at a round score."""
    top = max([max_score, *scores])
    if top == 0:
        return [Bar(0, "0", len(scores))]
    scale = 10 ** math.floor(math.log10(top / MOST_BARS))
    step = next(step * scale for step in (1, 2, 5, 10) if top / (step * scale) <= MOST_BARS)
    if all(float(score).is_integer() for score in (top, *scores)):
        step = max(step, 1)
    counts = Counter(int(round(score / step, 6)) for score in scores)
    return [
        Bar(
            bar * step,
            f"{points_text(bar * step)} to under {points_text((bar + 1) * step)}",
            counts[bar],
        )
        for bar in range(int(round(top / step, 6)) + 1)
    ]


def _cells(result: Result, ids: Sequence[str]) -> list[Cell]:
    variants = defaultdict(list)
    for clause in result.clauses:
        if clause.required:
            variants[clause.id].append(clause)
    return [_cell(variants[id]) for id in ids]


def _cell(variants: list[ClauseResult]) -> Cell:
    missed = [clause for clause in variants if clause.status != "pass"]
    return Cell(
        missed[0].status if missed else "pass",
        sum(clause.points for clause in variants),
        1 - len(missed) / max(len(variants), 1),
        ", ".join(clause.variant for clause in missed),
    )
