"""Passes that are split over cores give what one pass gives."""

import numpy as np
import pytest

from pxml_ray.data.identity import row_hashes
from pxml_ray.data.near_copies import copy_groups
from pxml_ray.errors import InputError
from pxml_ray.runtime import cores
from pxml_ray.runtime.spool import IN_MEMORY, Spool
from pxml_ray.sparse import Csr, as_csr, check_csr, made_in_blocks, stack_rows, with_new_values


@pytest.fixture
def split(monkeypatch):
    monkeypatch.setattr(cores, "LEAST_THREADED_SIZE", 500)


@pytest.mark.parametrize("spool", [IN_MEMORY, Spool(1)])
@pytest.mark.parametrize("spare", [0, 2])
def test_rows_made_in_blocks(topics, split, spare, spool):
    X, rows = topics.X, np.random.default_rng(0).permutation(1500)[:1000]
    np.testing.assert_equal(made_in_blocks(X.take, rows, np.diff(X.indptr)[rows] + spare, spool), X.take(rows))


@pytest.mark.parametrize("spool", [IN_MEMORY, Spool(1)])
def test_values_changed_in_blocks(topics, split, spool):
    changed = with_new_values(topics.X, lambda block: block.with_data(2 * block.data), spool)
    np.testing.assert_equal(changed, topics.X.with_data(2 * topics.X.data))


def test_stacking_and_counting(topics, split):
    np.testing.assert_equal(stack_rows([topics.X.slice(*rows) for rows in [(0, 0), (0, 7), (7, 1500)]]), topics.X)
    np.testing.assert_equal(topics.Y.column_counts(), np.bincount(topics.Y.indices, minlength=300))


def test_near_copies(topics, request):
    X, Y = (stack_rows([each, each]) for each in (topics.X, topics.Y))
    X = X.with_data(X.data * np.linspace(1, 1.01, len(X.data)))
    expected = copy_groups(X, Y, row_hashes(X))
    assert len(set(expected)) < 1600
    request.getfixturevalue("split")
    np.testing.assert_equal(copy_groups(X, Y, row_hashes(X)), expected)


@pytest.mark.parametrize(
    ("array", "value", "fault"), [(0, -1, "row offsets"), (1, 10**6, "outside its width"), (2, np.nan, "NaN")]
)
def test_a_fault_is_found_in_any_range_of_rows(topics, split, array, value, fault):
    X, shape = topics.X, (topics.X.n_rows, topics.X.n_columns)
    assert as_csr(X.to_scipy(), "X").data.tolist() == X.data.tolist()
    for place in range(1, len(X[array]), len(X[array]) // 40):
        arrays = [each.copy() for each in X[:3]]
        arrays[array][place] = value
        with pytest.raises(InputError, match=fault):
            check_csr(Csr(*arrays, X.n_columns), "X", shape)
