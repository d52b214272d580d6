import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from pxml_ray.sparse import as_csr, stack_rows
from pxml_ray.sparse.pieces import column_offsets, estimated_offsets, gather_columns, piece_of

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
@given(tables, st.data())
def test_pieces_of_rows_give_the_columns(table, data):
    matrix, (n_rows, width) = as_csr(np.tile(table, 20)), (len(table), 20 * table.shape[1])
    matrix = data.draw(st.sampled_from([matrix, matrix.pattern()]))
    # The more rows there are, the fewer bits a key has for its column.
    offset = data.draw(st.sampled_from([0, 2**27 - 3, 2**31 - 100]))
    cut, first = data.draw(st.integers(0, n_rows)), data.draw(st.integers(0, width))
    last, blocks = data.draw(st.integers(first, width)), ((0, cut), (cut, n_rows))
    pieces = [piece_of(matrix.slice(start, stop), offset + start, offset + n_rows) for start, stop in blocks]
    columns = matrix.transposed().slice(first, last)
    expected = columns._replace(indices=columns.indices + offset, n_columns=offset + n_rows)
    np.testing.assert_equal(gather_columns(pieces, first, last), expected)


def test_offsets_are_estimated_from_a_few_pieces(topics):
    pieces = [piece_of(topics.X.slice(row, row + 50), row, 1500) for row in range(0, 1500, 50)]
    exact, width = topics.X.transposed().indptr, topics.X.n_columns
    np.testing.assert_allclose(estimated_offsets(pieces, width), exact, atol=0.03 * exact[-1])
    np.testing.assert_array_equal(estimated_offsets(pieces[:7], width), column_offsets(pieces[:7], 0, width))
