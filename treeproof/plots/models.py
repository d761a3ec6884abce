"""From an estimator, and rows as it takes them, to a picture."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from treeproof.backends.encoding import Coded
from treeproof.errors import UsageError
from treeproof.estimators.base import TreeEstimator
from treeproof.estimators.settings import amount
from treeproof.plots import canvas, curves, diagram, surfaces
from treeproof.reference.problem import Array


def plot_tree(model: TreeEstimator, max_leaves: int = diagram.MOST_LEAVES) -> canvas.Picture:
    """A larger tree is folded to `max_leaves` boxes, opening the nodes with most rows first."""
    if max_leaves < 1:
        raise UsageError(f"max_leaves must be 1 or more, not {max_leaves!r}.")
    return diagram.draw(model.wording(), max_leaves)


def plot_regions(model: TreeEstimator, X: Any, y: Any, ax: Axes | None = None) -> Figure:
    """What a tree of two features predicts everywhere, under the rows X and y."""
    rows = _rows(model, X, y, "plot_regions", features=2)
    ax = canvas.axes(ax)
    surfaces.draw_regions(ax, model.wording(), rows.X, rows.y, _name(y))
    return canvas.figure_of(ax)


def plot_steps(model: TreeEstimator, X: Any, y: Any, ax: Axes | None = None) -> Figure:
    """What a regression tree of one feature predicts everywhere, over the rows X and y."""
    if model.task != "regression":
        raise UsageError("plot_steps draws a regressor; for a classifier, see plot_regions.")
    rows = _rows(model, X, y, "plot_steps", features=1)
    ax = canvas.axes(ax)
    surfaces.draw_steps(ax, model.wording(), rows.X, rows.y, _name(y))
    return canvas.figure_of(ax)


def plot_depths(
    model: TreeEstimator, X: Any = None, y: Any = None, ax: Axes | None = None
) -> Figure:
    """The error if the tree were cut at each depth, on held-out X and y and on its training rows.

    A cross-validated estimator needs no rows: it shows each depth's lowest validation error.
    """
    if X is None:
        depths, errors = _validation_curve(model)
    else:
        errors = {"held out": model.errors_by_depth(X, y)}
        errors["training"] = curves.training_errors(model.tree_)
        depths = np.arange(model.get_depth() + 1)
    ax = canvas.axes(ax)
    curves.draw_depths(ax, depths, errors, model.task)
    return canvas.figure_of(ax)


def plot_pruning(
    model: TreeEstimator, leaf_penalty: float | None = None, ax: Axes | None = None
) -> Figure:
    """The subtree that each λ would prune the tree to, with `leaf_penalty` marked."""
    if leaf_penalty is not None:
        amount("leaf_penalty", leaf_penalty)
    path = model.pruning_path()
    ax = canvas.axes(ax)
    curves.draw_pruning(ax, path, model.task, leaf_penalty)
    return canvas.figure_of(ax)


def _rows(model: TreeEstimator, X: Any, y: Any, picture: str, features: int) -> Coded:
    rows = model.coded(X, y)
    if model.n_features_in_ != features:
        raise UsageError(
            f"{picture} has room for {'one feature' if features == 1 else 'two features'}, and "
            f"this tree was fitted on {model.n_features_in_}. Fit one on the columns to draw."
        )
    if not len(rows):
        raise UsageError(f"{picture} needs at least one row.")
    return rows


def _validation_curve(model: TreeEstimator) -> tuple[Array, dict[str, Array]]:
    results = getattr(model, "cv_results_", {"params": [], "mean_error": []})
    lowest: dict[int, float] = {}
    for setting, error in zip(results["params"], results["mean_error"], strict=True):
        if (depth := setting["max_depth"]) is not None:
            lowest[depth] = min(error, lowest.get(depth, error))
    if not lowest:
        raise UsageError("plot_depths needs held-out X and y, or a fitted search over depths.")
    depths, errors = map(np.array, zip(*sorted(lowest.items()), strict=True))
    return depths, {"validation": errors}


def _name(y: Any) -> str:
    return str(getattr(y, "name", None) or "y")
