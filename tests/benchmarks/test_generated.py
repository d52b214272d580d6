import numpy as np
import pytest

from benchmarks.generated import Generator, Shape
from pxml_ray import PfastreXML

SHAPE = Shape(n_rows=4000, n_features=20_000, n_labels=2000, features_a_row=30, labels_a_row=2.5)


@pytest.fixture(scope="module")
def rows():
    return Generator(SHAPE).training_rows()


def test_it_has_the_shape_and_a_long_tail(rows):
    X, Y = rows
    assert (X.shape, Y.shape) == ((4000, 20_000), (4000, 2000))
    assert (X.nnz / 4000, Y.nnz / 4000) == pytest.approx((30, 2.5), rel=0.05)
    assert Y.getnnz(axis=0).max() > 50 * np.median(Y.getnnz(axis=0))


def test_the_seed_decides_the_rows(rows):
    same, other = (Generator(SHAPE._replace(n_rows=100), seed).training_rows()[0] for seed in (0, 1))
    assert (same != rows[0][:100]).nnz == 0 < (other != rows[0][:100]).nnz


def test_it_can_be_learnt_but_not_perfectly(rows):
    assert 0.3 < PfastreXML().fit(*rows).evaluate(*Generator(SHAPE).test_rows(500), tail_weight=0)["P@1"] < 0.95
