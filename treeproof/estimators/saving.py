"""A fitted tree as plain data. The tree is a set of flat lists, so its depth costs no recursion."""

from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from treeproof.backends.encoding import Encoding
from treeproof.backends.tree import LEAF, Tree
from treeproof.errors import UsageError
from treeproof.reference.problem import Array, Params

FORMAT, VERSION = "treeproof-model", 1
PARAMS = [field.name for field in fields(Params)]
COLUMNS = [field.name for field in fields(Tree)]


class Saved(NamedTuple):
    tree: Tree
    encoding: Encoding
    names: list[str] | None
    params: dict[str, Any]


def dump(saved: Saved) -> dict[str, Any]:
    tree, encoding, names, params = saved
    columns = {name: getattr(tree, name).tolist() for name in COLUMNS}
    columns["threshold"] = [None if cut != cut else cut for cut in columns["threshold"]]
    return {
        "format": FORMAT,
        "version": VERSION,
        "params": {name: np.asarray(params[name]).item() for name in PARAMS},
        "feature_names": names,
        "levels": [None if levels is None else list(levels) for levels in encoding.levels],
        "classes": None if encoding.labels is None else encoding.labels.tolist(),
        "tree": columns,
    }


def load(document: Any) -> Saved:
    """Everything is checked, since the compiled backend trusts a tree's indices."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UsageError("This is not a model that treeproof saved.")
    if document.get("version") != VERSION:
        raise UsageError(
            f"This model has format version {document.get('version')!r}, "
            f"and this treeproof reads version {VERSION}."
        )
    try:
        encoding = _encoding(document["levels"], document["classes"])
        names = document["feature_names"]
        if names is not None:
            _require(_distinct(names, (str,)) and len(names) == len(encoding.levels), "names")
        params = {name: document["params"][name] for name in PARAMS}
        return Saved(_tree(document["tree"], encoding), encoding, names, params)
    except KeyError as error:
        raise UsageError(f"The saved model is damaged: it lacks {error}.") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise UsageError(f"The saved model is damaged: {error}.") from None


def _encoding(all_levels: Any, classes: Any) -> Encoding:
    scalars = (str, int, float)
    _require(all(item is None or _distinct(item, scalars) for item in all_levels), "levels")
    _require(len(all_levels) > 0, "levels")
    _require(classes is None or _distinct(classes, scalars), "classes")
    levels = tuple(None if item is None else tuple(item) for item in all_levels)
    return Encoding(levels, None if classes is None else np.array(classes))


def _distinct(values: Any, kinds: tuple[type, ...]) -> bool:
    plain = isinstance(values, list) and all(isinstance(value, kinds) for value in values)
    return plain and 0 < len(set(values)) == len(values)


def _tree(columns: Any, encoding: Encoding) -> Tree:
    nodes, arrays = len(columns["feature"]), {}
    for name in COLUMNS:
        counts = name == "value" and encoding.labels is not None
        whole = counts or name not in ("threshold", "loss", "value")
        arrays[name] = array = np.array(columns[name], dtype=None if whole else np.float64)
        _require(array.shape == ((nodes, encoding.classes) if counts else (nodes,)), name)
        _require(array.dtype.kind == "i" if whole else not np.isinf(array).any(), name)
    tree = Tree(**arrays)
    _check_shape(tree, len(encoding.levels))
    _check_splits(tree, np.array([len(levels or ()) for levels in encoding.levels]))
    _require((tree.rows > 0).all() and (tree.loss >= 0).all(), "rows or loss")
    if encoding.labels is None:
        _require(not np.isnan(tree.value).any(), "value")
    else:
        _require(tree.value.min() >= 0 and (tree.value.sum(axis=1) == tree.rows).all(), "value")
    return tree


def _check_shape(tree: Tree, width: int) -> None:
    _require(((tree.feature >= LEAF) & (tree.feature < width)).all(), "feature")
    forks = (tree.branches >= 2) & (tree.branches < len(tree))
    _require(np.where(tree.feature == LEAF, tree.branches == 0, forks).all(), "branches")
    _require(tree.branches.sum() == len(tree) - 1, "branches")
    _require((tree.parent < np.arange(len(tree))).all(), "branches")


def _check_splits(tree: Tree, level_counts: Array) -> None:
    by_threshold = (tree.feature != LEAF) & (level_counts[tree.feature] == 0)
    _require((np.isnan(tree.threshold) != by_threshold).all(), "threshold")
    _require((tree.branches[by_threshold] == 2).all(), "branches")
    parent, level = tree.parent[1:], tree.level[1:]
    known = (level >= 0) & (level < level_counts[tree.feature[parent]])
    _require(np.where(by_threshold[parent], level == -1, known).all(), "level")
    rising = (np.diff(level) > 0) | (np.diff(parent) > 0) | (level[1:] == -1)
    _require(rising.all(), "level")


def _require(holds: Any, part: str) -> None:
    if not holds:
        raise ValueError(f"the entry for {part} does not fit the rest")
