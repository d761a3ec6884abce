"""What `treeproof fit` prints."""

from treeproof.backends.wording import visible
from treeproof.estimators import TreeClassifierCV, TreeRegressorCV
from treeproof.estimators.base import TreeEstimator
from treeproof.reference.problem import Task

MOST_LINES = 100


def summary(model: TreeEstimator, target: str, full: bool) -> str:
    tree = model.tree_
    fitting = max(1, sum(tier.stop <= MOST_LINES for tier in tree.tiers) - 1)
    shown = tree.depth if full else min(fitting, tree.depth)
    lines = [model.export_text(shown)]
    if shown < tree.depth:
        lines.append(f"(Cut at depth {shown}; --full prints the rest.)")
    facts = {
        "Target": f"{visible(target)} ({model.task}, by {model.get_params()['criterion']})",
        "Table": f"rows {tree.rows[0]:,}, features {model.n_features_in_:,}",
        "Tree": f"depth {tree.depth}, leaves {tree.n_leaves:,}",
        "Training error": _error(tree.training_error, model.task),
    }
    if isinstance(model, TreeClassifierCV | TreeRegressorCV):
        facts |= _search(model)
    return "\n".join([*lines, "", *(f"{name + ':':18}{fact}" for name, fact in facts.items())])


def _search(model: TreeClassifierCV | TreeRegressorCV) -> dict[str, str]:
    tried = model.cv_results_["params"]
    chosen = [
        f"--{name.replace('_', '-')} {value}"
        for name, value in model.best_params_.items()
        if any(setting[name] != value for setting in tried)
    ]
    facts = {"Validation error": f"{_error(model.best_error_, model.task)}, over {model.cv} folds"}
    if chosen:
        facts["Chosen"] = f"{' '.join(chosen)}, of {len(tried):,} settings"
    return facts


def _error(error: float, task: Task) -> str:
    if task == "classification":
        return f"{error:.2%} (accuracy {1 - error:.2%})"
    return f"{error:.6g} (mean squared; its root is {error**0.5:.6g})"
