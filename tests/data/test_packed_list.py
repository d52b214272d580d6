"""A PackedList behaves as the list that it was made of."""

import numpy as np
import pytest

from pxml_ray.data import names, packed_list
from pxml_ray.data.inputs import Record
from pxml_ray.data.names import NameLists, Names
from pxml_ray.data.packed_list import PackedList, concatenated, mapped, picked
from pxml_ray.runtime.spool import Spool

VALUES = ["", "a\0b", 'ö"\n', "\ud800", 7, "7", 2**70, None, ["a", "b"], "x" * 50]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(packed_list, "_BLOCK_BYTES", 16)


@pytest.mark.parametrize("chosen", [slice(None), slice(2, 7), slice(None, None, -3), slice(4, 4), np.array([9, 0, 0])])
def test_any_part_has_the_lists_values(chosen):
    expected = [VALUES[at] for at in np.arange(len(VALUES))[chosen]]
    part = PackedList.of(VALUES)[chosen] if isinstance(chosen, slice) else picked(PackedList.of(VALUES), chosen)
    assert list(part) == [part[at] for at in range(-len(part), 0)] == list(part.compact()) == expected
    assert list(concatenated([part, ["z"], part], Spool(8))) == [*expected, "z", *expected]
    assert mapped("Testing", bool, bool, part, None).tolist() == list(map(bool, expected))


@pytest.mark.parametrize("text_fields", [["title", "record"], ["record"], []])
def test_a_record_keeps_its_text_and_fields(text_fields):
    fields = {
        "title": " Tea",
        "record": "Green ",
        "shelf": ["a"],
        "year": 0.1,
        "place": np.float32([0.1, 2]),
        "no": None,
    }
    (found,) = PackedList.of([record := Record.of(fields, text_fields)])
    np.testing.assert_equal((str(found), found.fields), (str(record), fields))
    assert found.fields["place"].dtype == np.float32


def test_names_sort_as_python_sorts_them():
    given = ["b", "", "a b", "a", "ö", "\U0001f600", "\uffff", "\ud800", "10", "Z"]
    assert [given[at] for at in Names.of(given).sorted_order()] == sorted(given)
    assert Names(11).sorted_order().tolist() == sorted(range(11), key=str)


def test_names_merged_in_rounds_keep_their_order_of_appearance(monkeypatch):
    monkeypatch.setattr(names, "_LEAST_MERGED_BYTES", 1)
    rows = [[f"n{row * step % 23}" for step in range(row % 4)] for row in range(40)]
    whole, stacked = NameLists.of(rows), NameLists.stacked([NameLists.of(rows[at : at + 3]) for at in range(0, 40, 3)])
    np.testing.assert_equal((list(stacked.names), *stacked[1:]), (list(whole.names), *whole[1:]))
