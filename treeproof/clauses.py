"""The clauses of the specification, most basic first, and the variants that each is tested in."""

from collections.abc import Collection
from dataclasses import dataclass

VARIANTS = tuple(
    f"{columns}-{task}"
    for columns in ("numeric", "categorical", "mixed")
    for task in ("classification", "regression")
)
FUNCTIONS_VARIANT = "functions"


@dataclass(frozen=True)
class Clause:
    id: str
    rule: str
    variants: tuple[str, ...]
    needs: tuple[str, ...] = ()
    """Words that a backend must support, beyond its variant's. `a|b` means either."""

    @property
    def required(self) -> bool:
        return not self.id.startswith("robust.")

    def lacks(self, variant: str, supports: Collection[str]) -> str | None:
        """What keeps this clause from being tested in a variant, if anything."""
        if variant not in self.variants:
            return variant
        words = [] if variant == FUNCTIONS_VARIANT else variant.split("-")
        for need in (*words, *self.needs):
            if not any(word in supports for word in need.split("|")):
                return need.replace("|", " or ")
        return None


def _variants(*words: str) -> tuple[str, ...]:
    return tuple(variant for variant in VARIANTS if set(words) <= set(variant.split("-")))


def _function(id: str, rule: str, *needs: str) -> Clause:
    return Clause(id, rule, (FUNCTIONS_VARIANT,), (id, *needs))


# Mixed tables add one question only: whether the two kinds of split compete fairly.
_UNMIXED = _variants("numeric") + _variants("categorical")
_CLASSES = _variants("numeric", "classification") + _variants("categorical", "classification")
_MEANS = _variants("numeric", "regression") + _variants("categorical", "regression")
_OWN_FIT = ("numeric", "regression", "max_depth")

_CLAUSES = (
    Clause("leaf.majority", "A leaf predicts the most common label among its rows.", _CLASSES),
    Clause("leaf.mean", "A regression leaf predicts the mean of its rows' targets.", _MEANS),
    Clause(
        "leaf.probability",
        "A leaf's class shares are its probabilities.",
        _CLASSES,
        ("probabilities",),
    ),
    Clause(
        "split.best",
        "Every split has the lowest size-weighted loss among the candidates, at every depth.",
        VARIANTS,
    ),
    Clause(
        "split.midpoint",
        "A threshold lies halfway between adjacent distinct values among the node's rows.",
        _variants("numeric"),
    ),
    Clause(
        "split.multiway",
        "A categorical feature gets one branch per value, and is not used again below.",
        _variants("categorical"),
    ),
    Clause("stop.exhausted", "A node that is pure or has no candidate is a leaf.", _UNMIXED),
    Clause("stop.zero_gain", "Any other node splits, even at zero gain.", _UNMIXED),
    Clause(
        "stop.depth",
        "No leaf is deeper than the maximum depth. Depth counts edges, and 0 is one leaf.",
        _UNMIXED,
        ("max_depth",),
    ),
    Clause(
        "stop.min_gain",
        "A node is a leaf if its best split gains less than the minimum gain.",
        _UNMIXED,
        ("min_gain",),
    ),
    Clause(
        "stop.min_samples",
        "A node with too few rows is a leaf, and no branch gets too few rows.",
        _UNMIXED,
        ("min_samples_split|min_samples_leaf",),
    ),
    Clause(
        "prune.total",
        "A tree's total is its training error plus λ for each leaf.",
        _UNMIXED,
        ("leaf_penalty", "leaves"),
    ),
    Clause(
        "prune.optimal",
        "Pruning keeps the subtree with the lowest total.",
        _UNMIXED,
        ("leaf_penalty",),
    ),
    _function("cv.folds", "K folds of nearly equal size hold out every row exactly once."),
    _function("cv.select", "The depth with the lowest mean validation error wins.", *_OWN_FIT),
    _function("cv.nested", "No held-out row is trained on, or used to choose a depth.", *_OWN_FIT),
    _function("metric.entropy", "Entropy is Σ p·log(1/p) over the classes' shares."),
    _function("metric.gini", "Gini impurity is 1 − Σ p² over the classes' shares."),
    _function("metric.accuracy", "Accuracy is the share of predictions that are right."),
    _function(
        "metric.precision", "Precision is the share of a class's predictions that are right."
    ),
    _function("metric.recall", "Recall is the share of a class's rows that are found."),
    _function("metric.rmse", "RMSE is the square root of the mean squared error."),
    _function("metric.mae", "MAE is the mean absolute error."),
    Clause(
        "robust.unseen_category",
        "A level that a node never saw gets that node's own prediction.",
        _variants("categorical"),
    ),
    Clause(
        "robust.string_labels", "Labels may be text or negative, and levels may be text.", _CLASSES
    ),
    Clause("robust.shuffled_index", "A data frame's index changes nothing.", _UNMIXED),
    Clause("robust.inputs_unchanged", "Fitting and predicting leave their inputs alone.", _UNMIXED),
    Clause("robust.refit", "A second fit forgets the first.", _UNMIXED),
    Clause(
        "robust.few_values",
        "Few rows or few distinct values change neither the task nor a column's kind.",
        _UNMIXED,
    ),
    Clause(
        "robust.extremes",
        "Huge, tiny and nearly equal numbers are handled exactly.",
        _variants("numeric"),
    ),
    Clause("robust.deep_tree", "A tree may be thousands of levels deep.", _CLASSES[:1]),
)
CLAUSES = {clause.id: clause for clause in _CLAUSES}

CONVENTIONS: dict[str, tuple[str, ...]] = {
    "threshold": ("midpoint", "lower", "upper", "elsewhere"),
    "zero_gain": ("split", "stop", "idle"),
    "depth": ("edges", "one_fewer", "one_more"),
    "categories": ("multiway", "one_vs_rest", "ordered", "subset"),
    "pruning": ("bottom_up", "top_down"),
}
"""Consistent departures that a rubric may allow. The first value of each is the lectures'."""
