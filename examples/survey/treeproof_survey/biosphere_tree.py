"""biosphere's regression tree, which has scikit-learn's interface already."""

from importlib.metadata import version

from biosphere import DecisionTree

from treeproof.backends.estimator import EstimatorBackend
from treeproof.contract import Backend, hookimpl


@hookimpl
def treeproof_backends() -> Backend:
    return EstimatorBackend(
        "biosphere",
        regressor=DecisionTree,
        version=version("biosphere"),
        max_features=None,
        min_samples_split=1,  # it splits only a node with more rows than this
    )
