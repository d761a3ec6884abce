from dataclasses import replace

import numpy as np
import pytest

from tests.backends.tables import random_problem
from treeproof.backends import pruning
from treeproof.backends.own import FlatBackend


@pytest.mark.parametrize("seed", range(30))
def test_the_path_lists_the_subtree_that_each_penalty_chooses(seed):
    table, params = random_problem(seed, most_rows=60)
    tree = FlatBackend("sweep").fit(table, replace(params, leaf_penalty=0)).tree
    path = pruning.path(tree)
    assert path.n_leaves[-1] == 1
    assert (np.diff(path.n_leaves) < 0).all()
    ends = np.append(path.leaf_penalties[1:], 2 * path.leaf_penalties[-1] + 1)
    for low, high, leaves, error in zip(path[0], ends, path.n_leaves, path.errors, strict=True):
        pruned = pruning.prune(tree, (low + high) / 2)
        assert (pruned.n_leaves, pruned.training_error) == (leaves, pytest.approx(error))
