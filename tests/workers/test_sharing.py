import numpy as np
import pytest
from ray._private.worker import global_worker

from pxml_ray.sparse import Csr, as_csr
from pxml_ray.workers.sharing import SharedArrays

pytestmark = pytest.mark.usefixtures("shared_ray")


def test_a_value_comes_back_whole():
    X = as_csr(np.eye(3))
    matrix, options = SharedArrays().pack((X, {"weights": np.arange(6.0)[::2], "k": 5})).unpack()
    assert type(matrix) is Csr
    np.testing.assert_equal((tuple(matrix), options), (tuple(X), {"weights": [0, 2, 4], "k": 5}))


def test_an_array_is_stored_once_and_then_cannot_go_stale():
    shared, weights = SharedArrays(), np.ones(5)
    assert shared.pack(("first stage", weights)).arrays == shared.pack([weights, "second stage"]).arrays
    with pytest.raises(ValueError, match="read-only"):
        weights[0] = 2


def test_an_array_is_released_with_its_original():
    shared, weights = SharedArrays(), np.ones(5)
    stored = shared.pack(weights).arrays[0].hex().encode()
    assert stored in global_worker.core_worker.get_all_reference_counts()
    del weights
    assert stored not in global_worker.core_worker.get_all_reference_counts()


def test_a_shared_value_and_its_slices_are_not_stored_again():
    shared = SharedArrays()
    X = shared.share(as_csr(np.arange(1, 13).reshape(4, 3)))
    (stored,) = shared.pack(X.data).arrays
    packed = shared.pack((X.slice(1, 3).data, X.data[2:4].view(np.uint32), X.data[:0]))
    assert packed.arrays == [stored] * 3
    np.testing.assert_equal(packed.unpack(), (range(4, 10), np.float32([3, 4]).view(np.uint32), []))
    np.testing.assert_equal(shared.pack(X.data[::5]).unpack(), [1, 6, 11])
    key = stored.hex().encode()
    del X, stored, packed
    assert key not in global_worker.core_worker.get_all_reference_counts()
