import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from pxml_ray.kernels.jit import frozen
from pxml_ray.sparse import NO_VALUES, Csr, as_csr
from pxml_ray.sparse.tally import pruned_means

tables = arrays(
    np.float32, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.sampled_from([0, 0, 1, -1, 3])
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(tables, st.integers(1, 4))
def test_pruned_means_keep_the_largest(table, limit):
    means = table.mean(axis=0)
    kept = pruned_means(as_csr(np.ones((1, len(table)))), as_csr(table), limit).to_scipy().toarray()[0]
    np.testing.assert_allclose(kept[kept != 0], means[kept != 0], atol=1e-6)
    np.testing.assert_allclose(np.sort(abs(kept))[-limit:], np.sort(abs(means))[-limit:], atol=1e-6)
    assert np.count_nonzero(kept) <= limit


def test_the_mean_of_more_rows_than_float32_can_count():
    group = Csr(np.array([0, 2**25]), np.zeros(2**25, np.uint32), NO_VALUES, 1)
    assert pruned_means(frozen(group), as_csr([[1]]), 1).data.tolist() == [1]


def test_the_sample_of_a_large_group_misses_nothing_that_alternates():
    group = Csr(np.array([0, 200_000]), np.arange(200_000, dtype=np.uint32) % 2, NO_VALUES, 2)
    np.testing.assert_allclose(pruned_means(frozen(group), as_csr(np.eye(2)), 2).data, [0.5, 0.5], atol=0.01)
