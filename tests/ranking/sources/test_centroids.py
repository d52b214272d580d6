import numpy as np
import pytest

from pxml_ray.params import Params
from pxml_ray.ranking.scaling import Scalings
from pxml_ray.ranking.sources import centroids
from pxml_ray.ranking.training_rows import Training
from pxml_ray.ranking.training_set import TrainingSet
from pxml_ray.sparse import NO_VALUES, as_csr
from pxml_ray.workers.threads import ThreadWorkers


def indexes(data, n_rows, n_fitting):
    order = np.arange(data.Y.n_rows)
    scalings = Scalings.fit(data, order, len(order), 0.75)
    training = Training.of(data, order[:n_rows], n_fitting, scalings, NO_VALUES, Params.resolve(), ThreadWorkers(1))
    return [each.lists.expanded().to_scipy().toarray() for each in centroids.build_indexes(("features",), training)]


def test_the_two_indexes_are_those_of_the_fitting_rows_and_of_all_rows(topics):
    data = TrainingSet.of_matrices(topics.X, topics.Y)
    before, after = indexes(data, 1500, 1470)
    assert 0 < (before != after).any(axis=0).sum() < 150
    np.testing.assert_array_equal([before], indexes(data, 1470, 1470))
    np.testing.assert_array_equal([after], indexes(data, 1500, 1500))


@pytest.mark.parametrize(("rows_per_place", "length"), [(100, 48), (4, 75), (1, 128)])
def test_a_feature_of_every_label_lists_more_of_them_among_more_rows(monkeypatch, rows_per_place, length):
    monkeypatch.setattr(centroids, "_ROWS_PER_PLACE", rows_per_place)
    data = TrainingSet.of_matrices(as_csr(np.column_stack([np.ones(300), np.eye(300)])), as_csr(np.eye(300)))
    assert np.count_nonzero(indexes(data, 300, 300)[0][0]) == length


def test_ties_do_not_depend_on_which_labels_the_held_out_rows_have():
    labels = np.eye(100)[[*range(100), *range(0, 100, 2)]]
    data = TrainingSet.of_matrices(as_csr(np.ones((150, 1)) * [1, 0]), as_csr(labels))
    assert np.flatnonzero(indexes(data, 150, 100)[0][0]).tolist() == list(range(48))
