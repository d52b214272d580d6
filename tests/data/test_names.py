import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pxml_ray.data import Names
from pxml_ray.data.names import NameLists, column_names

strings = st.lists(st.text("ab07é\n\ud800", max_size=3), unique=True, max_size=30)


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 80), strings, strings)
def test_behaves_like_a_list(n_numbered, added, wanted):
    plain = list(dict.fromkeys([*map(str, range(n_numbered)), *added]))
    names = pickle.loads(pickle.dumps(Names(n_numbered).extended(added)))
    assert list(names) == plain
    assert names[-2:] == plain[-2:]
    assert names.find(wanted).tolist() == [plain.index(name) if name in plain else -1 for name in wanted]
    assert names.starts_with(Names.of(plain[:5]))
    assert names.starts_with(Names.of(wanted)) == (plain[: len(wanted)] == wanted)
    assert Names.of(wanted).ids_of(names).tolist() == [wanted.index(name) if name in wanted else -1 for name in plain]
    assert Names.of(wanted).extended(names) == list(dict.fromkeys(wanted + plain))
    assert names.subset(np.arange(len(plain))[::-1]) == plain[::-1]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(strings, max_size=5))
def test_lists_are_numbered_in_order_of_appearance(rows):
    names, indptr, entries = NameLists.of(rows)
    rows = [list(filter(None, row)) for row in rows]
    assert names == list(dict.fromkeys(name for row in rows for name in row))
    assert [names.take(row.tolist()) for row in np.split(entries, indptr[1:])[:-1]] == rows


@pytest.mark.parametrize("length", [4095, 4096, 8193])
def test_iterates_across_its_pieces(length):
    names = [f"é{number}" for number in range(length)]
    assert list(Names.of(names)) == names


def test_only_a_plain_number_is_one():
    spelled = ["0", "70", "9" * 18, "", "07", "-1", "1.0", "٧", "7 ", "9" * 30]
    assert Names.of(spelled).numbers().tolist() == [0, 70, 10**18 - 1, *[-1] * 7]
    assert column_names(Names.of(["5", "2"])).n_numbered == 6
    assert column_names(Names.of(["5", "02"])) == ["5", "02"]


def test_a_position_out_of_range_reaches_no_kernel():
    with pytest.raises(IndexError):
        Names.of(["a"]).subset(np.array([1]))


def test_numbered_names_take_no_space():
    names = Names(90_000_000).extended(["tea"])
    assert (names[-2], names[-1], names.text.nbytes) == ("89999999", "tea", 4)
