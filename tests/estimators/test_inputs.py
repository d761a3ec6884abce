import numpy as np
import pandas as pd
import polars as pl
import pytest

from treeproof.errors import UsageError
from treeproof.estimators import TreeClassifier, TreeRegressor

LOANS = {
    "credit": ["poor", "fair", "good", "fair", "poor", "good", "fair", "poor"],
    "income": [10, 20, 30, 60, 70, 15, 80, 25],
}
SAFE = ["no", "no", "yes", "yes", "no", "yes", "yes", "no"]
TREE = """\
all rows
  credit = fair
    income <= 40 -> no (1 of 1 row)
    income > 40 -> yes (2 of 2 rows)
  credit = good -> yes (2 of 2 rows)
  credit = poor -> no (3 of 3 rows)"""

FORMS = {
    "mapping": dict,
    "pandas": pd.DataFrame,
    "pandas objects": lambda X: pd.DataFrame(X, dtype=object),
    "pandas nullable": lambda X: pd.DataFrame(X).convert_dtypes(),
    "pandas category": lambda X: pd.DataFrame(X).astype({"credit": "category"}),
    "pandas reindexed": lambda X: pd.DataFrame(X, index=range(len(X["credit"]), 0, -1)),
    "polars": pl.DataFrame,
    "polars category": lambda X: pl.DataFrame(X).cast({"credit": pl.Categorical}),
}
in_every_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


@in_every_form
@pytest.mark.parametrize("backend", ["reference", "naive", "sweep", "compiled"])
def test_text_splits_multiway_and_an_unseen_level_stops_at_its_node(form, backend):
    model = TreeClassifier(backend=backend).fit(form(LOANS), SAFE)
    assert model.export_text() == TREE
    assert model.feature_names_in_.tolist() == ["credit", "income"]
    new = form({"income": [90, 90, 5], "credit": ["fair", "unheard of", "good"], "id": [1, 2, 3]})
    assert model.predict(new).tolist() == ["yes", "no", "yes"]
    assert model.predict_proba(new).tolist() == [[0, 1], [0.5, 0.5], [0, 1]]


def test_rows_of_text_and_numbers_need_no_frame():
    rows = list(zip(*LOANS.values(), strict=True))
    text = TreeClassifier().fit(rows, SAFE).export_text()
    assert text == TREE.replace("credit", "x0").replace("income", "x1")


def test_numbers_listed_as_categorical_split_multiway():
    model = TreeRegressor(categorical=["zip"]).fit({"zip": [10, 20, 30]}, [1.0, 5.0, 3.0])
    assert model.get_depth() == 1
    assert model.predict({"zip": [20, 21]}).tolist() == [5.0, 3.0]


@in_every_form
@pytest.mark.parametrize("column", LOANS)
def test_a_missing_value_is_refused_by_column_and_row(form, column):
    gappy = form(LOANS | {column: [*LOANS[column][:5], None, *LOANS[column][6:]]})
    with pytest.raises(UsageError, match=f"missing value.* in column '{column}', row 5"):
        TreeClassifier().fit(gappy, SAFE)
    with pytest.raises(UsageError, match=f"missing value.* in column '{column}', row 5"):
        TreeClassifier().fit(form(LOANS), SAFE).predict(gappy)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1, 2], [3, -np.inf]], [0, 1], "infinite value .* in column 1, row 1"),
        ([[1], ["two"], [3]], [0, 1, 0], "mixes text and numbers in column 0, row 1"),
        ({"a": ["1.5", "2.5"]}, [0, 1], "numbers that are stored as text in column 'a'"),
        ({"a": [*map(str, range(20)), "1O"]}, [0] * 21, "'1O' in column 'a', row 20"),
        (pd.DataFrame({"day": pd.date_range("2020", periods=2)}), [0, 1], "neither text nor"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [0], "more than one column named 'a'"),
        ({"a": [1, 2], "b": [1]}, [0, 1], "differ in length"),
        ([1, 2], [0, 1], "must have rows and columns"),
        ([[1], [2]], [0], "one value for each of X's 2 rows"),
        ([[1], [2]], ["a", None], "y has a missing value in row 1"),
        ([[1], [2]], [0, 0.5], "use a regressor"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(X, y, message):
    with pytest.raises(UsageError, match=message):
        TreeClassifier().fit(X, y)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ({"credit": ["fair"]}, "lacks columns that the tree was fitted on: 'income'"),
        ({"credit": [1], "income": [1]}, "fitted on text"),
        ({"credit": ["fair"], "income": ["1"]}, "fitted on numbers"),
    ],
)
def test_rows_unlike_the_training_rows_are_refused(X, message):
    with pytest.raises(UsageError, match=message):
        TreeClassifier().fit(LOANS, SAFE).predict(X)


@pytest.mark.parametrize("backend", ["sweep", "compiled"])
def test_no_rows_give_no_predictions(backend):
    model = TreeClassifier(backend=backend).fit([[0], [1]], ["a", "b"])
    assert model.predict_proba(np.empty((0, 1))).shape == (0, 2)
