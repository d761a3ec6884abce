"""The parts of the oracle that no backend's clause reaches."""

from hypothesis import given, settings
from hypothesis import strategies as st

from treeproof.reference import validation
from treeproof.reference.problem import Params
from treeproof.spec_tests import lectures


def test_errors_by_depth_show_underfit_good_fit_and_overfit():
    train, test = lectures.square(), lectures.square_test()
    errors = validation.errors_by_depth(train, test, [2, 4, 10], Params("entropy"))
    wrong = {depth: (round(a * 36), round(b * 252)) for depth, (a, b) in errors.items()}
    assert wrong == {2: (10, 56), 4: (2, 0), 10: (0, 14)}


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(2, 40), st.integers(2, 40))
def test_folds_deal_out_every_row_once(k, more):
    folds = validation.folds(k + more, k)
    assert sorted(row for fold in folds for row in fold) == list(range(k + more))
    assert max(map(len, folds)) - min(map(len, folds)) <= 1
