from hypothesis import given, settings
from hypothesis import strategies as st

from treeproof.clauses import CLAUSES
from treeproof.result import ClauseResult, Result
from treeproof.rubric.model import Rubric
from treeproof.rubric.scoring import score

PARTS = [(id, variant) for id, clause in CLAUSES.items() for variant in clause.variants]
BEST = "split.best", "numeric-regression"
outcomes = st.dictionaries(
    st.sampled_from(PARTS), st.sampled_from(["pass", "fail", "error", "skip"])
)
prices = st.dictionaries(st.sampled_from(PARTS), st.integers(0, 5), min_size=1)


def seen(statuses):
    return Result("tree", 0, clauses=[ClauseResult(*part, s) for part, s in statuses.items()])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(outcomes, prices)
def test_a_rubric_pays_for_what_passed_and_requires_all_that_it_lists(statuses, points):
    result = score(seen(statuses), Rubric(points=points))
    passed = [part for part in points if statuses.get(part) == "pass"]
    assert (result.score, result.max_score) == (sum(map(points.get, passed)), sum(points.values()))
    assert (result.verdict == "pass") == (len(passed) == len(points))
    assert Result.from_json(result.to_json()) == result


def test_without_a_rubric_robust_clauses_cost_nothing():
    result = score(seen({BEST: "pass", ("robust.refit", BEST[1]): "fail"}), Rubric())
    assert (result.verdict, result.score, result.max_score) == ("pass", 1, 1)


def test_a_run_that_tested_nothing_is_an_error():
    assert score(seen({BEST: "skip"}), Rubric()).verdict == "error"


def test_a_package_missed_in_mid_run_is_for_the_instructor_to_review():
    clause = ClauseResult(*BEST, "error", "It needs scipy.", mistake="missing_package")
    result = score(Result("tree", 0, clauses=[clause]), Rubric())
    assert (result.verdict, result.obstacle) == ("error", "missing_package")
