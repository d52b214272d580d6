import numpy as np

from pxml_ray.params import Params
from pxml_ray.ranking.scaling import Scalings
from pxml_ray.ranking.sources.centroids import build_indexes
from pxml_ray.ranking.training_rows import Training
from pxml_ray.ranking.training_set import TrainingSet
from pxml_ray.sparse import NO_VALUES
from pxml_ray.workers.threads import ThreadWorkers


def test_the_two_indexes_are_those_of_the_fitting_rows_and_of_all_rows(topics):
    data, order = TrainingSet.of_matrices(topics.X, topics.Y), np.arange(1500)
    scalings = Scalings.fit(data, order, 1500, 0.75)

    def indexes(n_rows, n_fitting):
        training = Training.of(data, order[:n_rows], n_fitting, scalings, NO_VALUES, Params.resolve(), ThreadWorkers(1))
        return [each.lists.expanded().to_scipy().toarray() for each in build_indexes(("features",), training)]

    (before, after), (fitting,), (every,) = indexes(1500, 1470), indexes(1470, 1470), indexes(1500, 1500)
    assert 0 < (before != after).any(axis=0).sum() < 150
    np.testing.assert_array_equal(before, fitting)
    np.testing.assert_array_equal(after, every)
