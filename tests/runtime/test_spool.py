import mmap
import resource
import time
import weakref

import numpy as np
import pytest

from pxml_ray.runtime.spool import IN_MEMORY, GrowingArray, Spool


def is_mapped(array):
    return is_mapped(array.base) if isinstance(array, np.ndarray) else isinstance(getattr(array, "obj", 0), mmap.mmap)


@pytest.mark.parametrize(("spool", "in_file"), [(IN_MEMORY, False), (Spool(41), False), (Spool(40), True)])
def test_arrays_are_joined_in_a_file_from_a_size_on(spool, in_file):
    values = np.arange(20, dtype=np.float32)
    joined = spool.joined([values[:0], values[:12:2], values[16:]])
    np.testing.assert_array_equal(joined, [0, 2, 4, 6, 8, 10, 16, 17, 18, 19])
    assert (is_mapped(joined), joined.flags.writeable, joined.dtype) == (in_file, False, np.float32)


@pytest.mark.parametrize(("spool", "in_file"), [(IN_MEMORY, False), (Spool(81), False), (Spool(30), True)])
def test_a_growing_array_moves_to_a_file_on_the_way(spool, in_file):
    values, growing = np.arange(20, dtype=np.float32), GrowingArray(np.float32, spool)
    for part in np.split(values, [0, 3, 3, 9, 10, 20]):
        growing.append(part)
    np.testing.assert_array_equal(whole := growing.finished(), values)
    assert (is_mapped(whole), whole.flags.writeable, whole.dtype) == (in_file, False, np.float32)


def test_a_growing_array_lets_go_of_the_parts_that_it_has_written():
    growing, deadline = GrowingArray(np.float64, Spool(1)), time.monotonic() + 60
    growing.append(part := np.ones(10))
    part = weakref.ref(part)
    while part() is not None:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert growing.finished().sum() == 10


def test_a_moved_table_keeps_its_shape():
    table = np.arange(12).reshape(3, 4)
    moved = Spool(1).moved(table)
    assert is_mapped(moved)
    np.testing.assert_array_equal(moved, table)


def test_a_full_disk_is_an_error_that_says_what_to_do():
    def grow():
        growing = GrowingArray(np.int64, Spool(1))
        growing.append(np.arange(1000))
        growing.finished()

    writer, limits = Spool(1).writer(1000, np.int64), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        for write in grow, lambda: writer.write(0, np.arange(1000)):
            with pytest.raises(OSError, match="set TMPDIR to a larger disk"):
                write()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    writer.finished()
