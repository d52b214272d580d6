import numpy as np
import pytest

from pxml_ray.dots import new_probe
from pxml_ray.forest import fill_leaves, grow
from pxml_ray.forest.trees import find_leaves
from pxml_ray.params import Params
from pxml_ray.sparse import as_csr


def walk(trees, row):
    margins, link = trees.separators.to_scipy() @ row + trees.biases, trees.roots[0]
    while link >= 0:
        link = trees.children[2 * link + (margins[link] > 0)]
    return ~link


def test_rows_walk_to_the_leaves_they_grew_in(topics):
    tree, leaf_of_row = grow(topics.X, topics.Y, Params.resolve(method="fastxml"), 0)
    reached = find_leaves(tree, topics.X, new_probe(topics.X.n_columns))[:, 0]
    assert tree.n_leaves > 50
    np.testing.assert_array_equal(reached, leaf_of_row)
    assert [walk(tree, row) for row in topics.X.slice(0, 30).to_scipy().toarray()] == reached[:30].tolist()


def test_leaves_hold_label_frequencies(topics):
    tree, leaf_of_row = grow(topics.X, topics.Y, Params.resolve(method="fastxml"), 0)
    Y = topics.Y.to_scipy().toarray()
    expected = [Y[leaf_of_row == leaf].mean(axis=0) for leaf in range(tree.n_leaves)]
    np.testing.assert_allclose(fill_leaves(tree, leaf_of_row, topics.Y, 1000, None).to_scipy().toarray(), expected)


def test_identical_rows_make_one_leaf():
    tree, _ = grow(as_csr(np.ones((100, 3))), as_csr(np.eye(100)), Params.resolve(), 0)
    assert tree.n_leaves == 1


@pytest.mark.parametrize("method", ["pfastrexml", "pfastrexml+"])
@pytest.mark.parametrize("change", [{"propensity_a": 0.9}, {"propensity_b": 6}, {"c_delta": 2}, {"c_rank": 5}], ids=str)
def test_each_tuned_parameter_changes_the_trees(topics, method, change):
    first, again, changed = (topics.fit(method=method, n_trees=1, **given).parts.forest for given in ({}, {}, change))
    np.testing.assert_array_equal(first.trees.separators.data, again.trees.separators.data)
    assert not np.array_equal(first.trees.separators.indices, changed.trees.separators.indices)
