import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from pxml_ray.errors import InputError
from pxml_ray.holdout import held_out_rows
from pxml_ray.jit import frozen
from pxml_ray.sparse import NO_VALUES, Csr, as_csr, stack_rows
from pxml_ray.sparse.pieces import column_offsets, gather_columns, piece_of
from pxml_ray.tally import pruned_means

tables = arrays(
    np.float32, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.sampled_from([0, 0, 1, -1, 3])
)


def dense(matrix):
    return matrix.to_scipy().toarray()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(tables)
def test_operations_agree_with_numpy(table):
    matrix = as_csr(table)
    np.testing.assert_array_equal(dense(matrix.transposed()), table.T)
    np.testing.assert_array_equal(dense(matrix.take(np.array([-1, 0]))), table[[-1, 0]])
    np.testing.assert_array_equal(dense(stack_rows([matrix, matrix.slice(0, 1)])), np.vstack([table, table[:1]]))
    np.testing.assert_array_equal(dense(matrix.where(matrix.data > 0)), np.maximum(table, 0))
    np.testing.assert_array_equal(matrix.data[matrix.positions_by_column()], matrix.transposed().data)
    np.testing.assert_array_equal(as_csr(table > 0).contains(matrix), matrix.data > 0)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(tables, st.integers(1, 4))
def test_pruned_means_keep_the_largest(table, limit):
    means = table.mean(axis=0)
    kept = dense(pruned_means(as_csr(np.ones((1, len(table)))), as_csr(table), limit))[0]
    np.testing.assert_allclose(kept[kept != 0], means[kept != 0], atol=1e-6)
    np.testing.assert_allclose(np.sort(abs(kept))[-limit:], np.sort(abs(means))[-limit:], atol=1e-6)
    assert np.count_nonzero(kept) <= limit


@settings(derandomize=True, deadline=None, max_examples=60)
@given(tables, st.data())
def test_pieces_of_rows_give_the_columns(table, data):
    matrix, (n_rows, width) = as_csr(table), table.shape
    cut, first = data.draw(st.integers(0, n_rows)), data.draw(st.integers(0, width - 1))
    pieces = [piece_of(matrix.slice(start, stop), start, n_rows) for start, stop in ((0, cut), (cut, n_rows))]
    np.testing.assert_equal(gather_columns(pieces, first, width), matrix.transposed().slice(first, width))
    np.testing.assert_array_equal(column_offsets(pieces, width), matrix.transposed().indptr)


def test_the_mean_of_more_rows_than_float32_can_count():
    group = Csr(np.array([0, 2**25]), np.zeros(2**25, np.uint32), NO_VALUES, 1)
    assert pruned_means(frozen(group), as_csr([[1]]), 1).data.tolist() == [1]


def test_a_tidy_matrix_is_not_copied_and_stays_writable():
    matrix = sp.csr_array(np.eye(3, dtype=np.float32))
    checked = as_csr(matrix)
    assert np.shares_memory(checked.data, matrix.data)
    assert np.shares_memory(checked.indices, matrix.indices)
    assert matrix.data.flags.writeable


def test_an_untidy_matrix_is_tidied_and_left_as_it_was():
    untidy = sp.csr_array(([1, 2, 0, 4], [2, 0, 1, 2], [0, 4]), shape=(1, 3))
    tidy = as_csr(untidy)
    assert (tidy.indices.tolist(), tidy.data.tolist()) == ([0, 2], [2, 5])
    assert untidy.indices.tolist() == [2, 0, 1, 2]


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[np.nan]], "NaN"),
        ([1, 2], "two dimensions"),
        ([["a"]], "numbers"),
        (sp.csr_array(([1], [5], [0, 1]), shape=(1, 3)), "outside its width"),
    ],
)
def test_bad_matrices_are_refused(matrix, cause):
    with pytest.raises(InputError, match=cause):
        as_csr(matrix)


def test_identical_rows_are_held_out_together():
    held = held_out_rows(as_csr(np.tile(np.eye(100), (3, 1))), 61, seed=0).reshape(3, 100)
    assert held.sum() == 60
    assert (held == held[0]).all()
