import numpy as np
import pytest

from pxml_ray.params import Params
from pxml_ray.ranking import sizing
from pxml_ray.ranking.forest import fill_leaves, subtrees, tops
from pxml_ray.ranking.forest.growth import grow_tree
from pxml_ray.ranking.forest.members import leaves_of_rows
from pxml_ray.ranking.forest.trees import check_links, find_leaves
from pxml_ray.ranking.training import train_ranker
from pxml_ray.ranking.training_set import TrainingSet
from pxml_ray.runtime import cores
from pxml_ray.sparse import NO_VALUES, as_csr, stack_rows
from pxml_ray.sparse.dots import new_probe
from pxml_ray.workers import blocks
from pxml_ray.workers.checkpoints import Checkpoints
from pxml_ray.workers.threads import ThreadWorkers


def grow(X, Y):
    return subtrees.grow_trees(X, Y, Params.resolve(method="fastxml", n_trees=1), ThreadWorkers(1))


def walk(trees, row):
    margins, link = trees.separators.expanded().to_scipy() @ row + trees.biases, trees.roots[0]
    while link >= 0:
        link = trees.children[2 * link + (margins[link] > 0)]
    return ~link


def test_rows_walk_to_the_leaves_they_grew_in(topics):
    tree, members = grow(topics.X, topics.Y)
    leaf_of_row = members.transposed().indices
    reached = find_leaves(tree, topics.X, new_probe(topics.X.n_columns))[:, 0]
    assert tree.n_leaves > 50
    np.testing.assert_array_equal(reached, leaf_of_row)
    assert [walk(tree, row) for row in topics.X.slice(0, 30).to_scipy().toarray()] == reached[:30].tolist()


def test_leaves_hold_label_frequencies(topics):
    tree, members = grow(topics.X, topics.Y)
    leaf_of_row = members.transposed().indices
    Y = topics.Y.to_scipy().toarray()
    expected = [Y[leaf_of_row == leaf].mean(axis=0) for leaf in range(tree.n_leaves)]
    leaves = fill_leaves(members, topics.Y, 1000, NO_VALUES, ThreadWorkers(1))
    np.testing.assert_allclose(leaves.expanded().to_scipy().toarray(), expected, rtol=2**-8)


def test_rows_outside_a_trees_sample_are_members_of_the_leaves_they_reach(topics):
    params = Params.resolve(n_trees=2, shortlist_size=64)
    trees, members = subtrees.grow_trees(topics.X, topics.Y, params, ThreadWorkers(1), share=0.5)
    reached = find_leaves(trees, topics.X, new_probe(topics.X.n_columns))
    np.testing.assert_array_equal(members.transposed().indices.reshape(-1, 2), reached)
    assert 1.5 < subtrees.grow_trees(topics.X, topics.Y, params, ThreadWorkers(1))[0].n_leaves / trees.n_leaves < 2.5


class CountingWorkers(ThreadWorkers):
    def feed(self, take, stage, job, shared, items, *options):
        self.jobs = [*getattr(self, "jobs", []), (stage, len(items))]
        super().feed(take, stage, job, shared, items, *options)


@pytest.fixture
def small_jobs(monkeypatch):
    """No job grows a tree from over 200 rows. Gives the number of rows that each did use."""
    sizes = []
    monkeypatch.setattr(sizing, "_MOST_TREE_JOB_ENTRIES", 0)
    monkeypatch.setattr(sizing, "_WHOLE_TREE_ENTRIES_PER_COLUMN", 0)
    monkeypatch.setattr(sizing, "_LEAST_TREE_JOB_ROWS", 200)
    for module in tops, subtrees:
        monkeypatch.setattr(module, "grow_tree", lambda *given: sizes.append(len(given[2])) or grow_tree(*given))
    return sizes


