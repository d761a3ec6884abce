"""The pytest plugin behind `--known-failures` and `--write-known-failures`.

A clause has several tests in a variant, which xdist may spread over workers. So each report carries
its test's outcome, and whichever process sees the last one knows whether the clause passed.
"""

from collections import defaultdict
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace

import pytest

from treeproof.clauses import CLAUSES
from treeproof.contract.registry import Registry
from treeproof.reports.terminal import stale_text
from treeproof.result import ClauseResult, Result
from treeproof.rubric.scoring import is_met
from treeproof.suite import known_failures
from treeproof.suite.core import OUTCOME
from treeproof.suite.items import Place, place_of, places

Key = tuple[str, str, str]
"""A backend, a clause and a variant."""


@dataclass(eq=False)
class Ledger:
    registry: Registry
    entries: Sequence[known_failures.Entry]
    new_file: str | None
    outcomes: dict[Key, list[ClauseResult]] = field(default_factory=lambda: defaultdict(list))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        place = place_of(item)
        if place and report.when == "setup" and report.skipped:
            outcome = ClauseResult(place.clause, place.variant, "skip")
        elif place and report.when == "call" and OUTCOME in item.stash:
            outcome = replace(item.stash[OUTCOME], counterexample=None)
        else:
            return report
        outcome = known_failures.mark(self.entries, place.backend, outcome, self._testable(place))
        if outcome.known_failure and is_met(outcome):
            report.outcome, report.wasxfail = "skipped", f"known: {outcome.known_failure}"
        vars(report)["treeproof"] = place.backend, _count_tests(item, place), vars(outcome)
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if "treeproof" not in vars(report):
            return
        backend, tests, fields = vars(report)["treeproof"]
        seen = self.outcomes[backend, fields["id"], fields["variant"]]
        seen.append(ClauseResult(**fields))
        if len(seen) == tests and (clause := _together(seen)).known_failure and not is_met(clause):
            report.outcome, report.longrepr = "failed", stale_text(clause)

    def pytest_terminal_summary(
        self, terminalreporter: pytest.TerminalReporter, exitstatus: int
    ) -> None:
        if self.new_file is None:
            return
        finished = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
        if not (finished and self.outcomes):
            terminalreporter.line(f"{self.new_file} was not written: the suite did not finish.")
            return
        results: dict[str, Result] = {}
        order = list(CLAUSES)
        for key in sorted(self.outcomes, key=lambda key: (key[0], order.index(key[1]), key[2])):
            result = results.setdefault(key[0], Result(key[0], terminalreporter.config.option.seed))
            result.clauses.append(_together(self.outcomes[key]))
        terminalreporter.line(known_failures.write(self.new_file, list(results.values())))

    def _testable(self, place: Place) -> bool:
        backend = self.registry.get(place.backend)
        variants = CLAUSES[place.clause].variants
        return not all(place._replace(variant=variant).lacking(backend) for variant in variants)


def _together(outcomes: Sequence[ClauseResult]) -> ClauseResult:
    """One failing test fails the clause. Reports come in any order, so the text breaks ties."""
    gravest_first = ("fail", "error", "pass", "skip")
    return min(
        outcomes,
        key=lambda one: (gravest_first.index(one.status), not one.diagnosis, one.message or ""),
    )


def _count_tests(item: pytest.Item, place: Place) -> int:
    """The tests of this clause and variant in the item's chapter, whether selected or not."""
    assert isinstance(item, pytest.Function)
    return sum(
        (other.clause, other.variant) == (place.clause, place.variant)
        for member in vars(item.module).values()
        for mark in getattr(member, "pytestmark", ())
        if mark.name == "clause"
        for other in places(mark, [place.backend])
    )
