"""The time policy, on a pretend clock."""

from hypothesis import given, settings
from hypothesis import strategies as st

from treeproof.contract.vocabulary import FUNCTIONS
from treeproof.submission.allowance import Allowance

TREE_KINDS = [f"tree {number}" for number in range(6)]
ROWS = st.integers(2, 100)


def ask(allowance, kind, rows, needs):
    """Whether it was answered, and the seconds that it cost."""
    limit = allowance.seconds(kind, rows)
    if needs <= limit:
        allowance.replied(kind, rows, needs, proves=True)
        return True, needs
    if limit:
        allowance.lost(kind, limit, restarts=False)
    return False, limit


def slowest_pandas(rows):
    return 1.1 * (rows / 24) ** 1.3


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from([*TREE_KINDS, *FUNCTIONS]), ROWS), min_size=40),
    st.floats(0, 18),
    st.booleans(),
)
def test_one_that_always_hangs_costs_under_30_seconds(requests, load, restarts):
    allowance = Allowance(5.0)
    allowance.loaded(load)
    limits = []
    for kind, rows in requests * 5:
        if limit := allowance.seconds(kind, rows):
            allowance.lost(kind, limit, restarts)
            limits.append(limit)
    assert sum(limits) + load * (len(limits) if restarts else 1) <= 28


def test_trees_that_load_slowly_and_always_hang_leave_the_functions_their_turn():
    allowance = Allowance(5.0)
    allowance.loaded(8.0)
    for kind in TREE_KINDS * 30:
        ask(allowance, kind, 44, float("inf"))
    assert all(ask(allowance, function, 0, 0.01)[0] for function in FUNCTIONS)
    assert all(map(allowance.never_answers, TREE_KINDS))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(ROWS, st.booleans()), max_size=7))
def test_hangs_never_cost_the_slowest_honest_fit_its_answer(cases):
    allowance = Allowance(5.0)
    for rows, hangs in [(4, False), (4, False), *cases]:
        answered, _ = ask(allowance, "tree", rows, float("inf") if hangs else slowest_pandas(rows))
        assert answered != hangs


def test_kinds_that_always_hang_leave_the_last_kind_its_turn():
    allowance = Allowance(5.0)
    for kind in TREE_KINDS[:-1] * 30:
        ask(allowance, kind, 24, float("inf"))
    assert all(ask(allowance, TREE_KINDS[-1], 24, 0.3)[0] for _ in range(100))


def test_a_quick_submission_that_hangs_often_is_asked_everything_cheaply():
    allowance = Allowance(5.0)
    outcomes = [ask(allowance, "tree", 24, needs) for needs in [0.006, float("inf")] * 50]
    assert [answered for answered, _ in outcomes] == [True, False] * 50
    assert sum(seconds for _, seconds in outcomes) < 25


def test_only_grading_caps_the_sum_of_slow_answers():
    for capped, answers in ((True, 150), (False, 200)):
        allowance = Allowance(5.0, capped)
        assert sum(ask(allowance, "tree", 24, 4.0)[0] for _ in range(200)) == answers
