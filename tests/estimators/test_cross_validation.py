from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import KFold

from tests.backends.tables import random_problem
from treeproof.errors import UsageError
from treeproof.estimators import (
    TreeClassifier,
    TreeClassifierCV,
    TreeRegressorCV,
    nested_cross_validation,
)
from treeproof.reference import validation
from treeproof.reference.problem import Params

DEPTHS = [0, 1, 2, 4, None]
PROBLEMS = [problem for seed in range(40) if len((problem := random_problem(seed, 30))[0]) > 8]


def search_for(table, params, **grid):
    kind = TreeRegressorCV if table.task == "regression" else TreeClassifierCV
    shared = ("criterion", "min_samples_split", "min_samples_leaf", "min_gain")
    settings = {name: getattr(params, name) for name in shared}
    return kind(categorical=table.categorical, cv=KFold(3), **settings, **grid)


@pytest.mark.parametrize(("table", "params"), PROBLEMS)
def test_scores_and_choices_equal_refitting_with_the_reference(table, params):
    penalties = [0.0, 0.02, 1 / 12]
    search = search_for(table, params, max_depths=DEPTHS, leaf_penalties=penalties)
    search.fit(table.X, table.y)
    grid = [replace(params, max_depth=d, leaf_penalty=p) for d in DEPTHS for p in penalties]
    folds = validation.folds(len(table), 3)
    errors = {setting: validation.fold_errors(table, setting, folds) for setting in grid}
    np.testing.assert_allclose(search.cv_results_["fold_errors"], list(errors.values()), rtol=1e-5)
    best = validation.choose(errors)
    assert search.best_params_ == {"max_depth": best.max_depth, "leaf_penalty": best.leaf_penalty}
    np.testing.assert_allclose(
        search.predict(table.X), validation.fit_and_predict(table, best, table.X), atol=1e-12
    )


@pytest.mark.parametrize(("table", "params"), PROBLEMS)
def test_nested_cross_validation_equals_the_references(table, params):
    params = replace(params, leaf_penalty=0.0)
    search = search_for(table, params, max_depths=DEPTHS)
    outcomes = nested_cross_validation(search, table.X, table.y)
    expected = validation.nested(table, DEPTHS, validation.folds(len(table), 3), params)
    assert [(one.params["max_depth"], one.test_error) for one in outcomes] == [
        (depth, pytest.approx(error)) for depth, error in expected
    ]


def noisy_steps():
    rng = np.random.default_rng(0)
    X = rng.random((300, 2))
    return X, (X[:, 0] > 0.5) ^ (rng.random(300) < 0.1)


@pytest.mark.parametrize("grid", [{}, {"leaf_penalties": "auto"}])
def test_the_default_grids_find_the_one_true_split(grid):
    assert TreeClassifierCV(**grid).fit(*noisy_steps()).get_n_leaves() == 2


def test_the_default_depths_run_to_the_deepest_folds_tree():
    X, y = noisy_steps()
    search = TreeClassifierCV().fit(X, y)
    depths = [setting["max_depth"] for setting in search.cv_results_["params"]]
    deepest = max(
        TreeClassifier().fit(X[train], y[train]).get_depth() for train, _ in search.splits_
    )
    assert depths == list(range(deepest + 1))
    listed = TreeClassifierCV(max_depths=depths).fit(X, y)
    assert (listed.cv_results_["fold_errors"] == search.cv_results_["fold_errors"]).all()


def test_sorted_classes_are_spread_over_the_folds():
    y = np.repeat([0, 1, 2], 10)
    search = TreeClassifierCV().fit(y[:, None], y)
    assert [np.bincount(y[test]).tolist() for _, test in search.splits_] == [[2, 2, 2]] * 5


def test_errors_by_depth_equal_refitting():
    table, _ = PROBLEMS[0]
    table = replace(table, y=np.arange(len(table)) % 3, task="classification")
    train, test = table.take(np.arange(0, len(table), 2)), table.take(np.arange(1, len(table), 2))
    model = TreeClassifier(categorical=table.categorical).fit(train.X, train.y)
    expected = validation.errors_by_depth(train, test, range(model.get_depth() + 1), Params())
    assert model.errors_by_depth(test.X, test.y) == pytest.approx([e for _, e in expected.values()])


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"cv": 1}, "cv must be from 2"),
        ({"cv": "five"}, "cv must be a number of folds"),
        ({"cv": [([0], [999])]}, "rows 0 to 299"),
        ({"max_depths": []}, "max_depths must be"),
        ({"max_depths": 3}, "max_depths must be"),
        ({"leaf_penalties": [-1]}, "Each of leaf_penalties"),
    ],
)
def test_a_bad_grid_is_refused(params, message):
    with pytest.raises(UsageError, match=message):
        TreeClassifierCV(**params).fit(*noisy_steps())


def test_nesting_needs_three_folds():
    with pytest.raises(UsageError, match="3 or more folds"):
        nested_cross_validation(TreeClassifierCV(cv=2), *noisy_steps())