@pytest.mark.parametrize("method", ["pfastrexml", "pfastrexml+"])
def test_the_number_of_blocks_and_workers_leaves_no_trace(topics, method, small_jobs, monkeypatch):
    params, few, many = Params.resolve(method=method, n_trees=2), CountingWorkers(1), CountingWorkers(2)
    expected = train_ranker(TrainingSet.of_matrices(topics.X, topics.Y), params, few).stored().arrays
    monkeypatch.setattr(blocks, "_WORK_PER_JOB", 2000)
    np.testing.assert_equal(
        train_ranker(TrainingSet.of_matrices(topics.X, topics.Y), params, many).stored().arrays, expected
    )
    assert sum(n_jobs for _, n_jobs in many.jobs) > sum(n_jobs for _, n_jobs in few.jobs)


def test_a_large_tree_is_grown_by_small_jobs_and_its_rows_walk_to_their_leaves(topics, small_jobs):
    workers = CountingWorkers(1)
    trees, members = subtrees.grow_trees(topics.X, topics.Y, Params.resolve(method="fastxml", n_trees=2), workers)
    check_links(trees)
    assert max(small_jobs) == 200
    assert [stage for stage, _ in workers.jobs].count("Growing tree tops") >= 2
    assert trees.n_leaves > 100
    reached = find_leaves(trees, topics.X, new_probe(topics.X.n_columns))
    np.testing.assert_array_equal(reached.ravel(), members.transposed().indices)


@pytest.mark.parametrize("is_large", [False, True])
def test_held_out_rows_are_members_but_no_tree_or_leaf_learns_from_them(topics, is_large, request, monkeypatch):
    def grown(X):
        trees, members = subtrees.grow_trees(X, Y, Params.resolve(n_trees=3, shortlist_size=64), ThreadWorkers(1), 0.5)
        np.testing.assert_array_equal(leaves_of_rows(members), find_leaves(trees, X, new_probe(X.n_columns)))
        return trees, fill_leaves(members, Y, 64, NO_VALUES, ThreadWorkers(1))

    if is_large:
        request.getfixturevalue("small_jobs")
        monkeypatch.setattr(cores, "LEAST_THREADED_SIZE", 500)
    fitting, Y = topics.X.slice(0, 1400), topics.Y.slice(0, 1400)
    np.testing.assert_equal(grown(topics.X), grown(stack_rows([fitting, topics.test_X.slice(0, 100)])))


def test_a_large_node_that_no_separator_splits_is_a_leaf(small_jobs):
    tree, members = grow(as_csr(np.ones((500, 3))), as_csr(np.eye(500)))
    assert (tree.n_leaves, len(members.indices), small_jobs) == (1, 500, [200])


def test_a_training_with_sampled_tops_resumes_from_its_checkpoints(topics, small_jobs, tmp_path):
    def train():
        workers = ThreadWorkers(1, checkpoints=Checkpoints(tmp_path))
        return train_ranker(TrainingSet.of_matrices(topics.X, topics.Y), Params.resolve(n_trees=1), workers)

    first, n_jobs = train(), len(small_jobs)
    np.testing.assert_equal(train().stored().arrays, first.stored().arrays)
    assert len(small_jobs) == n_jobs


def test_identical_rows_make_one_leaf():
    tree, _ = grow(as_csr(np.ones((100, 3))), as_csr(np.eye(100)))
    assert tree.n_leaves == 1


@pytest.mark.parametrize("method", ["pfastrexml", "pfastrexml+"])
@pytest.mark.parametrize("change", [{"propensity_a": 0.9}, {"propensity_b": 6}, {"c_delta": 2}, {"c_rank": 5}], ids=str)
def test_each_tuned_parameter_changes_the_trees(topics, method, change):
    first, again, changed = (
        forest_of(topics.fit(method=method, n_trees=1, **given).method) for given in ({}, {}, change)
    )
    np.testing.assert_array_equal(first.trees.separators.content, again.trees.separators.content)
    assert not np.array_equal(first.trees.separators.indptr, changed.trees.separators.indptr)


def forest_of(method):
    return method.sources.members["forest"].forest if hasattr(method, "sources") else method.forest
