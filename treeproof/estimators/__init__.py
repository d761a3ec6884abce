"""The lectures' trees, with scikit-learn's conventions. They need only NumPy."""

from treeproof.estimators.columns import Categories
from treeproof.estimators.cross_validation import (
    TreeClassifierCV,
    TreeRegressorCV,
    nested_cross_validation,
)
from treeproof.estimators.trees import TreeClassifier, TreeRegressor, from_dict, from_json

__all__ = [
    "Categories",
    "TreeClassifier",
    "TreeClassifierCV",
    "TreeRegressor",
    "TreeRegressorCV",
    "from_dict",
    "from_json",
    "nested_cross_validation",
]
