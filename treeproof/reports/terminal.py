"""The report that `check` prints. Everything goes out as rich Text, so no markup is obeyed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.text import Text

from treeproof.clauses import CLAUSES
from treeproof.reports.figures import points_text
from treeproof.reports.findings import Finding, findings
from treeproof.reports.working import working
from treeproof.result import ClauseResult, Result
from treeproof.rubric.scoring import is_met
from treeproof.wording import printable

WORKED = 3
"""Later findings get their sentences only: one fault is often behind them all."""
STYLES = {"pass": "green", "fail": "bold red", "error": "bold red", "note": "yellow"}
HIDDEN = {
    "hidden_split": "splits only nodes of {} rows or more",
    "hidden_leaf": "keeps at least {} rows in a leaf",
    "hidden_depth": "stops at depth {}",
}


def report(result: Result) -> Text:
    return Text("\n").join(_report(result))


def clause_text(clause: ClauseResult) -> str:
    """One failure in full, as plain text."""
    return finding_text(Finding(clause.id, [clause]))


def stale_text(clause: ClauseResult) -> str:
    what = "it passes" if clause.status == "pass" else "it matches nothing that is tested"
    return f"{clause.id}.{clause.variant} is listed as a known failure, but {what}."


def finding_text(finding: Finding) -> str:
    return Text("\n").join(_finding(finding, worked=True)).plain


def _report(result: Result) -> Iterator[Text]:
    name = printable(f"{result.target} {result.version}".strip())
    rubric = f", rubric {printable(result.rubric)}" if result.rubric else ""
    yield Text.assemble((name, "bold"), (f"  (seed {result.seed}{rubric})", "dim"))
    yield from (Text(printable(note), "dim") for note in result.notes)
    if result.error is not None:
        yield Text.assemble(("ERROR ", STYLES["error"]), printable(result.error))
        return
    if result.conventions:
        yield Text(f"Behaviour: {_behaviour(result)}.", "dim")
    yield Text()
    yield from _clause_lines(result)
    listed = [clause for clause in result.clauses if clause.known_failure]
    if stale := [clause for clause in listed if not is_met(clause)]:
        yield Text()
        yield from (Text(stale_text(clause), STYLES["fail"]) for clause in stale)
    unlisted = [clause for clause in result.clauses if not clause.known_failure]
    everything = findings(replace(result, clauses=unlisted))
    for number, finding in enumerate(finding for finding in everything if finding.required):
        yield Text()
        yield from _finding(finding, worked=number < WORKED)
    yield Text()
    if result.verdict != "pass" and result.replay:
        yield Text(f"Replay: {printable(result.replay)}", "dim")
    points = f" {points_text(result.score)} of {points_text(result.max_score)} points"
    yield Text.assemble((result.verdict.upper(), f"bold {STYLES[result.verdict]}"), points)


def _behaviour(result: Result) -> str:
    return "; ".join(
        HIDDEN[name].format(value) if name in HIDDEN else f"{name.replace('_', ' ')}: {value}"
        for name, value in result.conventions.items()
    )


def _clause_lines(result: Result) -> Iterator[Text]:
    by_id = defaultdict(list)
    for clause in result.clauses:
        by_id[clause.id].append(clause)
    tested = {id: [c for c in parts if c.status != "skip"] for id, parts in by_id.items()}
    for id, parts in tested.items():
        if parts:
            yield _clause_line(id, parts)
    covered = {clause.variant for parts in tested.values() for clause in parts}
    variants = dict.fromkeys(c.variant for c in result.clauses if c.variant not in covered)
    clauses = [id for id, parts in tested.items() if not parts]
    for kind, names in (("variants", list(variants)), ("clauses", clauses)):
        if names := [name for name in names if name != "functions"]:
            yield Text(f"  Not tested, {kind}: {', '.join(names)}.", "dim")


def _clause_line(id: str, parts: Sequence[ClauseResult]) -> Text:
    broken = [clause for clause in parts if clause.status != "pass" and not clause.known_failure]
    known = [clause for clause in parts if clause.status != "pass" and clause.known_failure]
    if known and not broken:
        why = printable(known[0].known_failure)
        return Text.assemble(("  known ", STYLES["note"]), f"{id:24}", (why, "dim"))
    if not broken:
        return Text.assemble(("  pass  ", STYLES["pass"]), id)
    first = next((clause for clause in broken if clause.required), broken[0])
    where = "" if len(broken) == len(parts) else ", ".join(c.variant for c in broken)
    if first.required:
        return Text.assemble(
            (f"  {first.status.upper():6}", STYLES["fail"]), f"{id:24}{where}".strip()
        )
    why = printable(first.diagnosis or first.message)
    return Text.assemble(("  note  ", STYLES["note"]), f"{id:24}", (f"Not required. {why}", "dim"))


def _finding(finding: Finding, worked: bool) -> Iterator[Text]:
    shown = finding.shown
    yield Text.assemble(
        (", ".join(finding.variants), STYLES["fail"]), (f"  {shown.variant}", "dim")
    )
    if len(finding.variants) == 1:
        yield Text(f"  Rule: {CLAUSES[shown.id].rule}")
    if shown.diagnosis:
        label = "Convention" if shown.convention else "Mistake"
        yield Text(f"  {label}: {shown.diagnosis}", "bold")
    if shown.convention:
        yield Text("  Many courses allow this. Everything else was judged under it.")
    if shown.message:
        yield from (Text(f"  {printable(line)}") for line in shown.message.splitlines())
    if shown.where:
        yield Text(f"  At {printable(shown.where)}")
    for heading, lines in working(shown.counterexample) if worked and shown.counterexample else ():
        yield Text(f"\n  {printable(heading)}:", "cyan")
        yield from (Text(f"    {line}") for line in lines)
